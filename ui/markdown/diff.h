/* A diff as a comment for a pull request. */
#ifndef SECMAP_UI_MARKDOWN_DIFF_H
#define SECMAP_UI_MARKDOWN_DIFF_H

#include "ui/text/diff_tables.h"

void markdown_diff(struct printer *printer, const struct diff *diff, struct diff_options options);

#endif
