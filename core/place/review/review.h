/* After the searches: takes back each placement that something else could explain as well. */
#ifndef SECMAP_PLACE_REVIEW_REVIEW_H
#define SECMAP_PLACE_REVIEW_REVIEW_H

#include "core/place/solve/solver.h"

/* Leaves the solver's layout current. */
void review_placements(struct solver *solver);

#endif
