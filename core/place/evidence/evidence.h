/* The kinds of evidence, one file each. They make claims; claims_check() verifies them. */
#ifndef SECMAP_PLACE_EVIDENCE_EVIDENCE_H
#define SECMAP_PLACE_EVIDENCE_EVIDENCE_H

#include "core/place/order/link_order.h"
#include "core/place/solve/layout.h"

void propose_by_map(struct placer *placer);
/* After the other evidence: settles rows that several sections fit. False if the map is of another link. */
bool finish_by_map(struct placer *placer, struct error *error);

void propose_by_global_symbols(struct placer *placer);

/* Three steps. The second reads nothing that claims change, so it can run beside the global symbols. The
 * third needs those to have shown which inputs were linked, and frees the matches. */
struct local_matches *local_symbols_prepare(const struct placer *placer);
void local_symbols_match(const struct placer *placer, struct local_matches *locals);
void propose_by_local_symbols(struct placer *placer, struct local_matches *locals);

void propose_by_entry_points(struct placer *placer);
/* Sets import_number, and is_absent for the sections of the other members of import libraries. */
void imports_match_members(struct placer *placer);
/* Needs current usage. The first call finds a member's slot, and the second the rest. */
void propose_by_imports(struct placer *placer);
/* Follows the resolutions of what was placed since the last call. */
void propose_by_relocations(struct placer *placer);

/* A reference that an input's unwind table makes on behalf of a function. */
struct unwind_reference {
    uint32_t function, symbol;
    uint64_t function_offset, addend;
    bool is_personality;
};

typedef VECTOR(struct unwind_reference) unwind_reference_list;

/* Also sets the placer's `starts_with_fde`. */
void gather_unwind_references(const struct placer *placer, unwind_reference_list *references);
/* The first pass, which also reads the unwind tables, indexes the layout's symbols and sets is_stripped. */
void place_by_names(struct placer *placer, struct layout *layout, unwind_reference_list *unwind_references);
/* Takes those of placed functions off the list. */
void propose_by_unwind(struct placer *placer, unwind_reference_list *references);

/* Searches the gaps. With a `min_size`, it is a quick search, which also leaves out COMDAT copies. */
void propose_by_content(struct placer *placer, const struct layout *layout, uint64_t min_size,
                        unsigned min_alignment);

void propose_by_order(struct placer *placer, const struct layout *layout, const struct link_order *order);
/* Tries every section that is left in every small gap, and marks those that fit nowhere as absent. */
void propose_by_fit(struct placer *placer, const struct layout *layout);

/* Finds the inputs' tables of addresses by their entries, once the code is placed. Needs a current layout and
 * order. */
void propose_by_tables(struct placer *placer, const struct layout *layout, const struct link_order *order);

/* The symbol of that row is at the location: claims for the section, or sections, that may define it. */
void propose_symbol_at(struct placer *placer, uint32_t row, uint64_t location);

#endif
