#include "core/place/pools/draft.h"

#include "core/base/hash.h"
#include "core/base/memory.h"

uint32_t piece_hash(struct bytes piece)
{
    return (uint32_t)hash_bytes(piece.data, (size_t)piece.size);
}

uint32_t draft_find(const struct draft *draft, struct bytes piece, uint32_t hash)
{
    for (uint32_t at = hash; draft->capacity; at++) {
        const struct piece_slot slot = *draft_home_slot(draft, at);
        if (!slot.piece_plus_one)
            break;
        const struct piece *known = &draft->pieces.items[slot.piece_plus_one - 1];
        if (slot.hash == hash && known->size == piece.size &&
            memcmp(known->data, piece.data, known->size) == 0)
            return slot.piece_plus_one - 1;
    }
    return NO_ROW;
}

static void fill_slot(struct draft *draft, struct piece_slot slot)
{
    uint32_t at = slot.hash;
    while (draft_home_slot(draft, at)->piece_plus_one)
        at++;
    draft->slots[at & (draft->capacity - 1)] = slot;
}

static void grow(struct draft *draft)
{
    struct piece_slot *old = draft->slots;
    const uint32_t old_capacity = draft->capacity;
    if (old_capacity > UINT32_MAX / 4)
        memory_exhausted();
    draft->capacity = old_capacity ? old_capacity * 4 : 16;
    draft->slots = memory_zeroed(draft->capacity, sizeof *draft->slots);
    for (uint32_t at = 0; at < old_capacity; at++)
        if (old[at].piece_plus_one)
            fill_slot(draft, old[at]);
    free(old);
}

uint32_t draft_add(struct draft *draft, struct bytes piece, uint32_t hash)
{
    if (draft->pieces.count >= draft->capacity / 2)
        grow(draft);
    vector_push(&draft->pieces,
                (struct piece){.data = piece.data, .size = (uint32_t)piece.size, .fate = PIECE_DROPPED});
    fill_slot(draft, (struct piece_slot){hash, draft->pieces.count});
    return draft->pieces.count - 1;
}

void draft_store(struct draft *draft, uint32_t row, uint64_t offset)
{
    struct piece *piece = &draft->pieces.items[row];
    if (!piece->times_stored++)
        piece->offset = offset;
    piece->fate = PIECE_STORED;
}

struct draft *draft_for(draft_list *drafts, struct number_table *by_key, struct pool like)
{
    const uint64_t place = like.output == NO_ROW ? hash_string(like.name) : like.output;
    const uint64_t kind = (uint64_t)like.entsize << 2 | (unsigned)like.is_strings << 1 | like.allocated;
    uint32_t *row =
        number_table_slot(by_key, hash_combine(hash_combine(hash_combine(0, place), kind), like.alignment));
    if (*row == NO_ROW) {
        *row = drafts->count;
        vector_push(drafts, (struct draft){.pool = like});
    }
    return &drafts->items[*row];
}

static void sum_figures(struct draft *draft)
{
    struct pool_figures *figures = &draft->pool.figures;
    uint64_t stored_bytes = 0;
    vector_each (piece, &draft->pieces) {
        const uint64_t size = piece->size;
        const uint64_t kept = larger_of(piece->times_stored, 1);
        figures->input_pieces += piece->copies;
        figures->input_bytes += piece->copies * size;
        figures->unique_pieces++;
        figures->unique_bytes += size;
        if (piece->fate == PIECE_DROPPED) {
            figures->dropped_bytes += piece->copies * size;
            continue;
        }
        figures->duplicate_bytes += (piece->copies - kept) * size;
        figures->tail_bytes += piece->fate == PIECE_TAIL ? size : 0;
        draft->pool.repeated_bytes += (kept - 1) * size;
        stored_bytes += piece->times_stored * size;
    }
    figures->added_bytes = figures->output_bytes - stored_bytes;
}

/* A counting sort by piece, which keeps the order of the sections. */
static void publish_copies(struct draft *draft, struct link *link)
{
    if (!draft->copies.count)
        return;
    uint32_t *next = memory_zeroed((size_t)draft->pieces.count + 1, sizeof *next);
    vector_each (copy, &draft->copies)
        next[copy->piece + 1]++;
    for (uint32_t piece = 1; piece < draft->pieces.count; piece++)
        next[piece] += next[piece - 1];
    vector_reserve(&link->piece_copies, draft->copies.count);
    vector_each (copy, &draft->copies)
        link->piece_copies.items[link->piece_copies.count + next[copy->piece]++] =
            (struct piece_copy){draft->pool.first_piece + copy->piece, copy->section};
    link->piece_copies.count += draft->copies.count;
    free(next);
}

void draft_publish(struct draft *draft, struct link *link)
{
    if (draft->pool.basis != POOL_OUTPUT_ONLY)
        sum_figures(draft);
    draft->pool.first_piece = link->pieces.count;
    draft->pool.piece_count = draft->pieces.count;
    draft->pool.first_copy = link->piece_copies.count;
    draft->pool.copy_count = draft->copies.count;
    publish_copies(draft, link);
    vector_reserve(&link->pieces, draft->pieces.count);
    vector_each (piece, &draft->pieces)
        vector_push(&link->pieces, *piece);
    vector_each (member, &draft->members)
        link->sections.items[*member].pool = link->pools.count;
    vector_push(&link->pools, draft->pool);

    vector_free(&draft->members);
    vector_free(&draft->pieces);
    vector_free(&draft->copies);
    vector_free(&draft->strangers);
    free(draft->slots);
    free(draft->marks);
}
