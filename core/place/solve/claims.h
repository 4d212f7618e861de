/* Making claims, and giving places their owners. */
#ifndef SECMAP_PLACE_SOLVE_CLAIMS_H
#define SECMAP_PLACE_SOLVE_CLAIMS_H

#include "core/place/placer.h"

struct proposal {
    uint32_t section;
    uint64_t location; /* of the byte at `offset` in the section */
    uint64_t offset;
    enum evidence evidence;
    enum certainty certainty;
    uint64_t stated_size; /* see struct trial */
};

typedef VECTOR(struct proposal) proposal_list;

/* A firm proposal for a merge section is a piece reference of one piece. */
void claims_propose(struct placer *placer, struct proposal proposal);
/* Asks the proposer for each index below `count`, in parallel batches, and takes its proposals in order. */
typedef void proposer(const void *context, uint32_t index, struct section_buffer *buffer,
                      proposal_list *proposals);
void claims_gather(struct placer *placer, uint32_t count, uint32_t batch, proposer *propose,
                   const void *context);
/* Gives a claim the certainty and evidence of a better proposal for the same place. */
void claims_strengthen(struct placer *placer, uint32_t row, struct proposal proposal);

/* Whether it is sound, and its section has not been found elsewhere. */
static inline bool claim_is_alive(const struct placer *placer, uint32_t row)
{
    const struct claim *claim = placer_claim(placer, row);
    const uint32_t placement = placer->sections[claim->section].placement;
    return claim->state == CLAIM_SOUND &&
           (placement == row || (placement == NO_ROW && !placer_lost_group(placer, claim->section)));
}

uint32_t count_living_claims(const struct placer *placer, uint32_t section, enum certainty least);
/* In the output. */
static inline uint64_t claim_size(const struct placer *placer, const struct claim *claim)
{
    const uint64_t size = placer_section(placer, claim->section)->size;
    return claim->deletion_count
               ? size - placer->deletions.items[claim->first_deletion + claim->deletion_count - 1].total
               : size;
}

/* From version 2, mold removes from .symtab the symbols of what it folds, so one that is left shows the
 * survivor. */
bool claim_shows_survivor(const struct placer *placer, const struct claim *claim);

void claims_place(struct placer *placer, uint32_t row);
void claims_fold(struct placer *placer, uint32_t row);
/* The claim no longer counts. If it placed or folded its section, that is taken back. */
void claims_overrule(struct placer *placer, uint32_t row);
/* Overrules all claims of the section, and any that are yet to come. */
void claims_doubt(struct placer *placer, uint32_t section);
/* Takes back a placement, and leaves the claim standing. */
void claims_unplace(struct placer *placer, uint32_t row);

// NOLINTBEGIN(bugprone-macro-parentheses): `row` is declared
#define each_claim_at(row, placer, place)                                                                    \
    for (uint32_t row = (place)->first_claim; row != NO_ROW; row = placer_claim(placer, row)->next_at_place)
#define each_claim_of(row, placer, section)                                                                  \
    for (uint32_t row = (placer)->sections[section].first_claim; row != NO_ROW;                              \
         row = placer_claim(placer, row)->next_of_section)
// NOLINTEND(bugprone-macro-parentheses)

#endif
