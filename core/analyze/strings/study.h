/* The result of `secmap strings`. */
#ifndef SECMAP_ANALYZE_STRINGS_STUDY_H
#define SECMAP_ANALYZE_STRINGS_STUDY_H

#include "core/analyze/strings/missed.h"
#include "core/analyze/strings/pools.h"
#include "core/analyze/strings/search.h"
#include "core/analyze/strings/shares.h"

enum grouping {
    BY_POOL,
    BY_FILE,
    BY_STRING,
    GROUPINGS
};

extern const char *const grouping_words[GROUPINGS];

/* A zeroed question asks for the figures of every pool. */
struct pool_question {
    text_list sections;
    enum grouping grouping;
    const regex_t *pattern; /* or null */
    uint32_t most_ranked;   /* of BY_STRING */
};

struct pool_study {
    const struct link *link;
    struct pool_question question;
    row_list pools;
    struct pool_totals totals;
    struct missed_savings missed;
    share_list shares;                 /* BY_FILE */
    piece_list matches;                /* of the pattern */
    piece_list most_repeated, largest; /* BY_STRING; with a pattern, among its matches */
    const char *limit;                 /* see pools_limit() */
};

/* Of enum need. */
unsigned pool_question_needs(const struct pool_question *question);

void pool_study_make(struct pool_study *study, const struct link *link, const struct pool_question *question);
void pool_study_free(struct pool_study *study);

#endif
