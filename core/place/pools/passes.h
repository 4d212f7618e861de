/* The passes that work out pools, in the order in which they run. That for tails follows. */
#ifndef SECMAP_PLACE_POOLS_PASSES_H
#define SECMAP_PLACE_POOLS_PASSES_H

#include "core/base/sort.h"
#include "core/place/pools/builder.h"
#include "core/place/solve/layout.h"

/* Sets the `output` of each merge section where it can be told, and lists those that took part in the link
 * and have bytes to count. */
row_list members_find(struct placer *placer, const struct layout *layout);

/* Splits the members and counts their distinct pieces, which are numbered as they first occur, for any number
 * of jobs. Warns of a member that is not whole. */
void intern_members(struct pool_builder *builder, struct link *link, const struct link_request *request);

struct located_piece {
    uint64_t location;
    uint32_t builder, piece; /* the piece is NO_ROW for a string of the linker's */
    uint32_t size;
    bool is_referenced;
};

typedef VECTOR(struct located_piece) located_list;

/* The pieces whose location a relocation gives, in that order. They are marked as referenced, and as tails
 * until they are found to stand alone. */
located_list locate_referenced_pieces(const struct placer *placer, builder_list *builders);

/* The builders are sorted by output section, and their members' `pool` is the builder's index. Sets each
 * piece that is stored, or seen as a tail, and each pool's extent. Adds the stretches in address order. */
void locate_pieces(const struct placer *placer, const struct layout *layout, builder_list *builders,
                   stretch_list *stretches);

/* Tail merging: "b\0" can be stored as the end of "ab\0". */

/* The rows of distinct strings, each just before those that end in it. Release them with free(). */
struct keyed_row *sort_by_ending(const struct piece *strings, uint32_t count, uint32_t entsize,
                                 unsigned jobs);
bool piece_ends_in(const struct piece *host, const struct piece *tail);

/* Makes a tail of each dropped piece that a stored string ends in, and sums up what stored strings could
 * have been tails. */
void tails_find(struct pool_builder *builder, unsigned jobs);

#endif
