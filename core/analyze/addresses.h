/* The map of a link in address order: output sections, and what lies in each from its start to its end. */
#ifndef SECMAP_ANALYZE_ADDRESSES_H
#define SECMAP_ANALYZE_ADDRESSES_H

#include "core/analyze/selection.h"

enum occupant_kind {
    OCCUPANT_SECTION, /* `row` is an input section; a folded one lies where its twin does */
    OCCUPANT_BYTES,   /* `row` is an enum span_kind */
    OCCUPANT_SYMBOL,  /* of a linked file alone; `row` is an output symbol */
    OCCUPANT_NAMELESS /* what lies between those */
};

struct occupant {
    uint64_t offset, size;
    uint32_t row;
    enum occupant_kind kind;
};

typedef VECTOR(struct occupant) occupant_list;

struct occupied_output {
    uint32_t output;
    uint64_t bytes; /* all of it, or what is selected */
    occupant_list occupants;
};

struct address_map {
    VECTOR(struct occupied_output) outputs; /* those that are loaded first */
    uint32_t unaddressed_count;             /* selected input sections that have no place of their own */
};

void address_map_make(struct address_map *map, const struct link *link, const struct selection *selection,
                      bool with_trivial);
void address_map_free(struct address_map *map);

static inline bool occupant_is_folded(const struct link *link, const struct occupant *occupant)
{
    return occupant->kind == OCCUPANT_SECTION && link->sections.items[occupant->row].fate == FATE_FOLDED;
}

#endif
