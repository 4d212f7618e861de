#include "core/place/image/linker_bytes.h"

#include "core/place/image/padding.h"

enum {
    LONGEST_FILL = 64
};

/* The first range that ends after the address, or null. */
static const struct linker_range *range_from(const struct link *link, uint64_t address)
{
    const struct linker_range *ranges = link->linker_ranges.items;
    if (!ranges)
        return NULL;
    uint32_t at = count_through(ranges, link->linker_ranges.count, address, address);
    if (at && address - ranges[at - 1].address < ranges[at - 1].size)
        at--;
    return at < link->linker_ranges.count ? &ranges[at] : NULL;
}

static unsigned thunk_size(const struct image *image, uint64_t location)
{
    const struct thunk thunk =
        image->arch->read_import_thunk(image_bytes_from(image, location), image_address(image, location));
    const struct linker_range *slots = thunk.size ? range_from(image->link, thunk.destination) : NULL;
    return slots && slots->address <= thunk.destination ? thunk.size : 0;
}

static struct stretch next_thunk(const struct image *image, uint64_t start, uint64_t end)
{
    const bool is_code = image->link->output_sections.items[location_output(start)].flags & FLAG_CODE;
    const uint64_t limit =
        is_code && image->arch->read_import_thunk ? smaller_of(end, start + LONGEST_FILL) : start;
    for (uint64_t at = start; at < limit && is_fill(image, start, at);
         at += image->arch->instruction_alignment) {
        const unsigned size = thunk_size(image, at);
        if (size && size <= end - at)
            return (struct stretch){at, at + size, NO_ROW};
    }
    return (struct stretch){end, end, NO_ROW};
}

struct stretch next_linker_bytes(const struct image *image, uint64_t start, uint64_t end)
{
    const struct link *link = image->link;
    if (!link->linker_ranges.count || !start || start >= end ||
        !(link->output_sections.items[location_output(start)].flags & FLAG_LOADED))
        return (struct stretch){end, end, NO_ROW};
    const uint64_t address = image_address(image, start);
    const struct linker_range *range = range_from(link, address);
    const uint64_t ahead = range ? range->address - smaller_of(range->address, address) : UINT64_MAX;
    const uint64_t first = start + smaller_of(ahead, end - start);
    const struct stretch thunk = next_thunk(image, start, first);
    if (!range || thunk.start < first || first == end)
        return thunk;
    return (struct stretch){first, start + smaller_of(range->address + range->size - address, end - start),
                            NO_ROW};
}

bool is_linker_byte(const struct image *image, uint64_t location)
{
    return next_linker_bytes(image, location, location_after(location, LONGEST_FILL)).start == location;
}
