/* A placed section's relocated field, read from the output, says where its symbol is. This places jump
 * tables, .bss, and most of a stripped file. */
#include "core/place/evidence/evidence.h"
#include "core/place/order/usage.h"
#include "core/place/solve/claims.h"

enum {
    PREFETCH_DISTANCE = 8
};

static void propose_definitions(struct placer *placer, struct name *name, uint64_t location)
{
    if (name->location_is_firm || (name->tried_location && (!location || name->tried_location == location)))
        return;
    name->tried_location = location ? location : UINT64_MAX;
    const uint64_t weight = name_has_one_definition(name) ? 0 : winning_weight(placer, name);
    each_definition (row, &placer->names, name) {
        const struct symbol *symbol = &placer->link->symbols.items[row];
        if (weight && definition_weight(placer->link, symbol) < weight)
            continue;
        const enum certainty certainty =
            is_sole_definition(placer, name, row) ? CERTAINTY_FIRM : CERTAINTY_RIVAL;
        placer->sections[symbol->section].is_referenced = true;
        claims_propose(placer, (struct proposal){symbol->section, location, symbol->value,
                                                 .evidence = EVIDENCE_RELOCATION, .certainty = certainty});
    }
}

static void propose_local(struct placer *placer, const struct symbol *symbol, uint64_t inward,
                          uint64_t location)
{
    placer->sections[symbol->section].is_referenced = true;
    claims_propose(placer, (struct proposal){symbol->section, location, symbol->value + inward,
                                             .evidence = EVIDENCE_RELOCATION, .certainty = CERTAINTY_FIRM});
}

void propose_symbol_at(struct placer *placer, uint32_t row, uint64_t location)
{
    const struct symbol *symbol = &placer->link->symbols.items[row];
    struct name *name = name_of(&placer->names, placer->link, row);
    if (name)
        propose_definitions(placer, name, location);
    else if (symbol->section != NO_ROW)
        propose_local(placer, symbol, 0, location);
}

/* From outside its group, a reference to a discarded copy is sent to the kept one, or nowhere. */
static bool may_be_redirected(const struct placer *placer, uint32_t from, uint32_t to)
{
    const uint32_t group = placer_section(placer, to)->group;
    return group != NO_ROW && group != placer_section(placer, from)->group &&
           signature_of(&placer->names, placer->link, group)->kept_group != group;
}

static void follow_local(struct placer *placer, uint32_t from, struct resolution resolution)
{
    const uint32_t home = placer->link->symbols.items[resolution.symbol].section;
    if (home == NO_ROW)
        return;
    if (placer->sections[home].role != ROLE_MERGE) {
        if (!may_be_redirected(placer, from, home))
            propose_local(placer, &placer->link->symbols.items[resolution.symbol], resolution.piece_offset,
                          resolution.location);
        return;
    }
    placer->sections[home].is_referenced = true;
    if (resolution.location)
        vector_push(&placer->piece_references,
                    (struct piece_reference){resolution.location, home, resolution.piece_offset});
}

/* Resolutions are mostly followed in the order in which they were found. */
static void prefetch_target(const struct placer *placer, uint32_t index)
{
    if (placer->resolutions.count - index <= 2 * PREFETCH_DISTANCE)
        return;
    const uint32_t far = placer->resolutions.items[index + 2 * PREFETCH_DISTANCE].symbol;
    const uint32_t id = placer->names.of_symbol[placer->resolutions.items[index + PREFETCH_DISTANCE].symbol];
    __builtin_prefetch(&placer->link->symbols.items[far].section);
    __builtin_prefetch(&placer->names.of_symbol[far]);
    if (id != NO_ROW) {
        __builtin_prefetch(&name_at(&placer->names, id)->tried_location);
        __builtin_prefetch(&name_at(&placer->names, id)->kept_group + 1);
    }
}

static void follow(struct placer *placer, uint32_t row)
{
    struct claim *claim = placer_claim(placer, row);
    const struct claim before = *claim;
    const bool is_itself =
        claim->certainty >= CERTAINTY_FIRM || placer->sections[claim->section].placement == row;
    placer->referrer = claim->section;
    claim->followed_globals = true;
    claim->followed_locals |= is_itself;
    for (uint32_t index = before.first_resolution; index < before.first_resolution + before.resolution_count;
         index++) {
        prefetch_target(placer, index);
        const struct resolution resolution = placer->resolutions.items[index];
        struct name *name = name_of(&placer->names, placer->link, resolution.symbol);
        if (name && !before.followed_globals)
            propose_definitions(placer, name, resolution.location);
        else if (!name && is_itself && !before.followed_locals)
            follow_local(placer, before.section, resolution);
    }
}

void propose_by_relocations(struct placer *placer)
{
    vector_each (row, &placer->unfollowed)
        if (placer_claim(placer, *row)->state == CLAIM_SOUND)
            follow(placer, *row);
    placer->unfollowed.count = 0;
}
