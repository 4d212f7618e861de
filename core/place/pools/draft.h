/* A pool while it is worked out: its members, and a table of their distinct pieces. */
#ifndef SECMAP_PLACE_POOLS_DRAFT_H
#define SECMAP_PLACE_POOLS_DRAFT_H

#include "core/model/link.h"

struct piece_slot {
    uint32_t hash;
    uint32_t piece_plus_one;
};

/* What relocations and sections say of a piece. */
enum piece_mark {
    MARK_SIGHTED = 1,
    MARK_IN_LIVE_SECTION = 2
};

struct draft {
    struct pool pool;
    row_list members;
    VECTOR(struct piece) pieces;
    VECTOR(struct piece_copy) copies; /* in the order of the members */
    struct piece_slot *slots;
    uint32_t capacity;
    bool is_pinned; /* a relocation shows where one of its pieces is */
    uint8_t *marks; /* by piece; null until the pieces are all in */
    /* Strings in the output that no given input has. One may end in a string that one has. */
    VECTOR(struct piece) strangers;
};

typedef VECTOR(struct draft) draft_list;

static inline const struct piece_slot *draft_home_slot(const struct draft *draft, uint32_t hash)
{
    return &draft->slots[hash & (draft->capacity - 1)];
}

uint32_t piece_hash(struct bytes piece);
/* NO_ROW if the pool has no such piece. */
uint32_t draft_find(const struct draft *draft, struct bytes piece, uint32_t hash);
/* The piece must be new. Its bytes are borrowed. */
uint32_t draft_add(struct draft *draft, struct bytes piece, uint32_t hash);

/* The output has the piece at that offset, in its own right. */
void draft_store(struct draft *draft, uint32_t row, uint64_t offset);

/* The draft with that key, which is made from `like` if there is none. */
struct number_table;
struct draft *draft_for(draft_list *drafts, struct number_table *by_key, struct pool like);

/* Sums up the figures, moves the rows into the link, and frees the draft. */
void draft_publish(struct draft *draft, struct link *link);

#endif
