/* Sorted from their last byte back, the strings that end in a given one follow it directly. The sort takes
 * eight bytes at a time, and goes deeper only into runs that tie. */
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/place/pools/passes.h"

enum {
    KEY_BYTES = 8,
    MIN_TASK_ROWS = 4096,
    PREFETCH_DISTANCE = 8
};

struct run {
    uint32_t first, count;
    uint64_t depth;
};

typedef VECTOR(struct run) run_list;

struct sorting {
    const struct piece *strings;
    struct keyed_row *rows;
    run_list tasks;
};

static uint64_t key_at(const struct piece *string, uint64_t depth)
{
    if (depth >= string->size)
        return 0;
    const uint64_t left = string->size - depth;
    if (left >= KEY_BYTES)
        return load_unsigned(string->data + left - KEY_BYTES, KEY_BYTES, false);
    uint8_t padded[KEY_BYTES] = {0};
    memcpy(padded + KEY_BYTES - left, string->data, (size_t)left);
    return load_unsigned(padded, KEY_BYTES, false);
}

/* Wide strings hold zeros, so one that has ended can tie with one that has not. It goes first. */
static uint32_t put_ended_first(const struct sorting *sorting, struct run run)
{
    struct keyed_row *rows = sorting->rows + run.first;
    uint32_t ended = 0;
    for (uint32_t at = 0; at < run.count; at++) {
        const struct keyed_row moved = {sorting->strings[rows[at].row].size, rows[at].row};
        if (moved.key <= run.depth) {
            rows[at] = rows[ended];
            rows[ended++] = moved;
        }
    }
    sort_keyed_rows(rows, ended);
    return ended;
}

static void push_ties(const struct sorting *sorting, struct run run, run_list *pending)
{
    const struct keyed_row *rows = sorting->rows;
    for (uint32_t first = run.first, end = first; first < run.first + run.count; first = end) {
        while (end < run.first + run.count && rows[end].key == rows[first].key)
            end++;
        if (end - first > 1)
            vector_push(pending, (struct run){first, end - first, run.depth + KEY_BYTES});
    }
}

static void sort_level(const struct sorting *sorting, struct run run)
{
    struct keyed_row *rows = sorting->rows + run.first;
    for (uint32_t at = 0; at < run.count; at++)
        rows[at].key = key_at(&sorting->strings[rows[at].row], run.depth);
    sort_keyed_rows(rows, run.count);
}

static void sort_task(void *context, uint32_t index, unsigned worker)
{
    (void)worker;
    const struct sorting *sorting = context;
    run_list pending = {0};
    push_ties(sorting, sorting->tasks.items[index], &pending);
    while (pending.count) {
        struct run run = pending.items[--pending.count];
        const uint32_t ended = put_ended_first(sorting, run);
        run = (struct run){run.first + ended, run.count - ended, run.depth};
        sort_level(sorting, run);
        push_ties(sorting, run, &pending);
    }
    vector_free(&pending);
}

struct keyed_row *sort_by_ending(const struct piece *strings, uint32_t count, uint32_t entsize, unsigned jobs)
{
    struct sorting sorting = {.strings = strings, .rows = memory_resize(NULL, count, sizeof *sorting.rows)};
    for (uint32_t row = 0; row < count; row++)
        sorting.rows[row].row = row;
    sort_level(&sorting, (struct run){0, count, entsize});
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        end = (uint32_t)smaller_of((uint64_t)first + MIN_TASK_ROWS, count);
        while (end < count && sorting.rows[end].key == sorting.rows[end - 1].key)
            end++;
        vector_push(&sorting.tasks, (struct run){first, end - first, entsize});
    }
    parallel_for(jobs, sorting.tasks.count, sort_task, &sorting);
    vector_free(&sorting.tasks);
    return sorting.rows;
}

bool piece_ends_in(const struct piece *host, const struct piece *tail)
{
    return host->size > tail->size &&
           memcmp(host->data + host->size - tail->size, tail->data, tail->size) == 0;
}

void tails_find(struct pool_builder *builder, unsigned jobs)
{
    if (!builder->pool.is_strings)
        return;
    const uint32_t own_count = builder->pieces.count;
    vector_each (string, &builder->foreign_strings)
        vector_push(&builder->pieces, *string);
    struct piece *strings = builder->pieces.items;
    struct keyed_row *rows = sort_by_ending(strings, builder->pieces.count, builder->pool.entsize, jobs);
    const struct piece *host = NULL;
    for (uint32_t at = builder->pieces.count; at--;) {
        if (at >= 2 * PREFETCH_DISTANCE) {
            const struct piece *soon = &strings[rows[at - PREFETCH_DISTANCE].row];
            __builtin_prefetch(&strings[rows[at - 2 * PREFETCH_DISTANCE].row]);
            __builtin_prefetch(soon->data);
        }
        struct piece *string = &strings[rows[at].row];
        const bool is_ending = host && piece_ends_in(host, string);
        if (string->fate == PIECE_DROPPED && is_ending) {
            string->fate = PIECE_TAIL;
            string->offset = host->offset + host->size - string->size;
        } else if (string->fate == PIECE_STORED && is_ending &&
                   (host->size - string->size) % builder->pool.alignment == 0) {
            builder->pool.possible_tail_bytes += rows[at].row < own_count ? string->size : 0;
        } else if (string->fate == PIECE_STORED) {
            host = string;
        }
    }
    builder->pieces.count = own_count;
    free(rows);
}
