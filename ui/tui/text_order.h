/* Sorting rows by a text. */
#ifndef SECMAP_TUI_TEXT_ORDER_H
#define SECMAP_TUI_TEXT_ORDER_H

#include <stdbool.h>

#include "core/base/sort.h"

/* Orders by the bytes of `texts[row]`, and is stable in both directions. The keys are overwritten. */
void sort_rows_by_text(struct keyed_row *rows, uint32_t count, const char *const *texts, bool descending);

#endif
