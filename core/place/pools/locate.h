/* Finds where the output stores each piece. */
#ifndef SECMAP_PLACE_POOLS_LOCATE_H
#define SECMAP_PLACE_POOLS_LOCATE_H

#include "core/place/pools/builder.h"
#include "core/place/solve/layout.h"

/* The builders are sorted by output section, and their members' `pool` is the builder's index. Sets each
 * piece that is stored, or seen as a tail, and each pool's extent. Adds the stretches in address order. */
void locate_pieces(const struct placer *placer, const struct layout *layout, builder_list *builders,
                   stretch_list *stretches);

#endif
