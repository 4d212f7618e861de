/* A diff as text. */
#ifndef SECMAP_UI_TEXT_DIFF_H
#define SECMAP_UI_TEXT_DIFF_H

#include "ui/text/diff_tables.h"

void print_diff(struct printer *printer, const struct diff *diff, struct diff_options options);

#endif
