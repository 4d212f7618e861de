#include "core/place/pools/builder.h"

#include "core/base/memory.h"

uint32_t builder_intern(struct pool_builder *builder, struct text_key piece)
{
    const uint32_t row = slot_keep_first(text_table_key_slot(&builder->rows, piece), builder->pieces.count);
    if (row == builder->pieces.count)
        vector_push(&builder->pieces,
                    (struct piece){.data = piece.text, .size = piece.size, .fate = PIECE_DROPPED});
    return row;
}

void builder_store(struct pool_builder *builder, uint32_t row, uint64_t offset)
{
    struct piece *piece = &builder->pieces.items[row];
    if (!piece->times_stored++)
        piece->offset = offset;
    piece->fate = PIECE_STORED;
}

struct pool_builder *builder_for(builder_list *builders, struct number_table *by_key, struct pool like)
{
    const uint64_t place = like.output == NO_ROW ? hash_string(like.name) : like.output;
    const uint64_t kind = (uint64_t)like.entsize << 2 | (unsigned)like.is_strings << 1 | like.allocated;
    const uint32_t row = slot_keep_first(
        number_table_slot(by_key, hash_combine(hash_combine(hash_combine(0, place), kind), like.alignment)),
        builders->count);
    if (row == builders->count)
        vector_push(builders, (struct pool_builder){.pool = like});
    return &builders->items[row];
}

static void sum_figures(struct pool_builder *builder)
{
    struct pool_figures *figures = &builder->pool.figures;
    uint64_t stored_bytes = 0;
    vector_each (piece, &builder->pieces) {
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
        builder->pool.repeated_bytes += (kept - 1) * size;
        stored_bytes += piece->times_stored * size;
    }
    figures->added_bytes = figures->output_bytes - stored_bytes;
}

/* A counting sort by piece, which keeps the order of the sections. */
static void publish_copies(struct pool_builder *builder, struct link *link)
{
    if (!builder->copies.count)
        return;
    uint32_t *next = memory_zeroed((size_t)builder->pieces.count + 1, sizeof *next);
    vector_each (copy, &builder->copies)
        next[copy->piece + 1]++;
    for (uint32_t piece = 1; piece < builder->pieces.count; piece++)
        next[piece] += next[piece - 1];
    vector_reserve(&link->piece_copies, builder->copies.count);
    vector_each (copy, &builder->copies)
        link->piece_copies.items[link->piece_copies.count + next[copy->piece]++] =
            (struct piece_copy){builder->pool.first_piece + copy->piece, copy->section};
    link->piece_copies.count += builder->copies.count;
    free(next);
}

void builder_publish(struct pool_builder *builder, struct link *link)
{
    if (builder->pool.basis != POOL_OUTPUT_ONLY)
        sum_figures(builder);
    builder->pool.first_piece = link->pieces.count;
    builder->pool.piece_count = builder->pieces.count;
    builder->pool.first_copy = link->piece_copies.count;
    builder->pool.copy_count = builder->copies.count;
    publish_copies(builder, link);
    vector_reserve(&link->pieces, builder->pieces.count);
    vector_each (piece, &builder->pieces)
        vector_push(&link->pieces, *piece);
    vector_each (member, &builder->members)
        link->sections.items[*member].pool = link->pools.count;
    vector_push(&link->pools, builder->pool);

    vector_free(&builder->members);
    vector_free(&builder->pieces);
    vector_free(&builder->copies);
    vector_free(&builder->foreign_strings);
    text_table_free(&builder->rows);
    free(builder->marks);
}
