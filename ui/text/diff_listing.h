/* The listing of one function or variable of a diff. */
#ifndef SECMAP_UI_TEXT_DIFF_LISTING_H
#define SECMAP_UI_TEXT_DIFF_LISTING_H

#include "core/analyze/listing/listing.h"
#include "ui/text/printer.h"

/* Its demangled symbol, or else its section. */
const char *listing_name(struct arena *arena, const struct listing *listing);
/* Such as "40 B to 52 B". */
const char *listing_sizes(struct printer *printer, const struct listing *listing);
/* Each line starts with its mark. */
void print_listed_lines(struct printer *printer, const struct listing *listing, uint32_t limit);
void print_listing(struct printer *printer, const struct listing *listing);

#endif
