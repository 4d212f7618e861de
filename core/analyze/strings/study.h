/* The result of `secmap strings`. */
#ifndef SECMAP_ANALYZE_STRINGS_STUDY_H
#define SECMAP_ANALYZE_STRINGS_STUDY_H

#include <regex.h>

#include "core/analyze/strings/missed.h"
#include "core/analyze/strings/pieces.h"
#include "core/analyze/strings/pools.h"
#include "core/model/link.h"

/* Finds the pieces that a user wants to see. Each of these adds to the list. */
enum piece_order {
    PIECES_MOST_REPEATED, /* leaves out those that have one copy */
    PIECES_LARGEST
};

/* Compiles an extended regular expression. On success, release it with regfree(). */
bool piece_pattern_compile(regex_t *pattern, const char *text, bool ignore_case, struct error *error);

/* The strings whose piece_text() matches, or for a null pattern all pieces, constants too. */
void pieces_find(piece_list *found, const struct link *link, const row_list *pools, const regex_t *pattern);
/* The first `limit` of `among` in that order, without the empty string. */
void pieces_rank(piece_list *ranked, const struct link *link, const piece_list *among, enum piece_order order,
                 uint32_t limit);

/* Each object's part in some pools. Nothing here depends on the order of the link. */
struct file_share {
    uint32_t input;
    uint32_t pool;                      /* the first of those that the share is of */
    uint64_t input_pieces, input_bytes; /* every copy */
    uint64_t exclusive_bytes;           /* what the pools would lose without it, padding aside */
    uint64_t shared_bytes;              /* its distinct pieces that another object brings too */
};

typedef VECTOR(struct file_share) share_list;

/* Adds one share for each object that has a part in these pools, most exclusive bytes first. */
void shares_of_pools(share_list *shares, const struct link *link, const uint32_t *pools, uint32_t count);
/* The same for each run of pools that have one name. */
void shares_by_section(share_list *shares, const struct link *link, const row_list *pools);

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
