/* The table of families by prefixes: how much of each went into the link, where it went, and how many pages
 * it touches. */
#ifndef SECMAP_ANALYZE_PREFIXES_H
#define SECMAP_ANALYZE_PREFIXES_H

#include "core/analyze/footprint.h"
#include "core/analyze/heat/pages.h"
#include "core/analyze/layout.h"

struct prefix_destination {
    uint32_t output;
    uint64_t bytes; /* as in the inputs, so before merging */
};

/* With inputs, `input_bytes` is the sum of the destinations' bytes and the next three. */
struct prefix_cell {
    enum family family;
    enum prefix prefix;
    uint32_t input_sections; /* 0 if only the output shows the cell: then it stands for output sections */
    uint64_t input_bytes;
    uint64_t folded_bytes, discarded_bytes, unknown_bytes;
    uint32_t first_destination, destination_count; /* most bytes first */
    bool has_pages;              /* false without addresses, and for TLS, which each thread copies */
    uint64_t pages, ideal_pages; /* at the worst address where it may be loaded */
};

/* A pool that stores hot pieces among unlikely ones. */
struct mixed_pool {
    uint32_t pool;
    uint64_t hot_bytes;      /* of the pieces that a hot section brings */
    uint64_t unlikely_bytes; /* of those that only unlikely sections bring */
    uint64_t both_bytes;     /* of the hot ones, those that an unlikely section brings too */
};

struct page_count {
    uint64_t pages, ideal_pages;
    uint64_t packed_pages; /* with no gaps, and starting where it does now */
};

struct prefixes {
    uint64_t page_size;
    struct page_count hot_pages[DOMAINS]; /* of all families together, which may share a page */
    sample_list hot_ranges[DOMAINS];      /* the same bytes in address order, each of which counts once */
    VECTOR(struct prefix_cell) cells;     /* by family, then by prefix; none is empty */
    VECTOR(struct prefix_destination) destinations;
    VECTOR(struct mixed_pool) mixed_pools;
};

void prefixes_make(struct prefixes *prefixes, const struct link *link, uint64_t page_size);
void prefixes_free(struct prefixes *prefixes);
/* The pages of one family's hot bytes. */
struct page_need prefixes_hot_need(const struct link *link, enum family family, struct paging paging);

static inline bool prefix_cell_holds(const struct prefix_cell *cell, const struct link *link,
                                     const struct input_section *section)
{
    return section->family == cell->family && section->prefix == cell->prefix &&
           section_is_listed(link, section);
}

#endif
