/* The keys of `secmap check`. */
#ifndef SECMAP_UI_JSON_GATE_H
#define SECMAP_UI_JSON_GATE_H

#include "core/analyze/gate/gate.h"
#include "ui/json/link.h"

/* An array of the findings, one a line. */
void json_findings(struct json *json, const char *key, const struct link *link,
                   const struct findings *findings);
/* `passed`, `layouts`, `doubts`, `budgets` and `findings`. */
void json_gate(struct json *json, const struct link *link, const struct gate *gate);

#endif
