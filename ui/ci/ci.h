/* The gate's result in the forms that CI services show by themselves. The sheet's scene holds the gate, and
 * its limit bounds the causes of a finding. */
#ifndef SECMAP_UI_CI_CI_H
#define SECMAP_UI_CI_CI_H

#include "ui/json/writer.h"
#include "ui/view/sheet.h"

/* SARIF 2.1.0. Paths below `root`, an absolute directory or null, are written relative to it. */
void sarif_gate(struct json *json, struct sheet *sheet, const char *root);
void junit_gate(struct stream *stream, struct sheet *sheet);

/* A finding as both tell it. Its text is escaped as for a terminal. */
struct reported_finding {
    const struct finding *finding;
    const char *name; /* no other has it, and it stays while sizes, addresses and causes change */
    const char *headline;
    const char *details; /* the headline, each cause and the hint, on a line each */
};

/* One for each finding of the gate, in the sheet's arena. */
const struct reported_finding *report_findings(struct sheet *sheet);

/* The linked file or, without one, the first input. */
static inline const char *checked_file(const struct link *link)
{
    return link->has_output ? link->output.path : link->inputs.count ? link->inputs.items[0].file : "secmap";
}

#endif
