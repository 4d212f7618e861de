/* Says which inputs were used, and what became of the sections that were not placed. */
#ifndef SECMAP_PLACE_FATES_H
#define SECMAP_PLACE_FATES_H

#include "core/place/layout.h"

/* Sets saw_gc if a linked input has lost a section that was no COMDAT copy. */
void fates_detect_gc(struct placer *placer);

/* Needs the final gaps and pools. */
void fates_assign(struct placer *placer, const struct layout *layout);

void fates_without_output(struct link *link);

#endif
