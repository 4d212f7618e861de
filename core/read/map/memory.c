/* What a map says of memory, beyond where the sections lie. */
#include "core/base/text.h"
#include "core/read/limits.h"
#include "core/read/map/map.h"

/* GNU ld prints ". = ALIGN (0x8)" or ". = (. + 0x400)", and lld ". = ALIGN ( 8 )" or ". += 1K". */
void map_add_skip(struct map *map, const char *text, uint64_t address, uint64_t size)
{
    if (!size || !map->outputs.count || !text_starts_with(text, ". ") || !strstr(text, "= "))
        return;
    const bool only_aligns = text_starts_with(text, ". = ALIGN") && !strstr(text, "(. +") &&
                             !strstr(text, "( . +") && text_ends_with(text, ")") && !strstr(text, ") +");
    vector_push(&map->skips, (struct map_skip){address, size, map->outputs.count - 1, only_aligns});
}

void map_add_memory(const struct map *map, struct link *link)
{
    vector_each (region, &map->regions)
        if (link->regions.count < MAX_REGIONS)
            vector_push(&link->regions, (struct region){arena_copy_string(&link->arena, region->name),
                                                        region->address, region->size});
    if (map->regions.count > MAX_REGIONS)
        link_warn(link, "%s: only the first %d memory regions are read", map->lines.path, MAX_REGIONS);
    vector_each (skip, &map->skips) {
        const struct map_output *output = &map->outputs.items[skip->output];
        const uint64_t offset = skip->offset - output->address;
        if (output->row != NO_ROW && range_fits(offset, skip->size, output->size) &&
            range_fits(offset, skip->size, link->output_sections.items[output->row].size))
            vector_push(&link->map_skips,
                        (struct map_skip){offset, skip->size, output->row, skip->only_aligns});
    }
}
