/* Tail merging: "b\0" can be stored as the end of "ab\0". */
#ifndef SECMAP_PLACE_POOLS_TAILS_H
#define SECMAP_PLACE_POOLS_TAILS_H

#include "core/base/sort.h"
#include "core/place/pools/builder.h"

/* The rows of distinct strings, each just before those that end in it. Release them with free(). */
struct keyed_row *sort_by_ending(const struct piece *strings, uint32_t count, uint32_t entsize,
                                 unsigned jobs);
bool piece_ends_in(const struct piece *host, const struct piece *tail);

/* Makes a tail of each dropped piece that a stored string ends in, and sums up what stored strings could
 * have been tails. */
void tails_find(struct pool_builder *builder, unsigned jobs);

#endif
