#include "core/analyze/footprint.h"

#include "core/base/bytes.h"

void footprint_cover(struct footprint *footprint, uint64_t start, uint64_t size, uint64_t page_size)
{
    const uint64_t end = start + smaller_of(size, UINT64_MAX - start);
    if (end <= footprint->next_byte || end == start)
        return;
    const uint64_t end_page = (end - 1) / page_size + 1;
    footprint->bytes += end - larger_of(start, footprint->next_byte);
    footprint->pages += end_page - larger_of(start / page_size, footprint->next_page);
    footprint->next_byte = end;
    footprint->next_page = end_page;
}

uint64_t footprint_ideal_pages(const struct footprint *footprint, uint64_t page_size)
{
    return footprint->bytes / page_size + (footprint->bytes % page_size != 0);
}
