#include "core/analyze/listing/lines.h"
#include "core/base/bytes.h"
#include "core/base/memory.h"
#include "core/base/vector.h"

enum {
    MOST_EDITS = 1024 /* in one window */
};

/* How far into `a` one gets with `edits` edits, of which `removals` are removals; or -1. */
typedef VECTOR(int64_t) reach_table;

static int64_t *reach_at(const reach_table *table, uint32_t edits, uint32_t removals)
{
    return &table->items[edits * (edits + 1) / 2 + removals];
}

struct path {
    uint32_t edits, removals;
};

static int64_t position_in_b(struct path path, int64_t in_a)
{
    return in_a + path.edits - 2 * (int64_t)path.removals;
}

/* Where the path stands after its last edit, or -1; and the path before that. */
static int64_t last_edit(const reach_table *table, struct sequence a, struct sequence b, struct path path,
                         struct path *before)
{
    if (!path.edits)
        return 0;
    int64_t by_removal = path.removals ? *reach_at(table, path.edits - 1, path.removals - 1) : -1;
    int64_t by_addition = path.removals < path.edits ? *reach_at(table, path.edits - 1, path.removals) : -1;
    by_removal = by_removal >= 0 && by_removal < a.count ? by_removal + 1 : -1;
    by_addition = position_in_b(path, by_addition) <= b.count ? by_addition : -1;
    *before = (struct path){path.edits - 1, path.removals - (by_removal > by_addition)};
    return by_removal > by_addition ? by_removal : by_addition;
}

/* The path that reaches the end, or else the one that gets furthest. */
static struct path search(reach_table *table, struct sequence a, struct sequence b)
{
    struct path best = {0};
    int64_t furthest = -1;
    table->count = 0;
    for (struct path path = {0}, before; path.edits <= MOST_EDITS; path.edits++) {
        for (path.removals = 0; path.removals <= path.edits; path.removals++) {
            int64_t at = last_edit(table, a, b, path, &before);
            while (at >= 0 && at < a.count && position_in_b(path, at) < b.count &&
                   a.keys[at] == b.keys[position_in_b(path, at)])
                at++;
            vector_push(table, at);
            if (at >= 0 && at + position_in_b(path, at) > furthest) {
                furthest = at + position_in_b(path, at);
                best = path;
            }
            if (furthest == (int64_t)a.count + b.count)
                return best;
        }
    }
    return best;
}

void align_sequences(struct sequence a, struct sequence b, uint32_t base, uint32_t *partners)
{
    reach_table table = {0};
    while (a.count && b.count) {
        const struct path best = search(&table, a, b);
        for (struct path path = best, before = {0};; path = before) {
            for (int64_t at = last_edit(&table, a, b, path, &before);
                 at < *reach_at(&table, path.edits, path.removals); at++)
                partners[at] = base + (uint32_t)position_in_b(path, at);
            if (!path.edits)
                break;
        }
        const uint32_t in_a = (uint32_t)*reach_at(&table, best.edits, best.removals);
        const uint32_t in_b = (uint32_t)position_in_b(best, in_a);
        a = (struct sequence){a.keys + in_a, a.count - in_a};
        b = (struct sequence){b.keys + in_b, b.count - in_b};
        base += in_b;
        partners += in_a;
    }
    vector_free(&table);
}
