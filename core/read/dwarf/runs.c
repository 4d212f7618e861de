#include "core/read/dwarf/runs.h"

#include "core/base/sort.h"
#include "core/base/text.h"

static uint64_t end_of(const struct stated_run *stated)
{
    return stated->run.offset + stated->run.size;
}

static bool lies_before(const struct stated_run *one, const struct stated_run *other)
{
    return one->run.section != other->run.section ? one->run.section < other->run.section
                                                  : end_of(one) <= other->run.offset;
}

static void start_at(struct stated_run *stated, uint64_t offset)
{
    const uint64_t end = end_of(stated);
    stated->run.offset = smaller_of(offset, end);
    stated->run.size = end - stated->run.offset;
}

/* Two files may have the same bytes, as when strings were merged or gold folded their functions. */
static bool contradicts(const struct stated_run *first, const struct stated_run *later)
{
    return first->run.file && first->run.offset == later->run.offset &&
           !text_equals(first->run.file, later->run.file) &&
           !(first->is_first_come && first->run.symbol == later->run.symbol);
}

static stated_runs without_overlaps(const stated_runs *sorted, enum standing standing)
{
    stated_runs kept = {0};
    vector_each (stated, sorted) {
        if (stated->standing != standing)
            continue;
        struct stated_run next = *stated;
        struct stated_run *last = kept.count ? &kept.items[kept.count - 1] : NULL;
        if (last && !lies_before(last, &next)) {
            if (contradicts(last, &next))
                last->run.file = NULL;
            start_at(&next, end_of(last));
        }
        if (next.run.size)
            vector_push(&kept, next);
    }
    return kept;
}

/* `upper`, and of `lower` what shows through its gaps. It frees both. */
static stated_runs lay_over(stated_runs upper, stated_runs lower)
{
    stated_runs both = {0};
    vector_reserve(&both, (uint64_t)upper.count + lower.count);
    uint32_t at = 0;
    vector_each (under, &lower) {
        while (under->run.size) {
            while (at < upper.count && lies_before(&upper.items[at], under))
                vector_push(&both, upper.items[at++]);
            const struct stated_run *cover =
                at < upper.count && !lies_before(under, &upper.items[at]) ? &upper.items[at] : NULL;
            struct stated_run shown = *under;
            if (cover)
                shown.run.size = cover->run.offset - smaller_of(cover->run.offset, shown.run.offset);
            if (shown.run.size)
                vector_push(&both, shown);
            start_at(under, end_of(cover ? cover : under));
        }
    }
    while (at < upper.count)
        vector_push(&both, upper.items[at++]);
    vector_free(&upper);
    vector_free(&lower);
    return both;
}

void runs_settle(stated_runs *runs)
{
    sort_largest_first(stated, runs, ~stated->run.offset);
    sort_largest_first(stated, runs, ~(uint64_t)stated->run.section);
    stated_runs settled = {0};
    for (unsigned standing = 0; standing < STANDINGS; standing++)
        settled = lay_over(settled, without_overlaps(runs, standing));
    runs->count = 0;
    vector_each (stated, &settled)
        if (stated->run.file)
            vector_push(runs, *stated);
    vector_free(&settled);
}
