/* Room that a linker script sets aside, as `. += 1K` does for a stack. No input fills it, so the
 * reconstruction leaves it unknown. */
#ifndef SECMAP_PLACE_RESERVED_H
#define SECMAP_PLACE_RESERVED_H

#include "core/model/link.h"

/* Gives the kind SPAN_RESERVED to such parts of the spans. */
void link_mark_reserved(struct link *link);

#endif
