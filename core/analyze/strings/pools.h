/* The pools of a link: which ones to look at, and what they add up to. */
#ifndef SECMAP_ANALYZE_STRINGS_POOLS_H
#define SECMAP_ANALYZE_STRINGS_POOLS_H

#include "core/analyze/patterns.h"

struct pool_totals {
    uint32_t pools;
    enum pool_basis basis; /* with POOL_OUTPUT_ONLY, only output_bytes is known */
    struct pool_figures figures;
};

/* Adds the rows of the pools whose names match, or of all if there are no patterns. Pools of one name become
 * neighbours. */
void pools_select(row_list *pools, const struct link *link, const text_list *patterns);
/* Null stands for every pool. Pools that only the output shows count only if there are no others, so that
 * the figures add up. */
struct pool_totals pools_total(const struct link *link, const row_list *pools);

/* The same of those that are loaded, which debug strings would drown. */
struct pool_totals pools_total_loaded(const struct link *link);

/* What merging saved. Garbage collection has its own figure. */
static inline uint64_t pool_saved_bytes(const struct pool_figures *figures)
{
    return figures->duplicate_bytes + figures->tail_bytes;
}

static inline const char *pool_kind_word(const struct pool *pool)
{
    return pool->is_strings ? "strings" : "constants";
}

/* "strings", "4-byte strings" or "8-byte constants". */
const char *pool_contents(struct arena *arena, const struct pool *pool);

/* A sentence on what these files cannot tell of the pools and what would, or null. */
const char *pools_limit(const struct link *link, const row_list *pools, bool wants_pieces);

#endif
