/* The tables of a diff, for text and Markdown alike. */
#ifndef SECMAP_UI_TEXT_DIFF_TABLES_H
#define SECMAP_UI_TEXT_DIFF_TABLES_H

#include "core/analyze/diff/diff.h"
#include "core/analyze/patterns.h"
#include "ui/text/table.h"

enum diff_listing {
    LIST_OVERVIEW, /* the tree of sections, owners and symbols, and then all that is not a size */
    LIST_SECTIONS,
    LIST_OWNERS,
    LIST_ARCHIVES,
    LIST_SYMBOLS,
    LIST_STRINGS,
    DIFF_LISTINGS
};

extern const char *const diff_listing_words[DIFF_LISTINGS];

struct diff_options {
    enum diff_listing listing;
    bool has_limit;
    uint32_t limit; /* of rows in each list, and at each level of the tree */
    bool shows_code;
    text_list symbols; /* patterns: only their listings are shown */
};

struct diff_view {
    struct printer *printer;
    const struct diff *diff;
    struct diff_options options;
    bool indents; /* whether the tree can be drawn by indentation, or needs a column for each level */
    bool has_drawn;
    /* Draws a table that has rows, and frees it. The title may be null. */
    void (*draw)(struct diff_view *view, const char *title, struct table *table);
};

void draw_diff_tables(struct diff_view *view);
/* The sentences that follow the tables. The list lasts as long as the printer's arena, and must not grow. */
text_list diff_remarks(const struct diff_view *view);

/* For the files that fill the tables. */
void draw_diff_tree(struct diff_view *view);
void draw_diff_events(struct diff_view *view);
void draw_diff_ranges(struct diff_view *view);
void draw_if_filled(struct diff_view *view, const char *title, struct table *table);
/* How many of `count` rows to show. One row is not worth a line that says it was left out. */
uint32_t rows_within(uint32_t count, uint32_t limit);
/* To the byte, with its sign. */
const char *change_text(struct printer *printer, const uint64_t size[DIFF_SIDES]);
/* Three cells: the change to the byte, then the two sizes. */
void table_sizes(struct table *table, const uint64_t size[DIFF_SIDES], enum diff_status status);
/* An empty cell for null, and when owners are not compared. */
void table_owner(const struct diff_view *view, struct table *table, const struct diff_owner *owner);
const char *left_out_phrase(struct printer *printer, uint32_t count);
/* In quotes, escaped and shortened. */
const char *quoted_string(struct printer *printer, const struct diff_string *string);

#endif
