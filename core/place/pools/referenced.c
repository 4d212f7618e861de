#include "core/place/pools/passes.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/place/pools/split.h"

enum {
    REFERENCES_IN_BATCH = 4096
};

struct following {
    const struct placer *placer;
    const builder_list *builders;
    keyed_list references;         /* by section and offset */
    struct located_piece *located; /* by reference */
};

/* Pieces of one pool that have their location, and are yet to be looked up. */
struct queue {
    struct text_key keys[PIECES_AT_ONCE];
    struct located_piece *located[PIECES_AT_ONCE];
    uint32_t count;
};

static void look_up(struct queue *queue, const builder_list *builders)
{
    uint32_t rows[PIECES_AT_ONCE];
    if (queue->count)
        text_table_find_all(&builders->items[queue->located[0]->builder].rows, queue->keys, queue->count,
                            rows);
    for (uint32_t i = 0; i < queue->count; i++)
        queue->located[i]->piece = rows[i];
    queue->count = 0;
}

/* One piece of one section is at one place, so its first reference will do. */
static void follow_batch(void *context, uint32_t batch, unsigned worker)
{
    (void)worker;
    const struct following *following = context;
    const struct placer *placer = following->placer;
    struct bytes piece = {0};
    struct queue queue = {0};
    for (uint32_t at = batch * REFERENCES_IN_BATCH;
         at < following->references.count && at / REFERENCES_IN_BATCH == batch; at++) {
        const uint32_t row = following->references.items[at].row;
        const struct piece_reference *reference = &placer->piece_references.items[row];
        const struct input_section *section = placer_section(placer, reference->section);
        const uint8_t *last = piece.data;
        piece = piece_around(section, reference->offset, piece);
        if (!piece.data || piece.data == last)
            continue;
        const uint64_t location =
            location_before(reference->location, reference->offset - (uint64_t)(piece.data - section->data));
        const uint8_t *stored = bytes_at(image_bytes_from(&placer->image, location), 0, piece.size);
        if (!stored || memcmp(stored, piece.data, (size_t)piece.size) != 0)
            continue;
        if (queue.count == PIECES_AT_ONCE || (queue.count && queue.located[0]->builder != section->pool))
            look_up(&queue, following->builders);
        following->located[row] =
            (struct located_piece){location, section->pool, NO_ROW, (uint32_t)piece.size, true};
        queue.located[queue.count] = &following->located[row];
        queue.keys[queue.count++] = text_key(0, piece.data, (size_t)piece.size);
    }
    look_up(&queue, following->builders);
}

located_list locate_referenced_pieces(const struct placer *placer, builder_list *builders)
{
    const uint32_t count = placer->piece_references.count;
    struct following following = {placer, builders,
                                  .located = memory_zeroed(count, sizeof(struct located_piece))};
    for (uint32_t row = 0; row < count; row++) {
        const struct piece_reference *reference = &placer->piece_references.items[row];
        const struct input_section *section = placer_section(placer, reference->section);
        if (section->pool != NO_ROW && section->output == location_output(reference->location))
            vector_push(&following.references,
                        (struct keyed_row){(uint64_t)reference->section << 32 | reference->offset, row});
    }
    sort_keyed_rows(following.references.items, following.references.count);
    parallel_for(placer->jobs, following.references.count / REFERENCES_IN_BATCH + 1, follow_batch,
                 &following);
    vector_free(&following.references);

    located_list distinct = {following.located, 0, count};
    for (const struct located_piece *located = following.located; located < following.located + count;
         located++) {
        if (!located->location || located->piece == NO_ROW)
            continue;
        struct pool_builder *builder = &builders->items[located->builder];
        struct piece *piece = &builder->pieces.items[located->piece];
        if (builder->marks[located->piece] && piece->offset == location_offset(located->location))
            continue;
        builder->is_referenced = true;
        builder->marks[located->piece] = MARK_REFERENCED;
        piece->offset = location_offset(located->location);
        piece->fate = PIECE_TAIL;
        distinct.items[distinct.count++] = *located;
    }
    sort_largest_first(located, &distinct, ~located->location);
    return distinct;
}
