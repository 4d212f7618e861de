/* The searches behind a look-up and an explanation. */
#ifndef SECMAP_ANALYZE_WHY_SEARCHES_H
#define SECMAP_ANALYZE_WHY_SEARCHES_H

#include "core/analyze/why/explain.h"

/* Adds the inputs' definitions, the output's symbols that none of those accounts for, and failing both, one
 * undefined symbol. A demangled name may lack its parameters and its return type, and a raw one its @VERSION.
 */
void find_symbols(subject_list *found, const struct link *link, const char *what);

/* The few nearest names and strings of that topic, as in "'a', 'b' or 'c'", or null if none is near. */
const char *near_names(struct arena *arena, const struct link *link, const char *what, enum topic topic);

/* Fills in `referrers`, `chain`, `root` and `kept_because`, from `section`, `piece` and `symbol`. */
void find_keepers(struct explanation *explanation, const struct link_graph *graph);

/* Fills in the three members on what is retained, from `section` and `symbol`. */
void find_retained(struct explanation *explanation, const struct link_graph *graph);

#endif
