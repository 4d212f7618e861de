#include "core/analyze/rollup/portions.h"

#include "core/analyze/strings/pieces.h"
#include "core/base/memory.h"
#include "core/model/origin.h"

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
    const struct link *link = walk->link;
    if (walk->measure != MEASURE_FILE)
        return walk->measure != MEASURE_MEMORY || portion->is_loaded;
    if (!link->has_output)
        return link->sections.items[portion->section].kind != SECTION_ZEROS;
    const struct output_section *output = &link->output_sections.items[portion->output];
    return output->stored_size == output->size; /* any other is visited whole */
}

static struct portion output_portion(const struct link *link, uint32_t output, enum span_kind kind)
{
    const struct output_section *section = &link->output_sections.items[output];
    return (struct portion){section->size, kind,   output, NO_ROW,
                            NO_ROW,        NO_ROW, NO_ROW, .is_loaded = section->flags & FLAG_LOADED};
}

static struct portion section_portion(const struct link *link, uint32_t row)
{
    const struct input_section *section = &link->sections.items[row];
    const uint32_t output = section->fate == FATE_DISCARDED ? NO_ROW : section->output;
    return (struct portion){section_output_size(section),
                            SPAN_INPUT,
                            output,
                            section->input,
                            row,
                            NO_ROW,
                            NO_ROW,
                            .is_loaded = section->flags & FLAG_LOADED};
}

static void visit_front(const struct walk *walk, struct portion *rest, uint32_t owner, uint64_t bytes)
{
    struct portion front = *rest;
    front.input = owner;
    front.bytes = smaller_of(bytes, rest->bytes);
    rest->bytes -= front.bytes;
    rest->location = location_after(rest->location, front.bytes);
    if (front.bytes)
        walk->visit(walk->context, &front);
}

/* What lies between the runs belongs to the input that holds the section. */
static void visit_runs(const struct walk *walk, struct portion *portion, struct origin_runs runs)
{
    uint64_t between = portion->bytes;
    for (uint32_t at = 0; at < runs.count; at++)
        between -= smaller_of(between, runs.items[at].size - runs.items[at].shrunk_by);
    uint64_t end = 0;
    for (const struct origin_run *run = runs.items; run < runs.items + runs.count; run++) {
        const uint64_t gap = smaller_of(between, run->offset - end);
        visit_front(walk, portion, portion->input, gap);
        visit_front(walk, portion, run->input, run->size - run->shrunk_by);
        between -= gap;
        end = run->offset + run->size;
    }
    visit_front(walk, portion, portion->input, portion->bytes);
}

/* Takes the portion of a whole section. */
static void visit_owners(const struct walk *walk, struct portion *portion)
{
    if (!walk->link->origins.count) {
        walk->visit(walk->context, portion);
        return;
    }
    if (portion->location && portion->bytes && section_is_mixed(walk->link, portion->section)) {
        visit_runs(walk, portion, section_origin_runs(walk->link, portion->section));
        return;
    }
    owner_share_list shares = section_shares(walk->link, portion->section, walk->measure != MEASURE_INPUTS);
    uint64_t left = portion->bytes; /* a span is less than its section where sections overlap */
    vector_each (share, &shares) {
        struct portion part = *portion;
        part.input = share->input;
        part.bytes = share == &shares.items[shares.count - 1] ? left : smaller_of(left, share->bytes);
        left -= part.bytes;
        walk->visit(walk->context, &part);
    }
    vector_free(&shares);
}

void portions_visit_section(const struct link *link, uint32_t row, portion_visitor *visit,
                            const void *context)
{
    struct portion portion = section_portion(link, row);
    visit_owners(&(struct walk){link, MEASURE_RELAXED_INPUTS, visit, context}, &portion);
}

static void visit_inputs(const struct walk *walk)
{
    for (uint32_t row = 0; row < walk->link->sections.count; row++) {
        const struct input_section *section = &walk->link->sections.items[row];
        struct portion portion = section_portion(walk->link, row);
        portion.bytes += walk->measure == MEASURE_INPUTS ? section->shrunk_by : 0;
        portion.location = walk->measure < MEASURE_INPUTS ? location_at(row, 0) : NO_LOCATION;
        if (section_is_listed(walk->link, section) && is_measured(walk, &portion) &&
            (walk->measure >= MEASURE_INPUTS || section->fate != FATE_DISCARDED))
            visit_owners(walk, &portion);
    }
}

/* Of a merged span only what its pool's pieces leave over is visited. */
static void visit_spans(const struct walk *walk, uint32_t output, uint64_t *piece_bytes)
{
    const struct output_section *section = &walk->link->output_sections.items[output];
    struct portion whole = output_portion(walk->link, output, SPAN_UNKNOWN);
    if (!is_measured(walk, &whole)) {
        whole.bytes = section->stored_size;
        if (walk->measure == MEASURE_FILE)
            walk->visit(walk->context, &whole);
        return;
    }
    whole.location = location_at(output, 0);
    if (!section->span_count)
        walk->visit(walk->context, &whole);
    for (uint32_t at = section->first_span; at < section->first_span + section->span_count; at++) {
        const struct span *span = &walk->link->spans.items[at];
        struct portion portion = output_portion(walk->link, output, span->kind);
        portion.bytes = span->size;
        portion.location = location_at(output, span->offset);
        if (at + PREFETCH_DISTANCE < walk->link->spans.count && span[PREFETCH_DISTANCE].kind == SPAN_INPUT)
            __builtin_prefetch(&walk->link->sections.items[span[PREFETCH_DISTANCE].row].input);
        if (span->kind == SPAN_INPUT) {
            portion.section = span->row;
            portion.input = walk->link->sections.items[span->row].input;
            visit_owners(walk, &portion);
            continue;
        }
        if (span->kind == SPAN_MERGED) {
            portion.pool = span->row;
            portion.bytes -= smaller_of(span->size, piece_bytes[span->row]);
            piece_bytes[span->row] -= span->size - portion.bytes;
            portion.location = portion.bytes == span->size ? portion.location : NO_LOCATION;
        }
        walk->visit(walk->context, &portion);
    }
}

static uint32_t pieces_to_visit(const struct pool *pool)
{
    return pool->basis == POOL_OBSERVED && (pool->allocated || pool_has_owners(pool)) ? pool->piece_count : 0;
}

/* They are sorted by section, so without origins the first and the last tell. */
static bool have_one_owner(const struct link *link, const struct piece_copy *copies, uint32_t count)
{
    const uint32_t owner = copy_owner(link, copies[0]);
    for (uint32_t at = link->origins.count ? 1 : count - 1; at < count; at++)
        if (copy_owner(link, copies[at]) != owner)
            return false;
    return true;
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
        if (portion.bytes <= link->pieces.items[row].size)
            portion.location = location_at(pool->output, link->pieces.items[row].offset);
        if (first < end && have_one_owner(link, copies + first, end - first)) {
            portion.section = copies[first].section;
            portion.input = copy_owner(link, copies[first]);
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
