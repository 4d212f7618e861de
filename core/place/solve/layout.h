/* The places in address order, and the gaps between those that have an owner. */
#ifndef SECMAP_PLACE_SOLVE_LAYOUT_H
#define SECMAP_PLACE_SOLVE_LAYOUT_H

#include "core/place/placer.h"
#include "core/place/pools/stretch.h"

struct extent {
    uint64_t location, end;
    uint32_t place;
    uint32_t section;       /* its owner, or NO_ROW */
    uint32_t input, bucket; /* of its owner; see order_bucket() */
    uint32_t before, after; /* the nearest extents of the same output section that have an owner */
    enum certainty certainty : 8;
    bool is_open;         /* as its place was at the last update */
    bool follows_padding; /* and nothing else, since the last placed section; set with the gaps */
    bool is_in_run;       /* of many loose claims that lie end to end, as chance would not put them */
    bool is_blocked;      /* it overlaps another, and neither is the better */
};

/* Bytes of one output section that are neither placed, nor of a pool, nor padding. */
struct gap {
    uint64_t start, end;
    uint64_t end_alignment; /* what may explain padding at its end */
    uint32_t before, after; /* as of an extent */
};

/* A zeroed layout is empty. */
struct layout {
    VECTOR(struct extent) extents;
    VECTOR(struct gap) gaps;
    stretch_list pool_stretches; /* sorted */
    keyed_list piece_references; /* by location */
    keyed_list symbols;          /* the output's functions and variables, by location */
    uint32_t screened_claims;
    bool omits_linker_bytes; /* from the gaps, once the searches have found what inputs brought of them */
};

/* Brings the extents of the worklist's places up to date, and overrules the claims that cannot stand beside a
 * better one. */
void layout_update(struct layout *layout, struct placer *placer);
/* Fills `symbols`, before anything else. */
void layout_index_symbols(struct layout *layout, const struct placer *placer);
/* Needs a current layout. */
void layout_find_gaps(struct layout *layout, const struct placer *placer);
/* The first gap that ends after the location, or their count. */
uint32_t layout_first_gap_past(const struct layout *layout, uint64_t location);
/* Whether a placed section lies in what was taken for a pool. */
bool layout_overlaps_pools(const struct layout *layout);
void layout_free(struct layout *layout);

/* For a sweep that reads each extent's owner. */
static inline void layout_prefetch_owner(const struct layout *layout, const struct placer *placer,
                                         const struct extent *extent)
{
    const ptrdiff_t distance = 16;
    if (layout->extents.items + layout->extents.count - extent > distance &&
        extent[distance].section != NO_ROW) {
        __builtin_prefetch(&placer_section(placer, extent[distance].section)->size);
        __builtin_prefetch(&placer_section(placer, extent[distance].section)->output);
    }
}

#endif
