/* The summary, for a pull request's comment. */
#ifndef SECMAP_UI_MARKDOWN_SUMMARY_H
#define SECMAP_UI_MARKDOWN_SUMMARY_H

#include "core/analyze/gate/gate.h"
#include "core/analyze/summary.h"
#include "ui/text/printer.h"

void markdown_summary(struct printer *printer, const struct link *link, const struct summary *summary,
                      const struct gate *gate);

#endif
