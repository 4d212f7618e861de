/* How the bytes that merging saved have changed. */
#include "core/analyze/diff/comparison.h"
#include "core/model/identity.h"

static void add_pool(struct diff *diff, struct number_table *rows, enum diff_side side,
                     const struct pool *pool)
{
    const uint32_t row = slot_keep_first(
        number_table_slot(
            rows, hash_combine(name_identity(pool->name), (uint64_t)pool->entsize << 1 | pool->is_strings)),
        diff->merging.count);
    if (row == diff->merging.count)
        vector_push(&diff->merging, (struct diff_merging){.pool = pool});
    struct diff_merging *merging = &diff->merging.items[row];
    merging->duplicate_bytes[side] += pool->figures.duplicate_bytes;
    merging->tail_bytes[side] += pool->figures.tail_bytes;
    merging->saved[side] += pool->figures.duplicate_bytes + pool->figures.tail_bytes;
}

static bool has_unseen_inputs(const struct comparison *comparison)
{
    vector_each (owner, &comparison->owners) {
        bool is_missing[DIFF_SIDES];
        each_side (side)
            is_missing[side] =
                owner->inputs[side] != NO_ROW && owner_input(comparison, owner, side)->kind == INPUT_MISSING;
        if (owner->unseen || is_missing[DIFF_OLD] != is_missing[DIFF_NEW])
            return true;
    }
    return false;
}

void compare_merging(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    /* What one linker did cannot be held against a prediction, nor against figures of fewer inputs. */
    if (!diff->compared.owners || diff->links[DIFF_OLD]->has_output != diff->links[DIFF_NEW]->has_output ||
        has_unseen_inputs(comparison))
        return;
    struct number_table rows = {0};
    each_side (side)
        vector_each (pool, &diff->links[side]->pools)
            add_pool(diff, &rows, side, pool);
    number_table_free(&rows);

    uint32_t kept = 0;
    vector_each (merging, &diff->merging)
        if (diff_delta(merging->duplicate_bytes) || diff_delta(merging->tail_bytes))
            diff->merging.items[kept++] = *merging;
    diff->merging.count = kept;
    sort_largest_first(merging, &diff->merging, change_size(merging->saved));
}
