/* The figures of a build that are not sums of bytes. */
#ifndef SECMAP_ANALYZE_TREND_SERIES_H
#define SECMAP_ANALYZE_TREND_SERIES_H

#include "core/analyze/trend/trend.h"

/* Gives the last build its values. */
void series_add_build(struct trend *trend, const struct link *link, const struct gate *gate);
/* Drops those that say nothing, and puts the others in the order of their kinds. */
void series_finish(struct trend *trend);

#endif
