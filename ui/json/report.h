/* What makes the whole report a saved one: the `model` key, with all of the link that the other keys leave
 * out. core/read/report reads it back. */
#ifndef SECMAP_UI_JSON_REPORT_H
#define SECMAP_UI_JSON_REPORT_H

#include "core/analyze/diff/diff.h"
#include "ui/json/link.h"

/* What to load the link with. */
#define REPORT_NEEDS DIFF_NEEDS

/* It completes the rows of json_map() by position, so those must be written without a filter. */
void json_model(struct json *json, const struct link *link);

#endif
