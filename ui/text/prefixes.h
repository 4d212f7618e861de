/* The table of families by prefixes. */
#ifndef SECMAP_UI_TEXT_PREFIXES_H
#define SECMAP_UI_TEXT_PREFIXES_H

#include "core/analyze/prefixes.h"
#include "ui/text/printer.h"

void print_prefixes(struct printer *printer, const struct link *link, const struct prefixes *prefixes,
                    bool all_destinations);

#endif
