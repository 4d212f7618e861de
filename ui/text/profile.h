/* The text of `secmap profile`. */
#ifndef SECMAP_UI_TEXT_PROFILE_H
#define SECMAP_UI_TEXT_PROFILE_H

#include "core/analyze/profile/audit.h"
#include "ui/text/printer.h"

/* No list has more than `limit` rows. */
void print_profile(struct printer *printer, const struct profile_audit *audit, uint32_t limit);

#endif
