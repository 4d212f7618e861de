/* The keys of `secmap map`. */
#ifndef SECMAP_UI_JSON_MAP_H
#define SECMAP_UI_JSON_MAP_H

#include "core/analyze/selection.h"
#include "ui/json/link.h"

/* `inputs`, `output_sections` and `input_sections`. */
void json_map(struct json *json, const struct link *link, const struct selection *selection);

#endif
