/* Last checks, which take back placements that an input that was not given could explain as well. They need a
 * current layout, gaps and order. */
#ifndef SECMAP_PLACE_REVIEW_UNSEEN_INPUTS_H
#define SECMAP_PLACE_REVIEW_UNSEEN_INPUTS_H

#include "core/place/order/link_order.h"

/* A COMDAT copy, weak definition or twin that fits may be that of an input which was not given. */
void doubt_copies(struct placer *placer, const struct layout *layout, const struct link_order *order);

/* Likewise a section that nothing refers to, and that has too few bytes to be known by. */
void doubt_fillers(struct placer *placer, const struct layout *layout);

/* After those two: an input whose only placements were taken back does not contribute. */
void withdraw_doubted_inputs(struct placer *placer);

#endif
