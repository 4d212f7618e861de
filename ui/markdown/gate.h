/* The gate's result, for a pull request's comment. */
#ifndef SECMAP_UI_MARKDOWN_GATE_H
#define SECMAP_UI_MARKDOWN_GATE_H

#include "core/analyze/gate/gate.h"
#include "ui/text/printer.h"

/* With a heading. `limit` bounds the findings in all, the causes of each, and the symbols of each cause. */
void markdown_gate(struct printer *printer, const struct link *link, const struct gate *gate, uint32_t limit);
/* A finding's severity, rule and message, as one line of Markdown. */
const char *markdown_headline(struct printer *printer, const struct finding *finding);

#endif
