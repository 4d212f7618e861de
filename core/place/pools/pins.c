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
    struct find *finds; /* by sighting */
};

static struct find pin_of(const struct placer *placer, const draft_list *drafts,
                          const struct sighting *sighting)
{
    const struct input_section *section = placer_section(placer, sighting->section);
    if (section->pool == NO_ROW || section->output != spot_output(sighting->spot))
        return (struct find){0};
    const struct draft *draft = &drafts->items[section->pool];
    const struct bytes piece =
        piece_around(section_bytes(section), draft->pool.entsize, draft->pool.is_strings, sighting->offset);
    if (!piece.data)
        return (struct find){0};
    const uint64_t spot =
        spot_before(sighting->spot, sighting->offset - (uint64_t)(piece.data - section->data));
    const uint8_t *stored = bytes_at(image_bytes_from(&placer->image, spot), 0, piece.size);
    const uint32_t row = stored && memcmp(stored, piece.data, (size_t)piece.size) == 0
                             ? draft_find(draft, piece, piece_hash(piece))
                             : NO_ROW;
    return row == NO_ROW ? (struct find){0}
                         : (struct find){spot, section->pool, row, (uint32_t)piece.size, true};
}

static void pin_batch(void *context, uint32_t batch, unsigned worker)
{
    (void)worker;
    const struct pinning *pinning = context;
    const uint64_t end =
        smaller_of((uint64_t)(batch + 1) * SIGHTINGS_IN_BATCH, pinning->placer->sightings.count);
    for (uint32_t at = batch * SIGHTINGS_IN_BATCH; at < end; at++)
        pinning->finds[at] = pin_of(pinning->placer, pinning->drafts, &pinning->placer->sightings.items[at]);
}

find_list pin_pieces(const struct placer *placer, draft_list *drafts)
{
    const uint32_t count = placer->sightings.count;
    struct pinning pinning = {placer, drafts, memory_zeroed(count, sizeof(struct find))};
    parallel_for(placer->jobs, (count + SIGHTINGS_IN_BATCH - 1) / SIGHTINGS_IN_BATCH, pin_batch, &pinning);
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
