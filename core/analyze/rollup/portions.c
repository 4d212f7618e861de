#include "core/analyze/rollup/portions.h"

#include "core/analyze/strings/pieces.h"
#include "core/base/memory.h"

enum {
    PREFETCH_DISTANCE = 16
};

struct walk {
    const struct link *link;
    enum measure measure;
    portion_visitor *visit;
    const void *context;
};

static bool is_measured(const struct walk *walk, const struct portion *portion)
{
    return walk->measure != MEASURE_MEMORY || portion->is_loaded;
}

static struct portion output_portion(const struct link *link, uint32_t output, enum span_kind kind)
{
    const struct output_section *section = &link->output_sections.items[output];
    return (struct portion){section->size, kind,   output, NO_ROW,
                            NO_ROW,        NO_ROW, NO_ROW, section->flags & FLAG_LOADED};
}

struct portion section_portion(const struct link *link, uint32_t row)
{
    const struct input_section *section = &link->sections.items[row];
    const uint32_t output = section->fate == FATE_DISCARDED ? NO_ROW : section->output;
    return (struct portion){
        section_output_size(section), SPAN_INPUT, output, section->input, row, NO_ROW, NO_ROW,
        section->flags & FLAG_LOADED};
}

static void visit_inputs(const struct walk *walk)
{
    for (uint32_t row = 0; row < walk->link->sections.count; row++) {
        const struct input_section *section = &walk->link->sections.items[row];
        struct portion portion = section_portion(walk->link, row);
        portion.bytes += walk->measure == MEASURE_INPUTS ? section->shrunk_by : 0;
        if (section_is_listed(walk->link, section) && is_measured(walk, &portion) &&
            (walk->measure >= MEASURE_INPUTS || section->fate != FATE_DISCARDED))
            walk->visit(walk->context, &portion);
    }
}

/* Of a merged span only what its pool's pieces leave over is visited. */
static void visit_spans(const struct walk *walk, uint32_t output, uint64_t *piece_bytes)
{
    const struct output_section *section = &walk->link->output_sections.items[output];
    struct portion whole = output_portion(walk->link, output, SPAN_UNKNOWN);
    if (!is_measured(walk, &whole))
        return;
    if (!section->span_count)
        walk->visit(walk->context, &whole);
    for (uint32_t at = section->first_span; at < section->first_span + section->span_count; at++) {
        const struct span *span = &walk->link->spans.items[at];
        struct portion portion = output_portion(walk->link, output, span->kind);
        portion.bytes = span->size;
        if (at + PREFETCH_DISTANCE < walk->link->spans.count && span[PREFETCH_DISTANCE].kind == SPAN_INPUT)
            __builtin_prefetch(&walk->link->sections.items[span[PREFETCH_DISTANCE].row].input);
        if (span->kind == SPAN_INPUT) {
            portion.section = span->row;
            portion.input = walk->link->sections.items[span->row].input;
        } else if (span->kind == SPAN_MERGED) {
            portion.pool = span->row;
            portion.bytes -= smaller_of(span->size, piece_bytes[span->row]);
            piece_bytes[span->row] -= span->size - portion.bytes;
        }
        walk->visit(walk->context, &portion);
    }
}

static uint32_t pieces_to_visit(const struct pool *pool)
{
    return pool->basis == POOL_OBSERVED && (pool->allocated || pool_has_owners(pool)) ? pool->piece_count : 0;
}

/* `excess` is what the pieces of a damaged report claim beyond their pool's spans. */
static void visit_pieces(const struct walk *walk, uint32_t pool_row, uint64_t excess)
{
    const struct link *link = walk->link;
    const struct pool *pool = &link->pools.items[pool_row];
    const struct piece_copy *copies = link->piece_copies.items;
    uint32_t end = pool->first_copy;
    for (uint32_t row = pool->first_piece; row < pool->first_piece + pieces_to_visit(pool); row++) {
        const uint32_t first = end;
        while (end < pool->first_copy + pool->copy_count && copies[end].piece == row)
            end++;
        struct portion portion = output_portion(link, pool->output, SPAN_MERGED);
        const uint64_t claimed = piece_stored_bytes(&link->pieces.items[row]);
        portion.bytes = claimed - smaller_of(claimed, excess);
        excess -= claimed - portion.bytes;
        portion.pool = pool_row;
        portion.piece = row;
        if (first < end && link->sections.items[copies[first].section].input ==
                               link->sections.items[copies[end - 1].section].input) {
            portion.section = copies[first].section;
            portion.input = link->sections.items[portion.section].input;
        }
        if (link->pieces.items[row].fate != PIECE_DROPPED && is_measured(walk, &portion))
            walk->visit(walk->context, &portion);
    }
}

void portions_visit(const struct link *link, enum measure measure, portion_visitor *visit,
                    const void *context)
{
    const struct walk walk = {link, measure, visit, context};
    if (measure >= MEASURE_INPUTS || !link->has_output) {
        visit_inputs(&walk);
        return;
    }
    uint64_t *piece_bytes = memory_zeroed(link->pools.count, sizeof *piece_bytes);
    for (uint32_t row = 0; row < link->pools.count; row++)
        for (uint32_t i = 0; i < pieces_to_visit(&link->pools.items[row]); i++)
            piece_bytes[row] +=
                piece_stored_bytes(&link->pieces.items[link->pools.items[row].first_piece + i]);
    for (uint32_t row = 0; row < link->output_sections.count; row++)
        visit_spans(&walk, row, piece_bytes);
    for (uint32_t row = 0; row < link->pools.count; row++)
        visit_pieces(&walk, row, piece_bytes[row]);
    free(piece_bytes);
}
