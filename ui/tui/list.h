/* A cursor and a scroll position in a list of rows, of which it knows only the numbers. */
#ifndef SECMAP_TUI_LIST_H
#define SECMAP_TUI_LIST_H

#include <stdbool.h>
#include <stdint.h>

#include "core/base/vector.h"

struct list {
    row_list shown;
    uint32_t cursor, top; /* places in `shown` */
};

typedef bool row_test(void *context, uint32_t row);

void list_free(struct list *list);

/* NO_ROW when the list is empty. */
uint32_t list_selected(const struct list *list);
/* False, and nothing moves, if the row is not shown. */
bool list_select(struct list *list, uint32_t row);

/* Shows the rows of `order` that pass. The cursor follows its row, or if that is gone goes to the first.
 * `order` may be a copy of `shown` that shares its items. */
void list_show(struct list *list, const row_list *order, row_test *passes, void *context);

/* Stops at either end. */
void list_move(struct list *list, int64_t rows);
/* Moves the window and the cursor together. */
void list_scroll(struct list *list, int64_t rows);
/* Brings the cursor into a window of `height` rows, with none of it wasted: by a row after a step, and to
 * the middle after a leap. */
void list_fit(struct list *list, uint32_t height);

/* Moves to the first row that passes, starting `skip` rows from the cursor and going round the end. */
bool list_find(struct list *list, bool backwards, uint32_t skip, row_test *passes, void *context);

#endif
