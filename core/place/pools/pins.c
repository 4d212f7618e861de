#include "core/place/pools/pins.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/place/pools/split.h"

enum {
    SIGHTINGS_IN_BATCH = 4096
};

struct pinning {
    const struct placer *placer;
    const draft_list *drafts;
    keyed_list sightings;  /* by section and offset */
    row_list batch_starts; /* and the end; no section lies in two batches */
    struct find *finds;    /* by sighting */
};

static struct find pin_of(const struct placer *placer, const draft_list *drafts,
                          const struct sighting *sighting, struct bytes piece)
{
    const struct input_section *section = placer_section(placer, sighting->section);
    const struct draft *draft = &drafts->items[section->pool];
    const uint64_t spot =
        spot_before(sighting->spot, sighting->offset - (uint64_t)(piece.data - section->data));
    const uint8_t *stored = bytes_at(image_bytes_from(&placer->image, spot), 0, piece.size);
    const uint32_t row = stored && memcmp(stored, piece.data, (size_t)piece.size) == 0
                             ? draft_find(draft, piece, piece_hash(piece))
                             : NO_ROW;
    return row == NO_ROW ? (struct find){0}
                         : (struct find){spot, section->pool, row, (uint32_t)piece.size, true};
}

/* One piece of one section is at one place, so its first sighting will do. */
static void pin_batch(void *context, uint32_t batch, unsigned worker)
{
    (void)worker;
    const struct pinning *pinning = context;
    struct bytes last = {0};
    for (uint32_t at = pinning->batch_starts.items[batch]; at < pinning->batch_starts.items[batch + 1];
         at++) {
        const uint32_t row = pinning->sightings.items[at].row;
        const struct sighting *sighting = &pinning->placer->sightings.items[row];
        const struct bytes piece =
            piece_around(placer_section(pinning->placer, sighting->section), sighting->offset, last);
        if (piece.data && piece.data != last.data)
            pinning->finds[row] = pin_of(pinning->placer, pinning->drafts, sighting, piece);
        last = piece;
    }
}

static void cut_batches(struct pinning *pinning)
{
    const struct placer *placer = pinning->placer;
    keyed_list *sightings = &pinning->sightings;
    for (uint32_t row = 0; row < placer->sightings.count; row++) {
        const struct sighting *sighting = &placer->sightings.items[row];
        const struct input_section *section = placer_section(placer, sighting->section);
        if (section->pool != NO_ROW && section->output == spot_output(sighting->spot))
            vector_push(sightings,
                        (struct keyed_row){(uint64_t)sighting->section << 32 | sighting->offset, row});
    }
    sort_keyed_rows(sightings->items, sightings->count);
    for (uint32_t at = 0, due = 0; at < sightings->count; at++) {
        if (at >= due && (!at || sightings->items[at - 1].key >> 32 != sightings->items[at].key >> 32)) {
            vector_push(&pinning->batch_starts, at);
            due = at + SIGHTINGS_IN_BATCH;
        }
    }
    vector_push(&pinning->batch_starts, sightings->count);
}

find_list pin_pieces(const struct placer *placer, draft_list *drafts)
{
    const uint32_t count = placer->sightings.count;
    struct pinning pinning = {placer, drafts, .finds = memory_zeroed(count, sizeof(struct find))};
    cut_batches(&pinning);
    parallel_for(placer->jobs, pinning.batch_starts.count - 1, pin_batch, &pinning);
    vector_free(&pinning.sightings);
    vector_free(&pinning.batch_starts);
    find_list pins = {pinning.finds, 0, count};
    for (const struct find *find = pinning.finds; find < pinning.finds + count; find++) {
        if (!find->spot)
            continue;
        struct draft *draft = &drafts->items[find->draft];
        struct piece *piece = &draft->pieces.items[find->piece];
        if (draft->marks[find->piece] && piece->offset == spot_offset(find->spot))
            continue;
        draft->is_pinned = true;
        draft->marks[find->piece] = MARK_SIGHTED;
        piece->offset = spot_offset(find->spot);
        piece->fate = PIECE_TAIL;
        pins.items[pins.count++] = *find;
    }
    sort_largest_first(pin, &pins, ~pin->spot);
    return pins;
}
