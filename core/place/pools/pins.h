/* A relocation against a piece *pins* it to the location that the output gives. */
#ifndef SECMAP_PLACE_POOLS_PINS_H
#define SECMAP_PLACE_POOLS_PINS_H

#include "core/place/placer.h"
#include "core/place/pools/draft.h"

/* A piece at a location. */
struct find {
    uint64_t location;
    uint32_t draft, piece; /* the piece is NO_ROW for a string of the linker's */
    uint32_t size;
    bool is_pinned;
};

typedef VECTOR(struct find) find_list;

/* Marks the pinned pieces as sighted, and as tails until they are found to stand alone. Returns the pins by
 * location. */
find_list pin_pieces(const struct placer *placer, draft_list *drafts);

#endif
