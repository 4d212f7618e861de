/* The order in which the linker took its inputs, as the output shows it. The order on secmap's command line
 * says nothing: it may come from a glob, and archive members are taken as they are needed. */
#ifndef SECMAP_PLACE_ORDER_LINK_ORDER_H
#define SECMAP_PLACE_ORDER_LINK_ORDER_H

#include "core/place/solve/layout.h"

enum {
    MAX_SEQUENCES = 16
};

enum precedence {
    PRECEDES = -1,
    UNORDERED,
    FOLLOWS
};

struct input_rank {
    uint32_t position[MAX_SEQUENCES]; /* in each sequence, from 1; 0 if it has no section there */
    bool is_replayed;     /* a member that a replay of the extraction took, in an order that holds */
    uint32_t low, high;   /* bounds on its position in the sequence that has the most inputs */
    uint32_t lowest_need; /* see order_may_have_won() */
};

/* A zeroed order is empty. */
struct link_order {
    const struct link *link;
    struct input_rank *ranks;
    unsigned sequence_count, unwind_sequences; /* the unwind sequences come first */
    bool replay_is_whole;
    uint32_t proving_steps; /* from one placed section to the next, in an order that was known beforehand */
    bool *output_is_ordered;
    bool *output_mixes_buckets; /* as a script makes it, where a linker alone would keep them apart */
    /* By unwind entry: the inputs of the nearest placed functions on either side, in a sequence that holds.
     */
    uint32_t *input_before, *input_after;
};

/* The order must be empty. */
void link_order_read(struct link_order *order, const struct placer *placer, const struct layout *layout);
void link_order_free(struct link_order *order);

enum precedence order_of_inputs(const struct link_order *order, uint32_t a, uint32_t b);
/* From .eh_frame alone, which no rearranged layout disturbs. */
enum precedence order_by_unwind(const struct link_order *order, uint32_t a, uint32_t b);
enum precedence order_of_sections(const struct link_order *order, uint32_t a, uint32_t b);
/* The same in an output section that is in order, where it also depends on their buckets. */
enum precedence order_in_layout(const struct link_order *order, uint32_t a, uint32_t b);
/* Whether the input may be linked, and no replay that holds has passed it over. */
bool order_may_have_taken(const struct link_order *order, const struct placer *placer, uint32_t input);
/* Whether the definitions of an input may have been met before those of one that lies ahead of it. */
bool order_may_have_won(const struct link_order *order, uint32_t later, uint32_t earlier);
/* For link_order_read(), once the ranks are known. */
void order_bound_needs(struct link_order *order, const struct placer *placer);
/* Linkers sort some kinds of section ahead of others. Link order holds within one bucket. */
uint32_t order_bucket(const struct link *link, const struct input_section *section);

/* Whether link order allows a section at a place, given the placed sections around it. */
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
