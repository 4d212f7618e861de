/* The sites in address order, and the gaps between those that have an owner. */
#ifndef SECMAP_PLACE_LAYOUT_H
#define SECMAP_PLACE_LAYOUT_H

#include "core/place/placer.h"
#include "core/place/stretch.h"

struct tenant {
    uint64_t spot, end;
    uint32_t site;
    uint32_t section;       /* its owner, or NO_ROW */
    uint32_t input, bucket; /* of its owner; see order_bucket() */
    uint32_t before, after; /* the nearest tenants of the same output section that have an owner */
    enum certainty certainty : 8;
    bool is_open;         /* as its site was at the survey */
    bool follows_padding; /* and nothing else, since the last placed section; set with the gaps */
    bool is_in_run;       /* of many loose claims that lie end to end, as chance would not put them */
    bool is_blocked;      /* it overlaps another, and neither is the better */
};

/* Bytes of one output section that are neither placed, nor of a pool, nor padding. */
struct gap {
    uint64_t start, end;
    uint64_t end_alignment; /* what may explain padding at its end */
    uint32_t before, after; /* as of a tenant */
};

/* A zeroed layout is empty. */
struct layout {
    VECTOR(struct tenant) tenants;
    VECTOR(struct gap) gaps;
    stretch_list pool_stretches; /* sorted */
    keyed_list sightings;        /* by spot */
    keyed_list symbols;          /* the output's functions and variables, by spot */
    bool has_symbols;
    uint32_t screened_claims, listed_sites;
    row_list idle_sites; /* without a living claim at the last survey */
};

/* Lists the tenants anew, and overrules the claims that cannot stand beside a better one. */
void layout_survey(struct layout *layout, struct placer *placer);
/* Fills `symbols`, which is done only on demand. */
void layout_index_symbols(struct layout *layout, const struct placer *placer);
/* Needs a fresh survey. */
void layout_find_gaps(struct layout *layout, const struct placer *placer);
/* The first gap that ends after the spot, or their count. */
uint32_t layout_first_gap_past(const struct layout *layout, uint64_t spot);
/* Whether a placed section lies in what was taken for a pool. */
bool layout_overlaps_pools(const struct layout *layout);
void layout_free(struct layout *layout);

#endif
