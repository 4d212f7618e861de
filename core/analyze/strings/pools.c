#include "core/analyze/strings/pools.h"

#include "core/analyze/lacking_inputs.h"
#include "core/analyze/strings/pieces.h"
#include "core/base/hash.h"
#include "core/base/sort.h"

void pools_select(row_list *pools, const struct link *link, const text_list *patterns)
{
    struct text_table firsts = {0};
    keyed_list chosen = {0};
    for (uint32_t row = 0; row < link->pools.count; row++) {
        const char *name = link->pools.items[row].name;
        if (patterns && patterns->count && !patterns_match(patterns, name))
            continue;
        const uint32_t first = slot_keep_first(text_table_slot(&firsts, 0, name, strlen(name)), row);
        vector_push(&chosen, (struct keyed_row){first, row});
    }
    sort_keyed_rows(chosen.items, chosen.count);
    vector_each (item, &chosen)
        vector_push(pools, item->row);
    vector_free(&chosen);
    text_table_free(&firsts);
}

static void add_pool(struct pool_totals *totals, const struct pool *pool)
{
    struct pool_figures *sum = &totals->figures;
    totals->pools++;
    totals->basis = pool->basis;
    sum->input_pieces += pool->figures.input_pieces;
    sum->input_bytes += pool->figures.input_bytes;
    sum->unique_pieces += pool->figures.unique_pieces;
    sum->unique_bytes += pool->figures.unique_bytes;
    sum->dropped_bytes += pool->figures.dropped_bytes;
    sum->duplicate_bytes += pool->figures.duplicate_bytes;
    sum->tail_bytes += pool->figures.tail_bytes;
    sum->added_bytes += pool->figures.added_bytes;
    sum->output_bytes += pool->figures.output_bytes;
}

struct pool_totals pools_total(const struct link *link, const row_list *pools)
{
    struct pool_totals counted = {.basis = link->has_output ? POOL_OBSERVED : POOL_PREDICTED};
    struct pool_totals output_only = {0};
    for (uint32_t i = 0; i < (pools ? pools->count : link->pools.count); i++) {
        const struct pool *pool = &link->pools.items[pools ? pools->items[i] : i];
        add_pool(pool->basis == POOL_OUTPUT_ONLY ? &output_only : &counted, pool);
    }
    return counted.pools || !output_only.pools ? counted : output_only;
}

struct pool_totals pools_total_loaded(const struct link *link)
{
    row_list rows = {0};
    for (uint32_t row = 0; row < link->pools.count; row++)
        if (link->pools.items[row].allocated)
            vector_push(&rows, row);
    const struct pool_totals totals = pools_total(link, &rows);
    vector_free(&rows);
    return totals;
}

const char *pool_contents(struct arena *arena, const struct pool *pool)
{
    if (pool->is_strings && pool->entsize == 1)
        return "strings";
    return arena_format(arena, "%u-byte %s", pool->entsize, pool_kind_word(pool));
}

const char *pools_limit(const struct link *link, const row_list *pools, bool wants_pieces)
{
    if (!link->inputs.count)
        return "The linked file alone shows only the sections that it flags as merged, which may hold other "
               "data too. Add the objects, or --deps or --map, to see every pool, what merging saved and who "
               "brings each string.";
    if (link->has_output && lacking_inputs(link))
        return lacking_inputs(link);
    vector_each (row, pools) {
        const struct pool *pool = &link->pools.items[*row];
        if (pool->basis == POOL_OUTPUT_ONLY)
            return "Some merged sections hold nothing from the objects that could be read, so only their "
                   "size "
                   "is known. Add the objects that went into them.";
        if (wants_pieces && link->from_report && pool->figures.input_pieces && !pool_has_owners(pool))
            return "A saved report keeps the figures of debug pools and .comment, but not their strings. "
                   "Give "
                   "the linked file and its objects to see those.";
    }
    if (!link->has_output)
        return "This is a prediction: every object counts as linked, and only equal pieces are merged. Add "
               "the linked file to see what the linker did.";
    return NULL;
}
