/* The text of `secmap why`. */
#ifndef SECMAP_UI_TEXT_WHY_H
#define SECMAP_UI_TEXT_WHY_H

#include "core/analyze/why/explain.h"
#include "ui/text/printer.h"

/* Shows `limit` subjects, and as many rows of each list. A chain is always whole. */
void print_why(struct printer *printer, const struct link_graph *graph, const subject_list *subjects,
               uint32_t limit);

#endif
