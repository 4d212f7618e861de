/* Accounts for every byte of every output section. */
#ifndef SECMAP_PLACE_SPANS_H
#define SECMAP_PLACE_SPANS_H

#include "core/place/image.h"
#include "core/place/stretch.h"

/* Tiles each output section with the placed sections, the pools, and what lies between them. */
void spans_build(struct link *link, const struct image *image, const stretch_list *pool_stretches);

#endif
