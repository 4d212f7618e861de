/* A relocation against a piece gives its location in the output. */
#ifndef SECMAP_PLACE_POOLS_REFERENCED_H
#define SECMAP_PLACE_POOLS_REFERENCED_H

#include "core/place/placer.h"
#include "core/place/pools/builder.h"

struct located_piece {
    uint64_t location;
    uint32_t builder, piece; /* the piece is NO_ROW for a string of the linker's */
    uint32_t size;
    bool is_referenced;
};

typedef VECTOR(struct located_piece) located_list;

/* Marks those pieces as referenced, and as tails until they are found to stand alone. Returns them by
 * location. */
located_list locate_referenced_pieces(const struct placer *placer, builder_list *builders);

#endif
