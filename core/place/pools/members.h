/* Which merge sections took part in the link, and which output section holds their pieces. */
#ifndef SECMAP_PLACE_POOLS_MEMBERS_H
#define SECMAP_PLACE_POOLS_MEMBERS_H

#include "core/place/solve/layout.h"

/* Sets the `output` of each where it can be told, and lists those that have bytes to count. */
row_list members_find(struct placer *placer, const struct layout *layout);

#endif
