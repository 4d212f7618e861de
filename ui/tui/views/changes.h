/* The rows of the Diff view. Each page keeps a `struct change` for each of its rows, whatever part of the
 * diff they come from, so that one set of columns and details serves all. */
#ifndef SECMAP_TUI_VIEWS_CHANGES_H
#define SECMAP_TUI_VIEWS_CHANGES_H

#include "ui/tui/views/rows.h"

/* All but the first three may be left zero. */
struct change {
    const char *topic; /* what it is: "section", "symbol" */
    const char *name;
    uint64_t size[DIFF_SIDES];
    const char *status;
    const char *remark;
    struct diff_owner owner;
    const char *output, *owner_label; /* for their columns: see locate_change() */
    bool is_saving;                   /* so more is better */
    struct target below;
};

typedef VECTOR(struct change) change_list;

/* Makes the page's rows of the list, and frees that. */
void show_changes(struct page *page, change_list *changes);
const char *owner_label(struct scene *scene, struct diff_owner owner);
/* For a row of a flat list, whose section and owner the pages above it do not tell. */
void locate_change(struct scene *scene, struct change *change, const char *output);

enum {
    CHANGE_COLUMNS = 8
};

extern const struct column change_columns[CHANGE_COLUMNS];
void describe_change(const struct page *page, const struct row *row, struct sheet *sheet);
struct target open_change(const struct page *page, const struct row *row);
struct target show_change_elsewhere(const struct page *page, const struct row *row);

#define CHANGE_PAGE(filler)                                                                                  \
    {                                                                                                        \
        COLUMNS(change_columns), .fill = (filler), .describe = describe_change, .open = open_change,         \
                                 .related = show_change_elsewhere, .related_label = "in new build"           \
    }

/* Its `index` is a row of the diff's `pairs`. */
extern const struct page_type diff_listing_page;
struct target listing_of_change(const struct diff *diff, const struct change *change);

/* False, with the page left to say so, if there is no diff. */
bool start_diff_page(struct page *page, const char *title);

#endif
