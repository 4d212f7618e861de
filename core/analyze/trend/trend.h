/* Builds in a row. They are added one at a time, and nothing of a link is kept but its figures. */
#ifndef SECMAP_ANALYZE_TREND_TREND_H
#define SECMAP_ANALYZE_TREND_TREND_H

#include "core/analyze/gate/gate.h"
#include "core/analyze/size/sizes.h"

/* In place of a value that a build's files cannot tell. */
#define NOT_KNOWN UINT64_MAX

enum series_kind {
    SERIES_REGION,
    SERIES_HOT_PAGES, /* of a family */
    SERIES_MERGING,   /* the loaded bytes that it saved */
    SERIES_FINDINGS,  /* of a severity */
    SERIES_KINDS
};

struct series {
    enum series_kind kind;
    const char *name;
    uint64_t *values; /* by build */
    uint64_t limit;   /* of a region, its last length */
};

static inline bool series_counts_bytes(const struct series *series)
{
    return series->kind == SERIES_REGION || series->kind == SERIES_MERGING;
}

struct trend_build {
    const char *name; /* its label, or else its file */
    const char *file;
    const char *build_id;            /* or null */
    uint32_t first_jump, jump_count; /* that of the total is first, if there is one; then the largest */
};

/* A change of size from the build before, and what changed most in that direction. */
struct jump {
    uint32_t build;
    uint32_t node; /* the root, or one of its children */
    int64_t delta;
    const char *owner, *symbol; /* each is null if it is not known; the symbol is raw */
    int64_t owner_delta, symbol_delta;
};

struct trend {
    struct size_question question;
    uint32_t build_count; /* that will be added */
    VECTOR(struct trend_build) builds;
    struct tree rows;         /* every row that some build has, whose `bytes` only order them */
    VECTOR(uint64_t *) bytes; /* by node, then by build */
    VECTOR(struct series) series;
    VECTOR(struct jump) jumps;
    struct text_table series_rows;
    /* What the inputs of the last two builds are called: by the name that each first had. */
    struct input *previous_inputs, *inputs;
};

/* What each link must be loaded with: of enum need. */
unsigned trend_needs(const struct size_question *question);

void trend_start(struct trend *trend, const struct size_question *question, uint32_t build_count);
/* `previous` is the link that was added last, or null for the first. It fails for a build that cannot answer
 * the question. */
bool trend_add(struct trend *trend, const char *file, const struct link *previous, const struct link *link,
               const struct gate *gate, struct error *error);
/* After the last build: the rows that moved most come first, and then the largest. */
void trend_sort(struct trend *trend);
void trend_free(struct trend *trend);

/* The sum of its steps, up or down. */
static inline uint64_t trend_movement(const struct node *row)
{
    return row->old_bytes;
}

#endif
