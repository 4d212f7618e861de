#include "core/analyze/diff/match.h"

#include "core/base/hash.h"
#include "core/base/memory.h"

uint32_t *no_rows(size_t count)
{
    uint32_t *rows = memory_resize(NULL, count + 1, sizeof *rows);
    memset(rows, 0xff, count * sizeof *rows);
    return rows;
}

struct matching matching_of_all(uint32_t old_count, uint32_t new_count)
{
    struct matching matching = {.partners = {no_rows(old_count), no_rows(new_count)}};
    each_side (side)
        for (uint32_t row = 0; row < (side == DIFF_OLD ? old_count : new_count); row++)
            vector_push(&matching.waiting[side], row);
    return matching;
}

static void drop_paired(row_list *waiting, const uint32_t *partners)
{
    uint32_t kept = 0;
    vector_each (row, waiting)
        if (partners[*row] == NO_ROW)
            waiting->items[kept++] = *row;
    waiting->count = kept;
}

static void match_pass(struct matching *matching, unsigned pass, match_key *key, const void *context)
{
    const row_list *old_rows = &matching->waiting[DIFF_OLD];
    struct number_table first = {0};
    uint32_t *next = no_rows(old_rows->count);
    number_table_reserve(&first, old_rows->count);
    for (uint32_t i = old_rows->count; i-- > 0;) {
        const uint64_t old_key = key(context, pass, DIFF_OLD, old_rows->items[i]);
        if (old_key == NO_KEY)
            continue;
        uint32_t *head = number_table_slot(&first, old_key);
        next[i] = *head;
        *head = i;
    }
    vector_each (row, &matching->waiting[DIFF_NEW]) {
        const uint64_t new_key = key(context, pass, DIFF_NEW, *row);
        const uint32_t i = number_table_find(&first, new_key);
        if (i == NO_ROW)
            continue;
        *number_table_slot(&first, new_key) = next[i];
        matching->partners[DIFF_OLD][old_rows->items[i]] = *row;
        matching->partners[DIFF_NEW][*row] = old_rows->items[i];
    }
    free(next);
    number_table_free(&first);
}

void match_rows(struct matching *matching, unsigned passes, match_key *key, const void *context)
{
    row_list *waiting = matching->waiting;
    for (unsigned pass = 0; pass < passes && waiting[DIFF_OLD].count && waiting[DIFF_NEW].count; pass++) {
        match_pass(matching, pass, key, context);
        each_side (side)
            drop_paired(&waiting[side], matching->partners[side]);
    }
}

void matching_free(struct matching *matching)
{
    each_side (side)
        vector_free(&matching->waiting[side]);
}
