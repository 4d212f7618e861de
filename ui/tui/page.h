/* A page is a table in the browser: its order, its filter, its cursor and the widths of its columns. */
#ifndef SECMAP_TUI_PAGE_H
#define SECMAP_TUI_PAGE_H

#include "ui/tui/canvas.h"
#include "ui/tui/list.h"
#include "ui/tui/pattern.h"
#include "ui/view/sheet.h"

/* What the rows of a column need, to lay it out by. */
struct column_measure {
    bool used;
    int text_width;
    uint64_t largest;
};

struct page {
    struct table table;
    struct arena arena;
    const char **names; /* by row: its label as a COLUMN_NAME shows it */

    struct column_measure measures[MAX_COLUMNS];
    uint64_t largest_size, total_size, shown_size;
    uint32_t gone_count;

    row_list order; /* without the gone rows, unless `shows_gone` */
    struct list list;
    struct pattern filter;
    unsigned sort;
    bool reversed;
    bool shows_gone, demangles; /* the settings that `order` was made under */
    bool row_chosen;            /* until then, a new order starts at its first row */
    int sideways;
    bool jumped_to;
    enum view jumped_from;
};

struct page *page_create(struct scene *scene, struct route route);
void page_destroy(struct page *page);

/* Null when no row is shown. */
const struct row *page_selected(const struct page *page);
/* Where Enter leads. */
struct route page_opening(const struct page *page);
/* As it is shown: a name is demangled if that is on. */
struct value page_value(const struct page *page, unsigned column, const struct row *row);

/* The details of the selected row, if there is one. */
struct sheet page_details(const struct page *page);

/* Catches up with the scene's settings. */
void page_refresh(struct page *page);
/* Call it after a change to `filter`. */
void page_filter(struct page *page);
void page_edit_filter(struct page *page, keystroke key);
void page_sort_by_neighbour(struct page *page, bool backwards);
void page_reverse(struct page *page);
bool page_is_descending(const struct page *page);
bool page_find(struct page *page, const struct pattern *pattern, bool backwards, uint32_t skip);

#endif
