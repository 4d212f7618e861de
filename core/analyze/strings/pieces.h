/* Questions about one piece of a pool. */
#ifndef SECMAP_ANALYZE_STRINGS_PIECES_H
#define SECMAP_ANALYZE_STRINGS_PIECES_H

#include "core/model/link.h"

struct copy_range {
    const struct piece_copy *items;
    uint32_t count;
};

struct pooled_piece {
    uint32_t pool, piece;
};

/* An object that brings a piece. */
struct owner {
    uint32_t input;
    uint32_t section; /* of its first copy */
    uint32_t copies;
};

typedef VECTOR(struct pooled_piece) piece_list;
typedef VECTOR(struct owner) owner_list;

/* Whether the model says which objects bring its pieces. */
bool pool_has_owners(const struct pool *pool);

/* Empty unless pool_has_owners(). */
struct copy_range piece_copies(const struct link *link, struct pooled_piece which);
/* Replaces what the list holds. In the order of the inputs. */
void piece_owners(const struct link *link, struct pooled_piece which, owner_list *owners);

/* What it takes in the output: nothing if it is a tail. */
static inline uint64_t piece_stored_bytes(const struct piece *piece)
{
    return piece->fate == PIECE_STORED ? piece->size * larger_of(piece->times_stored, 1) : 0;
}

/* Whether `offset` of the piece means something. */
bool piece_is_located(const struct link *link, struct pooled_piece which);

/* A string without its terminator, a wide string in UTF-8, or a constant's bytes in hex. It is not escaped,
 * and may be borrowed from the link. */
const char *piece_text(struct arena *arena, const struct link *link, struct pooled_piece which);
/* Calls `visit` with the text of each piece of a pool, which lasts only for that call. */
typedef void piece_visitor(void *context, struct pooled_piece which, const char *text);
void pool_visit_texts(const struct link *link, uint32_t pool, piece_visitor *visit, void *context);

#endif
