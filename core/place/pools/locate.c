/* Linkers differ in the order, padding and position of pieces, so nothing is predicted. The gaps between
 * placed sections are read front to back as *runs* of one pool's pieces. Relocations pin many pieces to their
 * locations; a run that holds none must show in another way that it is no chance likeness. */
#include "core/place/pools/locate.h"

#include "core/base/text.h"
#include "core/place/image/padding.h"
#include "core/place/pools/pins.h"
#include "core/place/pools/split.h"

enum {
    MIN_UNPINNED_RUN = 32,
    MAX_POOLS_TRIED = 32
};

struct reader {
    const struct placer *placer;
    draft_list *drafts;
    stretch_list *stretches;
    find_list pins; /* by location */
    uint32_t next_pin;
    uint32_t first_draft, end_draft; /* those of the output section at hand */
    const struct output_section *output;
    const struct gap *gap;
    bool is_pure; /* the output section holds one pool and nothing else */
    find_list run;
};

static struct piece *piece_of(const struct reader *reader, struct find find)
{
    return &reader->drafts->items[find.draft].pieces.items[find.piece];
}

static bool is_zeros(const struct reader *reader, struct find find)
{
    return find.piece != NO_ROW && is_all_zero(piece_of(reader, find)->data, find.size);
}

/* lld and gold keep a pool in one block, so if any of it is pinned, a run without a pin is something else. */
static bool is_one_pinned_block(const struct reader *reader, uint32_t draft)
{
    const enum linker linker = reader->placer->link->output.linker;
    return (linker == LINKER_LLD || linker == LINKER_GOLD) && reader->drafts->items[draft].is_pinned;
}

static bool run_is_convincing(const struct reader *reader)
{
    const struct find *first = reader->run.items;
    const struct find *last = first + reader->run.count - 1;
    const uint64_t end = last->location + last->size;
    vector_each (find, &reader->run)
        if (find->is_pinned)
            return true;
    if (!reader->is_pure && is_one_pinned_block(reader, first->draft))
        return false;
    const bool starts_gap =
        is_padding(&reader->placer->image, reader->gap->start, first->location, reader->output->alignment);
    const stretch_list *earlier = reader->stretches;
    const bool follows_pool = earlier->count && first->location - earlier->items[earlier->count - 1].end <
                                                    reader->output->alignment;
    return reader->is_pure || starts_gap || follows_pool || end - first->location >= MIN_UNPINNED_RUN ||
           !reader->placer->follows_relocations;
}

static void record_run(struct reader *reader)
{
    const struct find *first = reader->run.items;
    const struct find *last = first + reader->run.count - 1;
    struct stretch stretch = {first->location, last->location + last->size, first->draft};
    if (reader->is_pure && is_fill(&reader->placer->image, stretch.end, reader->gap->end))
        stretch.end = reader->gap->end;
    struct pool *pool = &reader->drafts->items[first->draft].pool;
    if (!pool->figures.output_bytes)
        pool->offset = location_offset(stretch.start);
    pool->end = location_offset(stretch.end);
    pool->figures.output_bytes += stretch.end - stretch.start;
    vector_push(reader->stretches, stretch);
}

static void forget(const struct reader *reader, struct find find)
{
    if (find.piece != NO_ROW && !--piece_of(reader, find)->times_stored)
        piece_of(reader, find)->fate =
            reader->drafts->items[find.draft].marks[find.piece] ? PIECE_TAIL : PIECE_DROPPED;
}

/* Unless it was collected, a constant of zeros is stored like any other. An empty string may be a tail. */
static bool stores_zeros(const struct reader *reader, uint32_t draft)
{
    return reader->is_pure ||
           (!reader->drafts->items[draft].pool.is_strings && !reader->placer->link->saw_gc);
}

/* Otherwise zeros at the end of a run are as likely padding. */
static void close_run(struct reader *reader)
{
    find_list *run = &reader->run;
    while (run->count && !stores_zeros(reader, run->items[0].draft) &&
           !run->items[run->count - 1].is_pinned && is_zeros(reader, run->items[run->count - 1]))
        forget(reader, run->items[--run->count]);
    if (run->count && run_is_convincing(reader)) {
        record_run(reader);
    } else {
        vector_each (find, run)
            forget(reader, *find);
    }
    run->count = 0;
}

static void extend_run(struct reader *reader, struct find find)
{
    if (reader->run.count) {
        const struct find *last = &reader->run.items[reader->run.count - 1];
        if (last->draft != find.draft ||
            (!reader->is_pure && find.location - (last->location + last->size) >= reader->output->alignment))
            close_run(reader);
    }
    if (find.piece != NO_ROW)
        draft_store(&reader->drafts->items[find.draft], find.piece, location_offset(find.location));
    vector_push(&reader->run, find);
}

static struct bytes bytes_from(const struct reader *reader, uint64_t location)
{
    return bytes_slice(output_bytes(reader->output), location_offset(location), reader->gap->end - location);
}

static bool is_followed_by_piece(const struct reader *reader, const struct draft *draft, uint64_t location)
{
    location = aligned_location(&reader->placer->image, location, draft->pool.alignment);
    const struct bytes next = location && location < reader->gap->end
                                  ? bytes_slice(bytes_from(reader, location), 0, draft->pool.entsize)
                                  : (struct bytes){0};
    return next.data && !is_all_zero(next.data, next.size) &&
           draft_find(draft, next, piece_hash(next)) != NO_ROW;
}

/* A piece is stored again only by a linker that does not merge, so that is tried last. */
static bool try_pool(const struct reader *reader, uint32_t index, uint64_t location, bool may_repeat,
                     struct find *find)
{
    const struct draft *draft = &reader->drafts->items[index];
    const uint64_t address = reader->output->address + location_offset(location);
    struct bytes bytes = bytes_from(reader, location);
    if (address % (draft->pool.is_strings
                       ? draft->pool.entsize
                       : smaller_of(draft->pool.alignment, draft->pool.entsize & -draft->pool.entsize)))
        return false;
    bytes.size = first_piece_size(bytes, draft->pool.entsize, draft->pool.is_strings);
    const uint32_t row = draft_find(draft, bytes, piece_hash(bytes));
    if (row == NO_ROW)
        return false;
    const struct piece *piece = &draft->pieces.items[row];
    const bool is_in_run = reader->run.count && reader->run.items[0].draft == index;
    const bool is_known = piece->times_stored || draft->marks[row];
    const bool is_zero = is_all_zero(bytes.data, bytes.size);
    const bool is_packed = draft->pool.alignment <= draft->pool.entsize;
    if (is_zero &&
        (address % draft->pool.alignment ||
         (is_known && !(is_packed && stores_zeros(reader, index) && (is_in_run || reader->is_pure)))))
        return false;
    if (is_zero && !is_in_run && !reader->is_pure &&
        !(stores_zeros(reader, index) && is_followed_by_piece(reader, draft, location + bytes.size)))
        return false;
    if (is_known &&
        !(may_repeat && piece->times_stored + (draft->marks[row] && !piece->times_stored) < piece->copies))
        return false;
    *find = (struct find){location, index, row, (uint32_t)bytes.size, false};
    return true;
}

/* lld -O0 stores every copy, and so does GNU ld in a relocatable output. Elsewhere a piece that seems to be
 * repeated is an ordinary section with the same bytes. */
static bool may_hold_repeat(const struct reader *reader, uint64_t location)
{
    const struct output *file = &reader->placer->link->output;
    const bool may_not_merge =
        file->linker == LINKER_LLD || file->linker == LINKER_UNKNOWN || file->kind == OUTPUT_RELOCATABLE;
    return reader->is_pure ||
           (may_not_merge && number_table_find(&reader->placer->place_at, location) == NO_ROW);
}

static bool find_unpinned(const struct reader *reader, uint64_t location, const struct find *next_pin,
                          struct find *find)
{
    for (int may_repeat = 0; may_repeat < 2; may_repeat++) {
        if (may_repeat && !may_hold_repeat(reader, location))
            break;
        if (reader->run.count && try_pool(reader, reader->run.items[0].draft, location, may_repeat, find))
            return true;
        if (next_pin && try_pool(reader, next_pin->draft, location, may_repeat, find))
            return true;
        for (uint32_t index = reader->first_draft;
             index < reader->end_draft && index - reader->first_draft < MAX_POOLS_TRIED; index++)
            if (try_pool(reader, index, location, may_repeat, find))
                return true;
    }
    return false;
}

static bool is_linkers_string(const struct reader *reader, struct bytes string)
{
    const char *text = bytes_string(string, 0);
    return text && text_equals(reader->output->name, ".comment") &&
           (text_starts_with(text, "Linker: ") || text_starts_with(text, "mold "));
}

/* Returns how many bytes to pass over. */
static uint64_t pass_over(struct reader *reader, uint64_t location)
{
    struct bytes bytes = bytes_from(reader, location);
    struct draft *draft = &reader->drafts->items[reader->first_draft];
    if (!bytes.data || !bytes.data[0])
        return 1;
    bytes.size = smaller_of(first_piece_size(bytes, reader->is_pure ? draft->pool.entsize : 1,
                                             !reader->is_pure || draft->pool.is_strings),
                            UINT32_MAX);
    if (is_linkers_string(reader, bytes)) {
        extend_run(reader, (struct find){location, reader->first_draft, NO_ROW, (uint32_t)bytes.size, true});
        return bytes.size;
    }
    close_run(reader);
    if (reader->is_pure)
        vector_push(&draft->strangers, (struct piece){.data = bytes.data,
                                                      .offset = location_offset(location),
                                                      .size = (uint32_t)bytes.size});
    return bytes.size;
}

/* A pinned piece inside a longer one is a tail. Any other overlap is a misreading. */
static bool overlaps_pin(struct find find, const struct find *pin)
{
    return pin && pin->location < find.location + find.size &&
           pin->location + pin->size != find.location + find.size;
}

static void read_gap(struct reader *reader)
{
    const struct gap *gap = reader->gap;
    for (uint64_t location = gap->start; location < gap->end;) {
        while (reader->next_pin < reader->pins.count &&
               reader->pins.items[reader->next_pin].location < location)
            reader->next_pin++;
        const struct find *pin =
            reader->next_pin < reader->pins.count ? &reader->pins.items[reader->next_pin] : NULL;
        if (pin && (pin->location >= gap->end || pin->size > gap->end - pin->location))
            pin = NULL;
        struct find find = pin ? *pin : (struct find){0};
        const bool is_pinned = find.location == location &&
                               piece_of(reader, find)->times_stored < piece_of(reader, find)->copies;
        if (is_pinned || (find_unpinned(reader, location, pin, &find) && !overlaps_pin(find, pin))) {
            extend_run(reader, find);
            location += find.size;
        } else {
            const uint64_t next = location + pass_over(reader, location);
            location =
                pin && pin->location > location && !reader->is_pure ? smaller_of(next, pin->location) : next;
        }
    }
    close_run(reader);
}

void locate_pieces(const struct placer *placer, const struct layout *layout, draft_list *drafts,
                   stretch_list *stretches)
{
    struct reader reader = {.placer = placer, .drafts = drafts, .stretches = stretches};
    reader.pins = pin_pieces(placer, drafts);
    vector_each (gap, &layout->gaps) {
        const uint32_t output = location_output(gap->start);
        while (reader.first_draft < drafts->count && drafts->items[reader.first_draft].pool.output < output)
            reader.first_draft++;
        reader.end_draft = (uint32_t)larger_of(reader.end_draft, reader.first_draft);
        while (reader.end_draft < drafts->count && drafts->items[reader.end_draft].pool.output == output)
            reader.end_draft++;
        reader.output = &placer->link->output_sections.items[output];
        reader.gap = gap;
        reader.is_pure = reader.end_draft == reader.first_draft + 1 &&
                         gap->end - gap->start == reader.output->size && output_is_pure_pool(reader.output);
        if (reader.first_draft < reader.end_draft && reader.output->data)
            read_gap(&reader);
    }
    vector_free(&reader.pins);
    vector_free(&reader.run);
}
