#include "core/analyze/regions.h"

#include "core/analyze/footprint.h"
#include "core/base/sort.h"
#include "core/base/text.h"

typedef VECTOR(struct region_occupant) occupant_list;

/* How well a region holds a range. Of regions that overlap, only those that hold it best count it. */
enum fit {
    FIT_NONE,
    FIT_OVERFLOWS, /* it starts inside, or directly follows what overflows */
    FIT_AT_END,    /* it is empty, and at the first address past the region */
    FIT_INSIDE,
    FIT_NAMED /* and the script puts it there */
};

/* What takes room, in address order. */
static occupant_list list_ranges(const struct link *link)
{
    occupant_list ranges = {0};
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const struct output_section *section = &link->output_sections.items[row];
        if (!(section->flags & FLAG_LOADED))
            continue;
        struct region_occupant range = {NO_ROW, row,  section->address, output_memory_size(section), 0,
                                        0,      false};
        vector_push(&ranges, range);
        range.address = output_load_address(section);
        range.is_load_image = true;
        if (output_has_load_image(section))
            vector_push(&ranges, range);
    }
    sort_largest_first(range, &ranges, range->size); /* so the largest section of an overlay takes its room */
    sort_largest_first(range, &ranges, ~range->address);
    return ranges;
}

static void measure_sizes(struct memory_use *use, const struct link *link, const occupant_list *ranges)
{
    struct footprint all = {0};
    struct footprint writable = {0};
    uint64_t next = 0; /* the sections of a relocatable file have no addresses yet */
    vector_each (range, ranges) {
        const struct output_section *section = &link->output_sections.items[range->output];
        if (range->is_load_image)
            continue;
        const uint64_t address = link->output.kind == OUTPUT_RELOCATABLE ? next : range->address;
        next += range->size;
        use->stored_bytes += section->kind == SECTION_ZEROS ? 0 : section->stored_size;
        footprint_cover(&all, address, range->size, DEFAULT_PAGE_SIZE);
        if (section->flags & FLAG_WRITABLE)
            footprint_cover(&writable, address, range->size, DEFAULT_PAGE_SIZE);
    }
    use->run_time_bytes = all.bytes;
    use->writable_bytes = writable.bytes;
}

static enum fit fit_of(const struct region_use *region, const struct output_section *section,
                       const struct region_occupant *range)
{
    if (range->address < region->origin)
        return FIT_NONE;
    const uint64_t offset = range->address - region->origin;
    const char *name = range->is_load_image ? section->load_region : section->region;
    const bool is_named = name && text_equals(name, region->name);
    if (range_fits(offset, range->size, region->length))
        return is_named ? FIT_NAMED : offset < region->length ? FIT_INSIDE : FIT_AT_END;
    const bool follows = region->used && offset <= align_up(region->used, section->alignment);
    return offset < region->length || follows ? FIT_OVERFLOWS : FIT_NONE;
}

static void occupy(struct memory_use *use, uint32_t row, struct region_occupant range)
{
    struct region_use *region = &use->regions.items[row];
    const uint64_t offset = range.address - region->origin;
    range.region = row;
    range.gap = offset - smaller_of(offset, region->used);
    range.shared = smaller_of(range.size, region->used - smaller_of(offset, region->used));
    region->gaps += range.gap;
    region->used = larger_of(region->used, offset + smaller_of(range.size, UINT64_MAX - offset));
    region->occupant_count++;
    vector_push(&use->occupants, range);
}

static void place(struct memory_use *use, const struct output_section *section,
                  const struct region_occupant *range)
{
    enum fit best = FIT_NONE;
    uint32_t count = 0;
    vector_each (region, &use->regions) {
        const enum fit fit = fit_of(region, section, range);
        count = fit > best ? 1 : count + (fit == best);
        best = fit > best ? fit : best;
    }
    if (best == FIT_NONE) {
        use->outside_bytes += use->regions.count ? range->size : 0;
        vector_push(&use->occupants, *range);
        return;
    }
    for (uint32_t row = 0; row < use->regions.count; row++) {
        if (fit_of(&use->regions.items[row], section, range) != best)
            continue;
        use->regions.items[row].is_ambiguous |= count > 1 && range->size;
        occupy(use, row, *range);
    }
}

void memory_use_make(struct memory_use *use, const struct link *link)
{
    *use = (struct memory_use){0};
    if (link_has_load_addresses(link))
        vector_each (region, &link->regions)
            vector_push(&use->regions, (struct region_use){.name = region->name,
                                                           .origin = region->origin,
                                                           .length = region->length});
    occupant_list ranges = list_ranges(link);
    measure_sizes(use, link, &ranges);
    vector_each (range, &ranges)
        place(use, &link->output_sections.items[range->output], range);
    vector_free(&ranges);
    sort_largest_first(occupant, &use->occupants, ~(uint64_t)occupant->region);
    uint32_t first = 0;
    vector_each (region, &use->regions) {
        region->first_occupant = first;
        first += region->occupant_count;
    }
}

void memory_use_free(struct memory_use *use)
{
    vector_free(&use->regions);
    vector_free(&use->occupants);
}

const struct region_use *memory_use_find(const struct memory_use *use, const char *name)
{
    vector_each (region, &use->regions)
        if (text_equals(region->name, name))
            return region;
    return NULL;
}

region_change_list regions_compare(const struct link *old_link, const struct link *new_link)
{
    region_change_list changes = {0};
    if (!old_link->regions.count || !new_link->regions.count || !link_has_load_addresses(old_link) ||
        !link_has_load_addresses(new_link))
        return changes;
    struct memory_use before;
    struct memory_use now;
    memory_use_make(&before, old_link);
    memory_use_make(&now, new_link);
    vector_each (region, &now.regions) {
        const struct region_use *earlier = memory_use_find(&before, region->name);
        vector_push(&changes, (struct region_change){{earlier ? *earlier : (struct region_use){0}, *region}});
    }
    vector_each (region, &before.regions)
        if (!memory_use_find(&now, region->name))
            vector_push(&changes, (struct region_change){{*region, {0}}});
    memory_use_free(&before);
    memory_use_free(&now);
    return changes;
}
