/* The text of `secmap strings`. */
#ifndef SECMAP_UI_TEXT_STRINGS_H
#define SECMAP_UI_TEXT_STRINGS_H

#include "core/analyze/strings/study.h"
#include "ui/text/printer.h"

/* No list has more than `limit` rows. */
void print_pool_study(struct printer *printer, const struct pool_study *study, uint32_t limit);

/* Text in double quotes, with its middle left out if it is very long. */
const char *quoted_text(struct printer *printer, const char *text);
/* "0x402010", or ".debug_str+0x10" where the section has no address. */
const char *place_text(struct printer *printer, const struct link *link, uint32_t output, uint64_t offset);
/* A string in quotes, or a constant as "bytes 0000803f". */
const char *piece_label(struct printer *printer, const struct link *link, struct pooled_piece which);
const char *owner_text(struct printer *printer, const struct link *link, const struct owner *owner);
/* Says how many rows a limit hid, if any. */
void print_rest(struct printer *printer, size_t indent, uint32_t count, uint32_t limit);

#endif
