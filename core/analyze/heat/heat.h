/* Measured heat, held against the labels and the layout of a link. */
#ifndef SECMAP_ANALYZE_HEAT_HEAT_H
#define SECMAP_ANALYZE_HEAT_HEAT_H

#include "core/analyze/heat/hot_map.h"

struct prefix_samples {
    enum domain domain;
    enum family family;
    enum prefix prefix;
    bool is_known;
    uint64_t samples;
};

struct sampled_symbol {
    const struct holder *holder;
    struct holder_label label;
    const struct holder *caller; /* the one that called it most, or null */
};

typedef VECTOR(struct sampled_symbol) sampled_symbol_list;

/* All but `samples` is 0 for a domain without any, since nothing then says how it was used. */
struct domain_heat {
    uint64_t samples, cold_samples;
    uint64_t hot_bytes, idle_bytes; /* labelled hot; of those, neither sampled nor seen to call */
    struct page_needs needs;
};

struct heat_report {
    const struct samples *samples;
    struct paging paging;
    struct domain_heat domains[DOMAINS];
    struct hot_map maps[DOMAINS];
    VECTOR(struct prefix_samples) prefixes; /* code first; by family, then by prefix */
    sampled_symbol_list symbols;            /* busiest first; they add up to the total */
    VECTOR(struct holder) idle;             /* largest first */
    text_list limits;                       /* what these files cannot tell, and what would */
};

/* Fills a zeroed report, which borrows the samples. */
void heat_report_make(struct heat_report *report, const struct samples *samples, uint64_t page_size);
void heat_report_free(struct heat_report *report);

/* The report's `symbols` alone. To be freed. */
sampled_symbol_list sampled_symbols(const struct samples *samples);

#endif
