/* The bytes and pages that ranges of addresses touch. A zeroed footprint is empty. */
#ifndef SECMAP_ANALYZE_FOOTPRINT_H
#define SECMAP_ANALYZE_FOOTPRINT_H

#include <stdint.h>

enum {
    DEFAULT_PAGE_SIZE = 4096
};

struct footprint {
    uint64_t bytes, pages;
    uint64_t next_byte, next_page;
};

/* Ranges must come in address order. They may overlap, as folded data and tail-merged strings do. */
void footprint_cover(struct footprint *footprint, uint64_t start, uint64_t size, uint64_t page_size);
/* The pages that its bytes would take if they were packed. */
uint64_t footprint_ideal_pages(const struct footprint *footprint, uint64_t page_size);

#endif
