/* Linkers differ in the order, padding and position of pieces, so nothing is predicted. The gaps between
 * placed sections are read front to back as *runs* of one pool's pieces. Relocations give many pieces their
 * locations; a run that holds none must show in another way that it is no chance likeness. */
#include "core/base/text.h"
#include "core/place/image/padding.h"
#include "core/place/pools/passes.h"
#include "core/place/pools/split.h"

enum {
    MIN_UNREFERENCED_RUN = 32,
    MAX_POOLS_TRIED = 32
};

struct reader {
    const struct placer *placer;
    builder_list *builders;
    stretch_list *stretches;
    located_list referenced; /* by location */
    uint32_t next_referenced;
    uint32_t first_builder, end_builder; /* those of the output section at hand */
    const struct output_section *output;
    const struct gap *gap;
    bool is_pure; /* the output section holds one pool and nothing else */
    located_list run;
};

static struct piece *piece_of(const struct reader *reader, struct located_piece located)
{
    return &reader->builders->items[located.builder].pieces.items[located.piece];
}

static bool is_zeros(const struct reader *reader, struct located_piece located)
{
    return located.piece != NO_ROW && is_all_zero(piece_of(reader, located)->data, located.size);
}

/* lld and gold keep a pool in one block, so if any of it is referenced, a run without a reference is
 * something else. */
static bool is_one_referenced_block(const struct reader *reader, uint32_t builder)
{
    return traits_of(reader->placer->link)->keeps_pools_whole &&
           reader->builders->items[builder].is_referenced;
}

static bool run_is_convincing(const struct reader *reader)
{
    const struct located_piece *first = reader->run.items;
    const struct located_piece *last = first + reader->run.count - 1;
    const uint64_t end = last->location + last->size;
    vector_each (located, &reader->run)
        if (located->is_referenced)
            return true;
    if (!reader->is_pure && is_one_referenced_block(reader, first->builder))
        return false;
    const bool starts_gap =
        is_padding(&reader->placer->image, reader->gap->start, first->location, reader->output->alignment);
    const stretch_list *earlier = reader->stretches;
    const bool follows_pool = earlier->count && first->location - earlier->items[earlier->count - 1].end <
                                                    reader->output->alignment;
    return reader->is_pure || starts_gap || follows_pool || end - first->location >= MIN_UNREFERENCED_RUN ||
           !reader->placer->follows_relocations;
}

static void record_run(struct reader *reader)
{
    const struct located_piece *first = reader->run.items;
    const struct located_piece *last = first + reader->run.count - 1;
    struct stretch stretch = {first->location, last->location + last->size, first->builder};
    if (reader->is_pure && is_fill(&reader->placer->image, stretch.end, reader->gap->end))
        stretch.end = reader->gap->end;
    struct pool *pool = &reader->builders->items[first->builder].pool;
    if (!pool->figures.output_bytes)
        pool->offset = location_offset(stretch.start);
    pool->end = location_offset(stretch.end);
    pool->figures.output_bytes += stretch.end - stretch.start;
    vector_push(reader->stretches, stretch);
}

static void forget(const struct reader *reader, struct located_piece located)
{
    if (located.piece != NO_ROW && !--piece_of(reader, located)->times_stored)
        piece_of(reader, located)->fate =
            reader->builders->items[located.builder].marks[located.piece] ? PIECE_TAIL : PIECE_DROPPED;
}

/* Unless it was collected, a constant of zeros is stored like any other. An empty string may be a tail. */
static bool stores_zeros(const struct reader *reader, uint32_t builder)
{
    return reader->is_pure ||
           (!reader->builders->items[builder].pool.is_strings && !reader->placer->link->saw_gc);
}

/* Otherwise zeros at the end of a run are as likely padding. */
static void close_run(struct reader *reader)
{
    located_list *run = &reader->run;
    while (run->count && !stores_zeros(reader, run->items[0].builder) &&
           !run->items[run->count - 1].is_referenced && is_zeros(reader, run->items[run->count - 1]))
        forget(reader, run->items[--run->count]);
    if (run->count && run_is_convincing(reader)) {
        record_run(reader);
    } else {
        vector_each (located, run)
            forget(reader, *located);
    }
    run->count = 0;
}

static void extend_run(struct reader *reader, struct located_piece located)
{
    if (reader->run.count) {
        const struct located_piece *last = &reader->run.items[reader->run.count - 1];
        if (last->builder != located.builder ||
            (!reader->is_pure &&
             located.location - (last->location + last->size) >= reader->output->alignment))
            close_run(reader);
    }
    if (located.piece != NO_ROW) {
        const uint64_t offset = location_offset(located.location);
        builder_store(&reader->builders->items[located.builder], located.piece, offset);
        /* Here the pieces lie close together, and the pages of the inputs will be let go. A referenced piece
         * was verified against the image, which dynamic relocations may have changed. */
        if (reader->placer->image.sections[location_output(located.location)].bytes.data ==
            reader->output->data)
            piece_of(reader, located)->data = reader->output->data + offset;
    }
    vector_push(&reader->run, located);
}

static struct bytes bytes_from(const struct reader *reader, uint64_t location)
{
    return bytes_slice(output_bytes(reader->output), location_offset(location), reader->gap->end - location);
}

static bool is_followed_by_piece(const struct reader *reader, const struct pool_builder *builder,
                                 uint64_t location)
{
    location = aligned_location(&reader->placer->image, location, builder->pool.alignment);
    const struct bytes next = location && location < reader->gap->end
                                  ? bytes_slice(bytes_from(reader, location), 0, builder->pool.entsize)
                                  : (struct bytes){0};
    return next.data && !is_all_zero(next.data, next.size) &&
           text_table_find(&builder->rows, 0, next.data, (size_t)next.size) != NO_ROW;
}

/* A piece is stored again only by a linker that does not merge, so that is tried last. */
static bool try_pool(const struct reader *reader, uint32_t index, uint64_t location, bool may_repeat,
                     struct located_piece *located)
{
    const struct pool_builder *builder = &reader->builders->items[index];
    const uint64_t address = reader->output->address + location_offset(location);
    struct bytes bytes = bytes_from(reader, location);
    if (address % (builder->pool.is_strings
                       ? builder->pool.entsize
                       : smaller_of(builder->pool.alignment, builder->pool.entsize & -builder->pool.entsize)))
        return false;
    bytes.size = first_piece_size(bytes, builder->pool.entsize, builder->pool.is_strings);
    const uint32_t row = text_table_find(&builder->rows, 0, bytes.data, (size_t)bytes.size);
    if (row == NO_ROW)
        return false;
    const struct piece *piece = &builder->pieces.items[row];
    const bool is_in_run = reader->run.count && reader->run.items[0].builder == index;
    const bool is_known = piece->times_stored || builder->marks[row];
    const bool is_zero = is_all_zero(bytes.data, bytes.size);
    const bool is_packed = builder->pool.alignment <= builder->pool.entsize;
    if (is_zero &&
        (address % builder->pool.alignment ||
         (is_known && !(is_packed && stores_zeros(reader, index) && (is_in_run || reader->is_pure)))))
        return false;
    if (is_zero && !is_in_run && !reader->is_pure &&
        !(stores_zeros(reader, index) && is_followed_by_piece(reader, builder, location + bytes.size)))
        return false;
    if (is_known &&
        !(may_repeat && piece->times_stored + (builder->marks[row] && !piece->times_stored) < piece->copies))
        return false;
    *located = (struct located_piece){location, index, row, (uint32_t)bytes.size, false};
    return true;
}

/* lld -O0 stores every copy, and so does GNU ld in a relocatable output. Elsewhere a piece that seems to be
 * repeated is an ordinary section with the same bytes. */
static bool may_hold_repeat(const struct reader *reader, uint64_t location)
{
    const struct link *link = reader->placer->link;
    const bool may_not_merge = !traits_of(link)->always_merges || link->output.kind == OUTPUT_RELOCATABLE;
    return reader->is_pure ||
           (may_not_merge && number_table_find(&reader->placer->place_at, location) == NO_ROW);
}

static bool match_some_pool(const struct reader *reader, uint64_t location,
                            const struct located_piece *next_referenced, struct located_piece *located)
{
    for (int may_repeat = 0; may_repeat < 2; may_repeat++) {
        if (may_repeat && !may_hold_repeat(reader, location))
            break;
        if (reader->run.count &&
            try_pool(reader, reader->run.items[0].builder, location, may_repeat, located))
            return true;
        if (next_referenced && try_pool(reader, next_referenced->builder, location, may_repeat, located))
            return true;
        for (uint32_t index = reader->first_builder;
             index < reader->end_builder && index - reader->first_builder < MAX_POOLS_TRIED; index++)
            if (try_pool(reader, index, location, may_repeat, located))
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
    struct pool_builder *builder = &reader->builders->items[reader->first_builder];
    if (!bytes.data || !bytes.data[0])
        return 1;
    bytes.size = smaller_of(first_piece_size(bytes, reader->is_pure ? builder->pool.entsize : 1,
                                             !reader->is_pure || builder->pool.is_strings),
                            UINT32_MAX);
    if (is_linkers_string(reader, bytes)) {
        extend_run(reader, (struct located_piece){location, reader->first_builder, NO_ROW,
                                                  (uint32_t)bytes.size, true});
        return bytes.size;
    }
    close_run(reader);
    if (reader->is_pure)
        vector_push(&builder->foreign_strings, (struct piece){.data = bytes.data,
                                                              .offset = location_offset(location),
                                                              .size = (uint32_t)bytes.size});
    return bytes.size;
}

/* A referenced piece inside a longer one is a tail. Any other overlap is a misreading. */
static bool overlaps_referenced(struct located_piece located, const struct located_piece *ahead)
{
    return ahead && ahead->location < located.location + located.size &&
           ahead->location + ahead->size != located.location + located.size;
}

/* Looks the next pieces up at once, only to have them in the cache. Returns the location after them. */
static uint64_t prefetch_pieces(const struct reader *reader, uint64_t location)
{
    const struct pool_builder *builder = &reader->builders->items[reader->first_builder];
    struct splitter splitter = {bytes_from(reader, location), builder->pool.entsize, builder->pool.is_strings,
                                0};
    struct text_key pieces[PIECES_AT_ONCE];
    uint32_t rows[PIECES_AT_ONCE];
    const uint32_t count = splitter_next_keys(&splitter, pieces);
    text_table_find_all(&builder->rows, pieces, count, rows);
    for (uint32_t i = 0; i < count; i++)
        if (rows[i] != NO_ROW)
            __builtin_prefetch(&builder->pieces.items[rows[i]]);
    return count ? location + splitter.at : reader->gap->end;
}

static void read_gap(struct reader *reader)
{
    const struct gap *gap = reader->gap;
    uint64_t prefetched = reader->is_pure ? gap->start : gap->end;
    for (uint64_t location = gap->start; location < gap->end;) {
        if (location >= prefetched)
            prefetched = prefetch_pieces(reader, location);
        while (reader->next_referenced < reader->referenced.count &&
               reader->referenced.items[reader->next_referenced].location < location)
            reader->next_referenced++;
        const struct located_piece *ahead = reader->next_referenced < reader->referenced.count
                                                ? &reader->referenced.items[reader->next_referenced]
                                                : NULL;
        if (ahead && (ahead->location >= gap->end || ahead->size > gap->end - ahead->location))
            ahead = NULL;
        struct located_piece located = ahead ? *ahead : (struct located_piece){0};
        const bool is_referenced = located.location == location && piece_of(reader, located)->times_stored <
                                                                       piece_of(reader, located)->copies;
        if (is_referenced ||
            (match_some_pool(reader, location, ahead, &located) && !overlaps_referenced(located, ahead))) {
            extend_run(reader, located);
            location += located.size;
        } else {
            const uint64_t next = location + pass_over(reader, location);
            location = ahead && ahead->location > location && !reader->is_pure
                           ? smaller_of(next, ahead->location)
                           : next;
        }
    }
    close_run(reader);
}

void locate_pieces(const struct placer *placer, const struct layout *layout, builder_list *builders,
                   stretch_list *stretches)
{
    struct reader reader = {.placer = placer, .builders = builders, .stretches = stretches};
    reader.referenced = locate_referenced_pieces(placer, builders);
    vector_each (gap, &layout->gaps) {
        const uint32_t output = location_output(gap->start);
        while (reader.first_builder < builders->count &&
               builders->items[reader.first_builder].pool.output < output)
            reader.first_builder++;
        reader.end_builder = (uint32_t)larger_of(reader.end_builder, reader.first_builder);
        while (reader.end_builder < builders->count &&
               builders->items[reader.end_builder].pool.output == output)
            reader.end_builder++;
        reader.output = &placer->link->output_sections.items[output];
        reader.gap = gap;
        reader.is_pure = reader.end_builder == reader.first_builder + 1 &&
                         gap->end - gap->start == reader.output->size && output_is_pure_pool(reader.output);
        if (reader.first_builder < reader.end_builder && reader.output->data)
            read_gap(&reader);
    }
    vector_free(&reader.referenced);
    vector_free(&reader.run);
}
