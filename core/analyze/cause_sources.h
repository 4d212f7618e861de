/* Where the cause of a finding is defined in the source. The link needs NEED_SOURCES. */
#ifndef SECMAP_ANALYZE_CAUSE_SOURCES_H
#define SECMAP_ANALYZE_CAUSE_SOURCES_H

#include "core/analyze/findings.h"

/* For each cause, the run of its largest symbol or else of its section's start; null where that is not known.
 * The array is in the arena. */
const struct source_run **causes_find_sources(struct arena *arena, const struct findings *findings,
                                              const struct link *link);

#endif
