/* Suggestions for a word that names nothing. */
#ifndef SECMAP_ANALYZE_WHY_NEAR_H
#define SECMAP_ANALYZE_WHY_NEAR_H

#include "core/analyze/why/subject.h"

/* The few nearest names and strings of that topic, as in "'a', 'b' or 'c'", or null if none is near. */
const char *near_names(struct arena *arena, const struct link *link, const char *what, enum topic topic);

#endif
