/* A table or a tree as it is printed: cut to its limits, and with words for every value. */
#ifndef SECMAP_UI_VIEW_GRID_H
#define SECMAP_UI_VIEW_GRID_H

#include "ui/view/table.h"

struct grid {
    struct column columns[MAX_COLUMNS];
    bool used[MAX_COLUMNS]; /* some cell of it is not blank */
    unsigned column_count;
    unsigned level_count;       /* the last columns, which name the rows of a tree; else 0 */
    VECTOR(struct value) cells; /* row after row; `text` is not escaped, and null only for a blank */
    row_list depths;            /* one for each row */
    uint32_t listed;            /* the rows before the sums at its end */
    uint32_t left_out;          /* the rows past the limit that no row stands for */
};

/* With `levels`, a list of titles that ends with null, it is the tree below the table. Each level has a
 * column in place of the table's last. The grid lasts as long as the table's arena. */
struct grid grid_of(const struct table *table, const char *const *levels);
void grid_free(struct grid *grid);

static inline struct value *grid_row(const struct grid *grid, uint32_t row)
{
    return grid->cells.items + (size_t)row * grid->column_count;
}

#endif
