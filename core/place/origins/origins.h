/* Traces what LTO made back to the objects of the build. */
#ifndef SECMAP_PLACE_ORIGINS_ORIGINS_H
#define SECMAP_PLACE_ORIGINS_ORIGINS_H

#include "core/model/link.h"

/* After the placement. Fills `origins` and `piece_origins`, and judges the usage of the originals. */
void link_find_origins(struct link *link, unsigned jobs);

#endif
