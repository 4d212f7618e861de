/* How many pages hold the samples, and how few could. */
#ifndef SECMAP_ANALYZE_HEAT_PAGES_H
#define SECMAP_ANALYZE_HEAT_PAGES_H

#include "core/read/samples/samples.h"

enum share {
    SHARE_50,
    SHARE_90,
    SHARE_99, /* the pages that count as hot */
    SHARE_ALL,
    SHARES
};

extern const unsigned share_percents[SHARES];

/* A PIE or a shared library may be loaded at any multiple of `load_alignment`. Where that is less than a
 * page, the count depends on where. */
struct paging {
    uint64_t page_size, load_alignment;
    const struct link *link; /* may be null if those are equal */
};

struct paging paging_of(const struct link *link, uint64_t page_size);

struct page_need {
    uint64_t pages;          /* wherever it is loaded, no more than these */
    uint64_t least_pages;    /* at the luckiest load address */
    uint64_t aligned_pages;  /* at a multiple of the page size */
    uint64_t relinked_pages; /* the most if it is linked with that alignment, which moves its segments */
    uint64_t ideal_pages; /* if the functions or variables were packed, densest first, from a page's start */
    double worst_odds;    /* the part of all load addresses at which it takes `pages` */
};

struct page_needs {
    struct page_need of[SHARES];
};

/* The fewest pages that hold each share of the samples, which may come in any order. */
struct page_needs samples_count_pages(const sample_list *samples, struct paging paging);

/* How the load address changes the count and what alignment would do, as a clause. Null if it does not. */
const char *alignment_advice(struct arena *arena, const struct page_need *need, struct paging paging);
/* "4K" or "2M". */
const char *page_size_text(struct arena *arena, uint64_t page_size);

/* Neighbouring pages with equally many samples. */
struct page_heat {
    uint64_t address, pages;
    double count; /* on each; a fraction where a symbol's samples are spread over several */
};

typedef VECTOR(struct page_heat) page_heat_list;

/* Every page that has samples, at the addresses of the link, busiest first. To be freed. */
page_heat_list samples_by_page(const sample_list *samples, uint64_t page_size);

#endif
