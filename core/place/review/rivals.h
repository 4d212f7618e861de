/* The last word on each placement: could another section be there instead?
 *
 * The searches put a section where it fits and link order allows it. Here each such guess, and each placement
 * that ICF could have shared, is held against the sections that fit there too. Only an order that the
 * undisputed placements bear out can then exclude one. */
#ifndef SECMAP_PLACE_REVIEW_RIVALS_H
#define SECMAP_PLACE_REVIEW_RIVALS_H

#include "core/place/solve/layout.h"

/* Takes back the placements that have a rival, and sets has_twin. Needs a current layout, gaps and liveness.
 * Returns whether it took any back. */
bool rivals_doubt_placements(struct placer *placer, struct layout *layout, bool is_last);

#endif
