/* Says which inputs were used, and what became of the sections that were not placed. */
#ifndef SECMAP_PLACE_REVIEW_FATES_H
#define SECMAP_PLACE_REVIEW_FATES_H

#include "core/place/solve/layout.h"

/* Needs the final gaps, pools and liveness. */
void fates_assign(struct placer *placer, const struct layout *layout);

void fates_without_output(struct link *link);

#endif
