/* Works out where every input section went. */
#ifndef SECMAP_PLACE_RECONSTRUCT_H
#define SECMAP_PLACE_RECONSTRUCT_H

#include "core/place/placer.h"

/* Sets the fates, the pools and the spans. False if the caller stops it, or the map is of another link. */
bool reconstruct(struct placer *placer, struct error *error);

#endif
