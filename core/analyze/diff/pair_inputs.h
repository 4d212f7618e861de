/* Finds each input's other self. Two builds seldom share a directory, so paths are matched from the end. */
#ifndef SECMAP_ANALYZE_DIFF_PAIR_INPUTS_H
#define SECMAP_ANALYZE_DIFF_PAIR_INPUTS_H

#include "core/analyze/diff/diff.h"

/* For each side, a new array of each input's row on the other side, or NO_ROW. */
void inputs_find_partners(const struct link *old, const struct link *new, uint32_t *partners[DIFF_SIDES]);

/* A new copy of the link's inputs, in which one that has a partner among `others` goes by that one's name,
 * and any other member by the path that its archive has there. `partners` may be null. */
struct input *inputs_named_after(const struct link *link, const uint32_t *partners,
                                 const struct input *others);

#endif
