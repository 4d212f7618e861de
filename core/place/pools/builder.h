/* A pool while it is worked out: its members, and a table of their distinct pieces. */
#ifndef SECMAP_PLACE_POOLS_BUILDER_H
#define SECMAP_PLACE_POOLS_BUILDER_H

#include "core/base/hash.h"
#include "core/model/link.h"

/* What relocations and sections say of a piece. */
enum piece_mark {
    MARK_REFERENCED = 1,
    MARK_IN_LIVE_SECTION = 2
};

struct pool_builder {
    struct pool pool;
    row_list members;
    VECTOR(struct piece) pieces;
    struct text_table rows;           /* of `pieces` */
    VECTOR(struct piece_copy) copies; /* in the order of the members */
    bool is_referenced;               /* a relocation shows where one of its pieces is */
    uint8_t *marks;                   /* by piece; null until the pieces are all in */
    /* Strings in the output that no given input has. One may end in a string that one has. */
    VECTOR(struct piece) foreign_strings;
};

typedef VECTOR(struct pool_builder) builder_list;

/* The row of the piece, which is added if it is new. Its bytes are borrowed. */
uint32_t builder_intern(struct pool_builder *builder, struct text_key piece);

/* The output has the piece at that offset, in its own right. */
void builder_store(struct pool_builder *builder, uint32_t row, uint64_t offset);

/* The builder with that key, which is made from `like` if there is none. */
struct pool_builder *builder_for(builder_list *builders, struct number_table *by_key, struct pool like);

/* Sums up the figures, moves the rows into the link, and frees the builder. */
void builder_publish(struct pool_builder *builder, struct link *link);

#endif
