/* The whole output of `secmap diff --json`. */
#ifndef SECMAP_UI_JSON_DIFF_H
#define SECMAP_UI_JSON_DIFF_H

#include "core/analyze/diff/diff.h"
#include "ui/json/link.h"

/* `output` and `warnings` are the new side's; the old side's are inside `diff`. */
/* `listed` has the rows of `pairs` whose listings are wanted, and may be null. */
void json_diff(struct json *json, const struct diff *diff, const row_list *listed);

#endif
