/* Decides the places that have several claims, or only loose ones. */
#ifndef SECMAP_PLACE_SOLVE_CONTESTS_H
#define SECMAP_PLACE_SOLVE_CONTESTS_H

#include "core/place/order/link_order.h"

/* Needs a current layout and order. "The first in link order wins" is only sound once most inputs are
 * known to contribute, so it is left out until `trusts_first`. */
void contests_decide(struct placer *placer, const struct layout *layout, const struct link_order *order,
                     bool trusts_first);

#endif
