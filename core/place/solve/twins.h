/* ICF may have kept a twin that nothing was seen to refer to, and folded the place's owner onto it. */
#ifndef SECMAP_PLACE_SOLVE_TWINS_H
#define SECMAP_PLACE_SOLVE_TWINS_H

#include "core/place/order/link_order.h"

/* Needs a current layout and order. Until `is_final`, a twin may yet be found elsewhere, so only one that is
 * sure to be the survivor makes a claim. */
void twins_challenge_owners(struct placer *placer, const struct layout *layout,
                            const struct link_order *order, bool is_final);

/* Sets saw_unfolded_tables. */
void twins_look_for_unfolded(struct placer *placer);

/* Equal for sections that have the same bytes in their objects. */
uint64_t section_likeness(const struct input_section *section);
/* Whether ICF could keep `twin` and fold `owner` onto it, given their order in the link. */
bool twin_would_survive(const struct link *link, uint32_t twin, uint32_t owner, enum precedence order);

#endif
