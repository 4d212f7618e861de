/* The key of `secmap why`. */
#ifndef SECMAP_UI_JSON_WHY_H
#define SECMAP_UI_JSON_WHY_H

#include "core/analyze/why/explain.h"
#include "ui/json/link.h"

void json_why(struct json *json, const struct link_graph *graph, const char *what,
              const subject_list *subjects);

#endif
