/* What refers to an explanation's subject, and the shortest chain that leads to it. */
#ifndef SECMAP_ANALYZE_WHY_KEEPERS_H
#define SECMAP_ANALYZE_WHY_KEEPERS_H

#include "core/analyze/why/explain.h"

/* Fills in `referrers`, `chain`, `root` and `kept_because`, from `section`, `piece` and `symbol`. */
void find_keepers(struct explanation *explanation, const struct link_graph *graph);

#endif
