/* Tail merging: "b\0" can be stored as the end of "ab\0". */
#ifndef SECMAP_PLACE_POOLS_TAILS_H
#define SECMAP_PLACE_POOLS_TAILS_H

#include "core/place/pools/draft.h"

/* Makes a tail of each dropped piece that a stored string ends in, and sums up what stored strings could
 * have been tails. */
void tails_find(struct draft *draft, unsigned jobs);

#endif
