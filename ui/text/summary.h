/* A link on one screen. */
#ifndef SECMAP_UI_TEXT_SUMMARY_H
#define SECMAP_UI_TEXT_SUMMARY_H

#include "core/analyze/gate/gate.h"
#include "core/analyze/summary.h"
#include "ui/text/table.h"

void print_summary(struct printer *printer, const struct link *link, const struct summary *summary,
                   const struct gate *gate);

/* Wording that Markdown shares. None of it is escaped. */

enum {
    SUMMARY_FACTS = 6,
    SUMMARY_FINDINGS = 3
};

struct fact {
    const char *label;
    const char *text; /* null if there is nothing to say */
};

/* "x86-64 PIE, 1.20 MiB, linked by lld 22.1.8". */
const char *describe_output(struct printer *printer, const struct output *output);
void summary_facts(struct fact facts[SUMMARY_FACTS], struct printer *printer, const struct link *link,
                   const struct summary *summary);
/* The largest sections beside the largest owners. */
struct table summary_ranks(struct printer *printer, const struct link *link, const struct summary *summary);

#endif
