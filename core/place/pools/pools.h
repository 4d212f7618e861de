/* Fills the link's pools, pieces and copies, from what there is: both sides, the inputs, or the output. */
#ifndef SECMAP_PLACE_POOLS_POOLS_H
#define SECMAP_PLACE_POOLS_POOLS_H

#include "core/place/solve/layout.h"

/* Replaces any earlier result. Needs the gaps, and sets the layout's pool stretches. Each member gets its
 * `output` and `pool`, and is marked as absent if the output has none of its pieces. */
void pools_observe(struct placer *placer, struct layout *layout);

void pools_predict(struct link *link, const struct link_request *request);

/* Adds the output sections that are all pool, and that have none yet. */
void pools_of_output(struct link *link, stretch_list *stretches);

#endif
