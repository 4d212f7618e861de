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

/* Overlays share their addresses, which then have no one answer. */
const struct source_run *source_at_address(const struct link *link, uint64_t address)
{
    uint32_t found = NO_ROW;
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const struct output_section *section = &link->output_sections.items[row];
        const bool takes_no_room = (section->flags & FLAG_TLS) && section->kind == SECTION_ZEROS;
        if (!(section->flags & FLAG_LOADED) || takes_no_room || address - section->address >= section->size)
            continue;
        if (found != NO_ROW)
            return NULL;
        found = row;
    }
    return found == NO_ROW ? NULL
                           : source_at(link, found, address - link->output_sections.items[found].address);
}
