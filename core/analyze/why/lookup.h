/* Finds what a user's word means in a link. */
#ifndef SECMAP_ANALYZE_WHY_LOOKUP_H
#define SECMAP_ANALYZE_WHY_LOOKUP_H

#include "core/analyze/why/subject.h"

/* Fills an empty list with every subject that `what` names, those that reached the output first. With TOPICS
 * it tries each topic, and debug strings and text outside the pools only if nothing else matches. With no
 * match, the error suggests near ones. */
bool subjects_find(subject_list *found, const struct link *link, const char *what, enum topic topic,
                   struct error *error);

#endif
