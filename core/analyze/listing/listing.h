/* The instructions or words of a body that changed, as a unified listing. */
#ifndef SECMAP_ANALYZE_LISTING_LISTING_H
#define SECMAP_ANALYZE_LISTING_LISTING_H

#include "core/analyze/diff/diff.h"
#include "core/analyze/patterns.h"

enum line_change {
    LINE_SAME,
    LINE_REMOVED,
    LINE_ADDED,
    LINE_CHANGES
};

/* "  ", "- " and "+ ". */
extern const char *const line_marks[LINE_CHANGES];

struct listed_line {
    enum line_change change;
    const char *text; /* raw */
};

struct listing {
    const char *symbol; /* raw, or null */
    const char *section;
    uint64_t size[DIFF_SIDES];
    const struct listed_line *lines;
    uint32_t line_count;
    const char *obstacle; /* why there are no lines, if so */
};

/* Of a row of `pairs`. It lasts as long as the arena. */
struct listing listing_of(struct arena *arena, const struct diff *diff, uint32_t row);

/* The rows of `pairs` that are worth a listing: without patterns, all that both sides have and that did not
 * just follow others. */
row_list listed_pairs(const struct diff *diff, const text_list *patterns);
/* Whether either side defines a symbol that matches. */
bool diff_has_symbol(const struct diff *diff, const char *pattern);

#endif
