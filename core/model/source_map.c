#include "core/model/source_map.h"

#include "core/base/search.h"

const struct source_run *source_from(const struct link *link, uint32_t section, uint64_t offset)
{
    const struct source_run *runs = link->source_runs.items;
    const uint32_t first = count_below(runs, link->source_runs.count, section, section);
    const uint32_t count = count_through(runs, link->source_runs.count, section, section) - first;
    if (!count)
        return NULL;
    runs += first;
    const uint32_t next = count_through(runs, count, offset, offset);
    if (next && offset - runs[next - 1].offset < runs[next - 1].size)
        return &runs[next - 1];
    return next < count ? &runs[next] : NULL;
}

const struct source_run *source_at(const struct link *link, uint32_t section, uint64_t offset)
{
    const struct source_run *run = source_from(link, section, offset);
    return run && run->offset <= offset ? run : NULL;
}
