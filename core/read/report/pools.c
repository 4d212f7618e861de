/* The pools, and the pieces of those that a report lists. */
#include "core/model/origin.h"
#include "core/read/report/reader.h"

static uint64_t figure_at(struct reader *reader, const char *key)
{
    return has_key(reader, key) ? size_at(reader, key) : 0;
}

static struct pool_figures figures_at_hand(struct reader *reader)
{
    struct pool_figures figures = {.input_pieces = figure_at(reader, "input_pieces")};
    figures.input_bytes = figure_at(reader, "input_bytes");
    figures.unique_pieces = figure_at(reader, "unique_pieces");
    figures.unique_bytes = figure_at(reader, "unique_bytes");
    figures.dropped_bytes = figure_at(reader, "dropped_bytes");
    figures.duplicate_bytes = figure_at(reader, "duplicate_bytes");
    figures.tail_bytes = figure_at(reader, "tail_bytes");
    figures.added_bytes = figure_at(reader, "added_bytes");
    figures.output_bytes = figure_at(reader, "output_bytes");
    return figures;
}

void read_pool(struct reader *reader)
{
    struct link *link = reader->link;
    struct pool pool = {.name = name_at(reader, "name")};
    pool.output = index_at(reader, "output", link->output_sections.count);
    pool.entsize = small_number_at(reader, "entsize");
    pool.alignment = alignment_at(reader);
    pool.offset = figure_at(reader, "offset");
    pool.end = figure_at(reader, "end");
    pool.is_strings = flag_at(reader, "strings");
    pool.allocated = flag_at(reader, "allocated");
    pool.basis = word_at(reader, "basis", pool_basis_words, POOL_BASES);
    pool.figures = figures_at_hand(reader);
    pool.repeated_bytes = figure_at(reader, "repeated_bytes");
    pool.possible_tail_bytes = figure_at(reader, "possible_tail_bytes");
    pool.piece_count = small_number_at(reader, "pieces");
    pool.first_piece = claim_rows(reader, &reader->piece_count, pool.piece_count);
    vector_push(&link->pools, pool);
}

static void read_copies(struct reader *reader, struct pool *pool)
{
    struct link *link = reader->link;
    const json_t *sections = json_object_get(reader->row, "sections");
    insist(reader, !sections || json_is_array(sections), "`sections` is not a list");
    if (!pool->copy_count)
        pool->first_copy = link->piece_copies.count;
    for (size_t i = 0; i < json_array_size(sections); i++) {
        const uint32_t row = section_of_value(reader, "sections", json_array_get(sections, i));
        vector_push(&link->piece_copies, (struct piece_copy){reader->position, row});
        pool->copy_count++;
    }
}

static struct bytes piece_bytes(struct reader *reader)
{
    if (has_key(reader, "hex"))
        return hex_at(reader, "hex");
    const char *text = name_at(reader, "text");
    return (struct bytes){(const uint8_t *)text, strlen(text) + 1};
}

void read_piece(struct reader *reader)
{
    struct link *link = reader->link;
    struct pool *pool = &link->pools.items[reader->filling];
    for (; reader->position >= pool->first_piece + pool->piece_count; pool++)
        reader->filling++;
    const struct bytes bytes = piece_bytes(reader);
    struct piece piece = {.data = bytes.data, .size = (uint32_t)bytes.size};
    piece.offset = figure_at(reader, "offset");
    piece.copies = small_number_at(reader, "copies");
    piece.times_stored = small_number_at(reader, "times_stored");
    piece.fate = word_at(reader, "fate", piece_fate_words, PIECE_FATES);
    insist(reader, piece.size == bytes.size, "it is too large");
    read_copies(reader, pool);
    if (has_key(reader, "origin"))
        set_piece_origin(link, link->pieces.count, index_at(reader, "origin", link->inputs.count));
    vector_push(&link->pieces, piece);
}
