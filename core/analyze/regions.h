/* How full each memory region is.
 *
 * A section takes room where it runs. If it has contents and another load address, as .data has in firmware,
 * it takes room there too: that copy is its load image. As in ld --print-memory-usage, a region is used from
 * its origin to the end of the last section in it, gaps included. */
#ifndef SECMAP_ANALYZE_REGIONS_H
#define SECMAP_ANALYZE_REGIONS_H

#include "core/model/link.h"

/* An output section, or its load image, in a region. */
struct region_occupant {
    uint32_t region; /* NO_ROW if it lies in none */
    uint32_t output;
    uint64_t address, size;
    uint64_t gap;    /* the free bytes just before it */
    uint64_t shared; /* its bytes that earlier occupants cover too, as in an overlay */
    bool is_load_image;
};

struct region_use {
    const char *name;
    uint64_t origin, length;
    uint64_t used; /* more than `length` if it overflows */
    uint64_t gaps; /* the part of `used` that no section takes */
    uint32_t first_occupant, occupant_count;
    bool is_ambiguous; /* it counts a section that may belong to another region at the same addresses */
};

struct memory_use {
    /* By row of the link's regions. Empty unless link_has_load_addresses(). */
    VECTOR(struct region_use) regions;
    VECTOR(struct region_occupant) occupants; /* by region, then by address; those in no region come last */
    uint64_t stored_bytes;                    /* the contents of the loaded sections */
    uint64_t run_time_bytes;                  /* the addresses that they take as the program runs */
    uint64_t writable_bytes;                  /* a part of those */
    uint64_t outside_bytes;                   /* of the occupants in no region; 0 if there are no regions */
};

void memory_use_make(struct memory_use *use, const struct link *link);
void memory_use_free(struct memory_use *use);

/* Null if there is none of that name. */
const struct region_use *memory_use_find(const struct memory_use *use, const char *name);

/* In the old build and the new. Where a build lacks the region, it is zeroed. */
struct region_change {
    struct region_use sides[2];
};

typedef VECTOR(struct region_change) region_change_list;

/* Empty unless both builds' regions can be measured. */
region_change_list regions_compare(const struct link *old_link, const struct link *new_link);

#endif
