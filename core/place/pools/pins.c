#include "core/place/pools/pins.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/place/pools/split.h"

enum {
    PIECE_REFERENCES_IN_BATCH = 4096
};

struct pinning {
    const struct placer *placer;
    const draft_list *drafts;
    keyed_list piece_references; /* by section and offset */
    row_list batch_starts;       /* and the end; no section lies in two batches */
    struct find *finds;          /* by piece reference */
};

static struct find pin_of(const struct placer *placer, const draft_list *drafts,
                          const struct piece_reference *piece_reference, struct bytes piece)
{
    const struct input_section *section = placer_section(placer, piece_reference->section);
    const struct draft *draft = &drafts->items[section->pool];
    const uint64_t location = location_before(
        piece_reference->location, piece_reference->offset - (uint64_t)(piece.data - section->data));
    const uint8_t *stored = bytes_at(image_bytes_from(&placer->image, location), 0, piece.size);
    const uint32_t row = stored && memcmp(stored, piece.data, (size_t)piece.size) == 0
                             ? draft_find(draft, piece, piece_hash(piece))
                             : NO_ROW;
    return row == NO_ROW ? (struct find){0}
                         : (struct find){location, section->pool, row, (uint32_t)piece.size, true};
}

/* One piece of one section is at one place, so its first piece reference will do. */
static void pin_batch(void *context, uint32_t batch, unsigned worker)
{
    (void)worker;
    const struct pinning *pinning = context;
    struct bytes last = {0};
    for (uint32_t at = pinning->batch_starts.items[batch]; at < pinning->batch_starts.items[batch + 1];
         at++) {
        const uint32_t row = pinning->piece_references.items[at].row;
        const struct piece_reference *piece_reference = &pinning->placer->piece_references.items[row];
        const struct bytes piece = piece_around(placer_section(pinning->placer, piece_reference->section),
                                                piece_reference->offset, last);
        if (piece.data && piece.data != last.data)
            pinning->finds[row] = pin_of(pinning->placer, pinning->drafts, piece_reference, piece);
        last = piece;
    }
}

static void cut_batches(struct pinning *pinning)
{
    const struct placer *placer = pinning->placer;
    keyed_list *piece_references = &pinning->piece_references;
    for (uint32_t row = 0; row < placer->piece_references.count; row++) {
        const struct piece_reference *piece_reference = &placer->piece_references.items[row];
        const struct input_section *section = placer_section(placer, piece_reference->section);
        if (section->pool != NO_ROW && section->output == location_output(piece_reference->location))
            vector_push(
                piece_references,
                (struct keyed_row){(uint64_t)piece_reference->section << 32 | piece_reference->offset, row});
    }
    sort_keyed_rows(piece_references->items, piece_references->count);
    for (uint32_t at = 0, due = 0; at < piece_references->count; at++) {
        if (at >= due &&
            (!at || piece_references->items[at - 1].key >> 32 != piece_references->items[at].key >> 32)) {
            vector_push(&pinning->batch_starts, at);
            due = at + PIECE_REFERENCES_IN_BATCH;
        }
    }
    vector_push(&pinning->batch_starts, piece_references->count);
}

find_list pin_pieces(const struct placer *placer, draft_list *drafts)
{
    const uint32_t count = placer->piece_references.count;
    struct pinning pinning = {placer, drafts, .finds = memory_zeroed(count, sizeof(struct find))};
    cut_batches(&pinning);
    parallel_for(placer->jobs, pinning.batch_starts.count - 1, pin_batch, &pinning);
    vector_free(&pinning.piece_references);
    vector_free(&pinning.batch_starts);
    find_list pins = {pinning.finds, 0, count};
    for (const struct find *find = pinning.finds; find < pinning.finds + count; find++) {
        if (!find->location)
            continue;
        struct draft *draft = &drafts->items[find->draft];
        struct piece *piece = &draft->pieces.items[find->piece];
        if (draft->marks[find->piece] && piece->offset == location_offset(find->location))
            continue;
        draft->is_pinned = true;
        draft->marks[find->piece] = MARK_SIGHTED;
        piece->offset = location_offset(find->location);
        piece->fate = PIECE_TAIL;
        pins.items[pins.count++] = *find;
    }
    sort_largest_first(pin, &pins, ~pin->location);
    return pins;
}
