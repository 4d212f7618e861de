/* What changed from one build to the next, and who is behind it. */
#ifndef SECMAP_ANALYZE_TREND_JUMPS_H
#define SECMAP_ANALYZE_TREND_JUMPS_H

#include "core/analyze/trend/trend.h"

/* Adds those of the last build, whose bytes are in the rows already. */
void jumps_add_build(struct trend *trend, const struct link *previous, const struct link *link);

#endif
