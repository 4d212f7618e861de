/* The dimensions `region` and `segment`. By region, a portion counts once for each place that its section
 * takes, so that a region's row is its use: .data is in both FLASH and RAM, and an overlay is there once. */
#ifndef SECMAP_ANALYZE_SIZE_PLACES_H
#define SECMAP_ANALYZE_SIZE_PLACES_H

#include "core/analyze/regions.h"
#include "core/analyze/rollup/rollup.h"

struct region_place {
    const char *region; /* or null */
    uint64_t uncounted; /* the bytes of the section that are still to be left out, since they take no room */
    uint32_t next;      /* of the same section */
};

struct places {
    struct memory_use use;
    VECTOR(struct region_place) list;
    uint32_t *first;                    /* by output section; null unless the question is of regions */
    const struct region_place *current; /* of the portion that is being added, or null */
    const char **segment_names;
};

void places_init(struct places *places, const struct link *link, enum measure measure, bool by_region);
void places_free(struct places *places);

/* Steps to the next place of a portion, and gives the bytes that count there. Start with `*count` 0. */
bool places_next(struct places *places, const struct portion *portion, unsigned *count, uint64_t *bytes);
/* Adds the bytes between the sections of each region. */
void places_add_gaps(const struct places *places, const struct rollup *rollup);

dimension_key region_key, segment_key;

#endif
