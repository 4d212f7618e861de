/* Accounts for every byte of every output section. */
#ifndef SECMAP_PLACE_SPANS_H
#define SECMAP_PLACE_SPANS_H

#include "core/place/solve/layout.h"

/* Tiles each output section with the placed sections, the pools, and what lies between them. Needs the final
 * layout and gaps. */
void spans_build(struct link *link, const struct image *image, const struct layout *layout);

#endif
