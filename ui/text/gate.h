/* Findings, in the manner of a compiler's diagnostics. */
#ifndef SECMAP_UI_TEXT_GATE_H
#define SECMAP_UI_TEXT_GATE_H

#include "core/analyze/gate/gate.h"
#include "ui/text/table.h"

/* `limit` bounds the findings of each rule and severity, the causes of each, and the symbols of each cause.
 */
void print_gate(struct printer *printer, const struct link *link, const struct gate *gate, uint32_t limit);
/* The first line of a finding, from its severity on. */
void print_headline(struct printer *printer, const struct finding *finding);

/* Wording that Markdown shares. None of it is escaped. */

/* The message, with its bytes. */
const char *finding_sentence(struct printer *printer, const struct finding *finding);
/* The rule, and why the finding was accepted. */
const char *finding_tag(struct printer *printer, const struct finding *finding);
/* The object, or what the bytes are; null if the cause is only symbols. */
const char *cause_owner(struct printer *printer, const struct link *link, const struct cause *cause);
/* Demangled, and joined by commas. They share a line, so it takes only half of `limit`. */
const char *cause_symbols(struct printer *printer, const struct findings *findings, const struct cause *cause,
                          uint32_t limit);
/* "failed with 2 errors, 1 note (--data=no-hot --text=no-hot)". */
const char *gate_verdict(struct printer *printer, const struct gate *gate);
struct table budget_table(struct printer *printer, const struct gate *gate);

#endif
