/* Whether link order allows a section at a place, given the placed sections around it. */
#ifndef SECMAP_PLACE_ORDER_POSITION_H
#define SECMAP_PLACE_ORDER_POSITION_H

#include "core/place/order/link_order.h"

enum {
    WINDOW_REACH = 3
};

/* Nearest first. A side is empty where the neighbours are out of order themselves. */
struct window {
    const struct link_order *order;
    uint32_t before[WINDOW_REACH], after[WINDOW_REACH]; /* sections */
    unsigned before_count, after_count;
    bool parts_buckets;
    uint32_t input_before, input_after; /* in .eh_frame */
    const bool *starts_with_fde;        /* the placer's; null if the output has no .eh_frame */
    bool has_fde;
};

struct window window_around(const struct placer *placer, const struct layout *layout,
                            const struct link_order *order, const struct extent *extent);

bool address_allows(const struct window *window, uint32_t section);
/* The order of .eh_frame outlasts a rearranged layout. */
bool unwind_allows(const struct window *window, uint32_t section);

static inline bool window_allows(const struct window *window, uint32_t section)
{
    return unwind_allows(window, section) && address_allows(window, section);
}

static inline bool window_has_unwind(const struct window *window)
{
    return window->has_fde || window->input_before != NO_ROW || window->input_after != NO_ROW;
}

#endif
