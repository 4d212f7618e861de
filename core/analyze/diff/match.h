/* Pairs rows of the old side with rows of the new, by ever weaker keys. Among rows with one key, the n-th
 * meets the n-th, so swapping the sides gives the same pairs. */
#ifndef SECMAP_ANALYZE_DIFF_MATCH_H
#define SECMAP_ANALYZE_DIFF_MATCH_H

#include "core/analyze/diff/diff.h"

enum {
    NO_KEY = 0 /* the row sits this pass out */
};

typedef uint64_t match_key(const void *context, unsigned pass, enum diff_side side, uint32_t row);

struct matching {
    row_list waiting[DIFF_SIDES];   /* the rows to pair; match_rows() leaves those that stay alone */
    uint32_t *partners[DIFF_SIDES]; /* by row; the caller frees them */
};

/* With new `partners`, and with every row waiting. */
struct matching matching_of_all(uint32_t old_count, uint32_t new_count);
void match_rows(struct matching *matching, unsigned passes, match_key *key, const void *context);
void matching_free(struct matching *matching);

/* `count` times NO_ROW. Release with free(). */
uint32_t *no_rows(size_t count);

#endif
