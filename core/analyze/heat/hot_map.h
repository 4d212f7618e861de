/* Where hot bytes lie, be they sampled or only labelled so: in which runs, and beside what on each page. */
#ifndef SECMAP_ANALYZE_HEAT_HOT_MAP_H
#define SECMAP_ANALYZE_HEAT_HOT_MAP_H

#include "core/analyze/heat/labels.h"
#include "core/analyze/heat/pages.h"
#include "core/read/samples/addresses.h"

/* Hot bytes with nothing but padding between them. */
struct hot_run {
    uint64_t address, size, count;
    struct holder first, last;
};

struct neighbour {
    struct holder holder;
    uint64_t bytes; /* on the page */
    bool is_cold;
};

/* What is left of its size is padding, or lies in no section. */
struct hot_page {
    struct page_heat heat;
    uint64_t hot_bytes, cold_bytes, other_bytes;
    uint32_t first_neighbour, neighbour_count; /* most bytes first */
};

struct hot_map {
    bool is_measured; /* else the counts are bytes that are labelled hot */
    uint64_t page_size;
    VECTOR(struct hot_run) runs;   /* highest count first */
    VECTOR(struct hot_page) pages; /* likewise, at the addresses of the link */
    VECTOR(struct neighbour) neighbours;
};

/* Set the first two members and zero the rest. `hot` is in address order. Measured pages are those that hold
 * SHARE_99. */
void hot_map_make(struct hot_map *map, const struct address_index *index, const sample_list *hot);
void hot_map_free(struct hot_map *map);

/* Steps through what lies in a range, and over the holes between output sections. */
struct holder_walk {
    const struct address_index *index;
    uint64_t at, end;
    struct holder holder;
    uint64_t bytes; /* of the holder, within the range */
};

bool holder_walk_next(struct holder_walk *walk);

#endif
