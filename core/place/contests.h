/* Decides the sites that have several claims, or only loose ones. */
#ifndef SECMAP_PLACE_CONTESTS_H
#define SECMAP_PLACE_CONTESTS_H

#include "core/place/link_order.h"

/* Needs a fresh survey and order. "The first in link order wins" is only sound once most inputs have been
 * traced, so it is left out until `trusts_first`. */
void contests_decide(struct placer *placer, const struct layout *layout, const struct link_order *order,
                     bool trusts_first);

#endif
