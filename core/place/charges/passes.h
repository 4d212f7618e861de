/* The searches for charges. Each adds to the list in any order. */
#ifndef SECMAP_PLACE_CHARGES_PASSES_H
#define SECMAP_PLACE_CHARGES_PASSES_H

#include "core/place/charges/charges.h"
#include "core/place/image/image.h"

struct charging {
    const struct link *link;
    const holder_list *holders;
    struct image image;
    charge_list charges;
    unsigned jobs;
};

/* Joins it to the last charge if it continues that. */
void charge_add(charge_list *charges, uint64_t start, uint64_t size, uint64_t subject);

/* unwinding.c: .eh_frame, .eh_frame_hdr, .ARM.exidx and the exception tables. */
void charge_unwinding(struct charging *charging);
/* literals.c: strings, constants and jump tables that one symbol alone refers to. They come in order. */
void charge_literals(struct charging *charging);

/* literal_uses.c */

enum use_kind {
    USE_CERTAIN,
    USE_NUMBER_IN_CODE, /* it may only look like an address */
    USE_NUMBER_IN_DATA
};

/* A reference to constant bytes that have no symbol. Both are locations. */
struct literal_use {
    uint64_t target, from;
    enum use_kind certainty;
};

typedef VECTOR(struct literal_use) literal_use_list;

/* Sorted by target. Empty if the machine's code cannot be read, since then any use may have been missed. */
literal_use_list literal_uses_find(const struct charging *charging);

#endif
