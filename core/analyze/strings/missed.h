/* What merging left on the table, and how to get it. A zeroed list is empty. */
#ifndef SECMAP_ANALYZE_STRINGS_MISSED_H
#define SECMAP_ANALYZE_STRINGS_MISSED_H

#include "core/analyze/findings.h"

struct missed_saving {
    enum rule rule; /* RULE_KEPT_DUPLICATES, RULE_UNMERGED_TAILS or RULE_SPLIT_POOLS */
    uint32_t pool;
    uint32_t other_pool; /* of split pools, the one that stores the same pieces; else NO_ROW */
    uint64_t bytes;
    const char *message, *hint; /* as in a finding */
};

struct missed_savings {
    VECTOR(struct missed_saving) list; /* most bytes first */
    struct arena arena;
};

/* Those that concern these pools; null stands for all. It needs no NEED_ flag. */
void missed_savings_find(struct missed_savings *missed, const struct link *link, const row_list *pools);
void missed_savings_free(struct missed_savings *missed);

/* Adds them all to the gate's findings, as notes. */
void missed_savings_add_notes(struct findings *findings, const struct link *link);

#endif
