/* Works out where every input section went. */
#ifndef SECMAP_PLACE_RECONSTRUCT_H
#define SECMAP_PLACE_RECONSTRUCT_H

#include "core/place/placer.h"
#include "core/place/solve/layout.h"

/* Sets the fates, the pools and the spans. False if the caller stops it, or the map is of another link. */
bool reconstruct(struct placer *placer, struct error *error);

/* Accounts for every byte of every output section. */

/* Tiles each output section with the placed sections, the pools, and what lies between them. Needs the final
 * layout and gaps. */
void spans_build(struct link *link, const struct image *image, const struct layout *layout);

/* Which section refers to which. */

/* Fills the link's references and roots. Needs the fates and the pools. */
void references_gather(const struct placer *placer);

#endif
