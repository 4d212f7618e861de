/* Link order, as far as the undisputed placements prove it. A few sections in order prove little: a script
 * may put each prefix apart or sort by name, and lld and mold can shuffle. */
#ifndef SECMAP_PLACE_ORDER_PROVEN_ORDER_H
#define SECMAP_PLACE_ORDER_PROVEN_ORDER_H

#include "core/place/order/link_order.h"

struct proven_order {
    const struct placer *placer;
    struct layout *layout;
    bool *is_disputed; /* by extent; the caller sets these before it asks anything */

    bool is_read;
    struct link_order order;
    bool is_unshuffled;
    bool *is_fixed; /* by extent */
    bool is_unsorted[FAMILIES];
    bool is_mixed[FAMILIES][PREFIXES]; /* with the plain sections of that family */
};

void proven_order_init(struct proven_order *proven, const struct placer *placer, struct layout *layout);
void proven_order_free(struct proven_order *proven);

/* Of two sections: the order in which the linker met them, and the one that they must have in that output. */
enum precedence proven_order_in_link(struct proven_order *proven, uint32_t a, uint32_t b);
enum precedence proven_order_in_output(struct proven_order *proven, uint32_t a, uint32_t b, uint32_t output);
/* Whether the section cannot be in the extent's place. */
bool proven_order_excludes(struct proven_order *proven, uint32_t section, uint32_t extent);

/* Whether it is one of a run of sections that must all be there, in that order, and that leave no room. */
bool proven_order_fixes(struct proven_order *proven, uint32_t extent);

#endif
