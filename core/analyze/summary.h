/* A link at a glance. */
#ifndef SECMAP_ANALYZE_SUMMARY_H
#define SECMAP_ANALYZE_SUMMARY_H

#include "core/analyze/layout.h"
#include "core/analyze/strings/pools.h"

enum {
    SUMMARY_RANKS = 10
};

struct ranked {
    const char *name;
    uint64_t bytes;
};

typedef VECTOR(struct ranked) ranked_list;

/* Sizes are of what is loaded into memory, so that debug sections do not drown the program. Without an
 * output, they are those of the input sections. */
struct summary {
    uint32_t objects, unused_objects;
    uint32_t archives, members, used_members;
    uint32_t sections; /* of the inputs, without the empty ones and metadata; `fates` adds up to this */
    uint32_t fates[FATES];
    uint64_t bytes[SPAN_KINDS]; /* of the whole output; these add up to the next two */
    uint64_t loaded_bytes, unloaded_bytes;
    enum found_layout layouts[DOMAINS];
    struct pool_totals pools;

    /* At most SUMMARY_RANKS each, largest first. An owner is an object, or an archive as a whole. */
    ranked_list largest_sections, largest_owners;
    struct arena arena;
};

void summary_make(struct summary *summary, const struct link *link, unsigned jobs);
void summary_free(struct summary *summary);

#endif
