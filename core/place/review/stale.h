/* Objects that were rebuilt since the link. Their symbols are in the output, and their bytes are not, or
 * their relocations lead to other symbols. */
#ifndef SECMAP_PLACE_REVIEW_STALE_H
#define SECMAP_PLACE_REVIEW_STALE_H

#include "core/place/solve/layout.h"

/* Takes back the sections that refer to one thing in their object and to another in the output. */
void stale_doubt_retargeted(struct placer *placer, const struct layout *layout);
bool section_is_stale(const struct placer *placer, uint32_t row);

/* Whether a linker could put one name for the other, as it does __wrap_f, f@@V2 or __morestack_non_split. */
bool names_are_akin(const char *a, const char *b);

#endif
