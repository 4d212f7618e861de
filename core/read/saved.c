#include "core/read/saved.h"

#include "core/model/origin.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/model/request.h"
#include "core/read/limits.h"

#define LARGEST_SIZE ((uint64_t)MAX_SECTION_TIB << 40)

enum {
    LARGEST_BINDING = 15
};

static const char outside[] = "it lies outside its output section";
static const char too_large[] = "a size is too large";
static const char misnumbered[] = "its rows do not follow those before it";

struct check {
    struct link *link;
    bool hashes_names;
    struct flaw *flaws; /* by input */
};

/* Gives what is wrong with the row, or null. It may rely on the rows and tables before it. */
typedef const char *row_check(const struct check *check, uint32_t row);

static bool is_alignment(uint64_t number)
{
    return number && !(number & (number - 1));
}

/* Whether a row's range starts at `end_before` and fits its table, which that of the last row fills. */
static bool tiles(uint32_t first, uint32_t count, uint32_t end_before, uint32_t total, bool is_last)
{
    return first == end_before && range_fits(first, count, total) && (!is_last || first + count == total);
}

static const char *check_link(const struct check *check, uint32_t row)
{
    (void)row;
    const struct link *link = check->link;
    if (link->has_output ? !link->output.path : link->output_sections.count)
        return "there is no output";
    if (link->output.file_size > LARGEST_SIZE)
        return too_large;
    if (link->regions.count > MAX_REGIONS)
        return "it has too many memory regions";
    if (link->symbol_warning_count > link->warnings.count)
        return "it counts warnings that it lacks";
    if ((!link->inputs.count && link->symbols.count) || (!link->pools.count && link->pieces.count) ||
        (!link->output_sections.count && link->spans.count))
        return "some rows belong to nothing";
    return NULL;
}

static const char *check_output_section(const struct check *check, uint32_t row)
{
    const struct link *link = check->link;
    const struct output_section *section = &link->output_sections.items[row];
    uint64_t sum = 0;
    for (unsigned kind = 0; kind < SPAN_KINDS; kind++)
        sum += section->bytes[kind];
    if (section->size > LARGEST_SIZE || section->stored_size > LARGEST_SIZE)
        return too_large;
    if (sum != section->size)
        return "`bytes` do not add up to `size`";
    if (!is_alignment(section->alignment))
        return "`alignment` is no power of two";
    if (section->prefix && !section->family)
        return "a section with a `prefix` has no family";
    const uint32_t end_before = row ? section[-1].first_span + section[-1].span_count : 0;
    return tiles(section->first_span, section->span_count, end_before, link->spans.count,
                 row + 1 == link->output_sections.count)
               ? NULL
               : misnumbered;
}

static const char *complete_symbol(const struct check *check, struct symbol *symbol)
{
    symbol->next_in_section = NO_ROW;
    if (check->hashes_names && symbol_is_named(symbol))
        symbol->name_hash = (uint32_t)hash_string(symbol->name);
    return symbol->type > SYMBOL_PRIVATE_LABEL || (unsigned)symbol->binding > LARGEST_BINDING ||
                   symbol->visibility > VISIBILITY_PROTECTED
               ? "its type, binding or visibility is too large"
               : NULL;
}

static const char *check_output_symbol(const struct check *check, uint32_t row)
{
    struct symbol *symbol = &check->link->output_symbols.items[row];
    if (symbol->section != NO_ROW && symbol->value > check->link->output_sections.items[symbol->section].size)
        return outside;
    return complete_symbol(check, symbol);
}

static const char *check_input(const struct check *check, uint32_t row)
{
    const struct link *link = check->link;
    const struct input *input = &link->inputs.items[row];
    const struct input before = row ? input[-1] : (struct input){0};
    const bool is_last = row + 1 == link->inputs.count;
    return tiles(input->first_section, input->section_count, before.first_section + before.section_count,
                 link->sections.count, is_last) &&
                   tiles(input->first_symbol, input->symbol_count, before.first_symbol + before.symbol_count,
                         link->symbols.count, is_last)
               ? NULL
               : misnumbered;
}

static bool owns_section(const struct input *input, uint32_t row)
{
    return row == NO_ROW || row - input->first_section < input->section_count;
}

static const char *check_place(const struct link *link, const struct input_section *section)
{
    if (section->output == NO_ROW)
        return section->fate == FATE_UNKNOWN || section->fate == FATE_DISCARDED
                   ? NULL
                   : "a section of this fate needs an `output`";
    if ((section->fate == FATE_PLACED || section->fate == FATE_FOLDED) &&
        !range_fits(section->offset, section_output_size(section),
                    link->output_sections.items[section->output].size))
        return outside;
    if (section->fate == FATE_FOLDED &&
        (section->twin == NO_ROW || link->sections.items[section->twin].fate != FATE_PLACED))
        return "a folded section needs a `twin` that was placed";
    return NULL;
}

static const char *check_section(const struct link *link, uint32_t owner, const struct input_section *section)
{
    const struct input *input = &link->inputs.items[owner];
    if (section->input != owner || !owns_section(input, section->relocations) ||
        !owns_section(input, section->group) ||
        (section->first_symbol != NO_ROW &&
         section->first_symbol - input->first_symbol >= input->symbol_count))
        return "it refers to another input";
    if (section->size > LARGEST_SIZE || section->shrunk_by > section->size || section->alignment_log2 >= 64)
        return too_large;
    if (section->group != NO_ROW && link->sections.items[section->group].kind != SECTION_GROUP &&
        link->sections.items[section->group].group != section->group)
        return "`group` is not a group";
    if (section->prefix && !section->family)
        return "a section with a `prefix` has no family";
    return check_place(link, section);
}

static struct flaw check_rows_of(const struct check *check, uint32_t owner)
{
    struct link *link = check->link;
    const struct input *input = &link->inputs.items[owner];
    each_section_of (row, input) {
        const char *complaint = check_section(link, owner, &link->sections.items[row]);
        if (complaint)
            return (struct flaw){complaint, "sections", row};
    }
    /* Backward, so that each section's chain ends up in table order. */
    for (uint32_t row = input->first_symbol + input->symbol_count; row-- > input->first_symbol;) {
        struct symbol *symbol = &link->symbols.items[row];
        const char *complaint = owns_section(input, symbol->section) ? complete_symbol(check, symbol)
                                                                     : "`section` belongs to another input";
        if (complaint)
            return (struct flaw){complaint, "symbols", row};
        struct input_section *section =
            symbol->section == NO_ROW ? NULL : &link->sections.items[symbol->section];
        if (section && section->kind != SECTION_GROUP && symbol_is_named(symbol)) {
            symbol->next_in_section = section->first_symbol;
            section->first_symbol = row;
        }
    }
    return (struct flaw){0};
}

static void check_one_input(void *context, uint32_t owner, unsigned worker)
{
    (void)worker;
    const struct check *check = context;
    check->flaws[owner] = check_rows_of(check, owner);
}

static const char *check_span(const struct link *link, uint32_t output, const struct span *span)
{
    if (!range_fits(span->offset, span->size, link->output_sections.items[output].size))
        return outside;
    if (span->kind == SPAN_MERGED && (span->row == NO_ROW || link->pools.items[span->row].output != output))
        return "a span's pool lies elsewhere";
    if (span->kind != SPAN_INPUT)
        return NULL;
    const struct input_section *section = span->row == NO_ROW ? NULL : &link->sections.items[span->row];
    return section && section->fate == FATE_PLACED && section->output == output &&
                   span->offset >= section->offset &&
                   range_fits(span->offset - section->offset, span->size, section_output_size(section))
               ? NULL
               : "a span's input section lies elsewhere";
}

static const char *check_spans_of(const struct check *check, uint32_t output)
{
    const struct output_section *section = &check->link->output_sections.items[output];
    uint64_t bytes[SPAN_KINDS] = {0};
    uint64_t offset = 0;
    for (uint32_t row = section->first_span; row < section->first_span + section->span_count; row++) {
        struct span *span = &check->link->spans.items[row];
        span->offset = offset;
        const char *complaint = check_span(check->link, output, span);
        if (complaint)
            return complaint;
        offset += span->size;
        bytes[span->kind] += span->size;
    }
    return memcmp(bytes, section->bytes, sizeof bytes) == 0 ? NULL : "`bytes` disagree with its spans";
}

static const char *check_figures(const struct pool *pool)
{
    const struct pool_figures *of = &pool->figures;
    if ((of->input_pieces | of->input_bytes | of->unique_pieces | of->unique_bytes | of->dropped_bytes |
         of->duplicate_bytes | of->tail_bytes | of->added_bytes | of->output_bytes | pool->repeated_bytes |
         pool->possible_tail_bytes) >= 2 * LARGEST_SIZE)
        return too_large;
    return pool->basis == POOL_OUTPUT_ONLY ||
                   of->input_bytes + of->added_bytes ==
                       of->output_bytes + of->dropped_bytes + of->duplicate_bytes + of->tail_bytes
               ? NULL
               : "its figures do not add up";
}

static const char *check_pool(const struct check *check, uint32_t row)
{
    const struct link *link = check->link;
    const struct pool *pool = &link->pools.items[row];
    if (!pool->entsize && (pool->basis != POOL_OUTPUT_ONLY || pool->piece_count))
        return "`entsize` is missing";
    if (!is_alignment(pool->alignment))
        return "`alignment` is no power of two";
    if ((pool->output == NO_ROW) != (pool->basis == POOL_PREDICTED))
        return "`output` does not go with `basis`";
    if (pool->output != NO_ROW &&
        (pool->offset > pool->end || pool->end > link->output_sections.items[pool->output].size))
        return outside;
    if (!tiles(pool->first_piece, pool->piece_count, row ? pool[-1].first_piece + pool[-1].piece_count : 0,
               link->pieces.count, row + 1 == link->pools.count) ||
        !range_fits(pool->first_copy, pool->copy_count, link->piece_copies.count))
        return misnumbered;
    return check_figures(pool);
}

static const char *check_pieces_of(const struct check *check, uint32_t owner)
{
    const struct link *link = check->link;
    const struct pool *pool = &link->pools.items[owner];
    for (uint32_t row = pool->first_piece; row < pool->first_piece + pool->piece_count; row++) {
        const struct piece *piece = &link->pieces.items[row];
        if (!piece->size || piece->size % pool->entsize)
            return "a piece's size does not go with `entsize`";
        if (pool->output != NO_ROW && piece->fate != PIECE_DROPPED &&
            !range_fits(piece->offset, piece->size, link->output_sections.items[pool->output].size))
            return "a piece lies outside its output section";
    }
    uint64_t last = 0;
    for (uint32_t row = pool->first_copy; row < pool->first_copy + pool->copy_count; row++) {
        const struct piece_copy *copy = &link->piece_copies.items[row];
        const struct input_section *section = &link->sections.items[copy->section];
        const uint64_t key = (uint64_t)copy->piece << 32 | copy->section;
        if (copy->piece - pool->first_piece >= pool->piece_count || !section_is_mergeable(section) ||
            section->pool != owner)
            return "a piece or section is not of this pool";
        if (key < last)
            return "the copies of its pieces are out of order";
        last = key;
    }
    return NULL;
}

static const char *check_origin(const struct check *check, uint32_t row)
{
    const struct link *link = check->link;
    const struct origin_run *run = &link->origins.items[row];
    if (!range_fits(run->offset, run->size, link->sections.items[run->section].size) ||
        run->shrunk_by > run->size)
        return "it lies outside its section";
    if (!input_is_bytecode(&link->inputs.items[run->input]) ||
        !link->inputs.items[link->sections.items[run->section].input].made_by_lto)
        return "it does not lead from a temporary to bytecode";
    const bool is_in_order =
        !row || run[-1].section < run->section ||
        (run[-1].section == run->section && run[-1].offset + run[-1].size <= run->offset);
    return is_in_order ? NULL : "it is out of order";
}

static const char *check_source(const struct check *check, uint32_t row)
{
    const struct link *link = check->link;
    const struct source_run *run = &link->source_runs.items[row];
    if (run->section >= (link->has_output ? link->output_sections.count : link->sections.count) ||
        !run->size ||
        !range_fits(run->offset, run->size,
                    link->has_output ? link->output_sections.items[run->section].size
                                     : link->sections.items[run->section].size))
        return "it lies outside its section";
    const bool follows = !row || run[-1].section < run->section ||
                         (run[-1].section == run->section && run[-1].offset + run[-1].size <= run->offset);
    return follows ? NULL : "it is out of order";
}

static const char *check_reference(const struct check *check, uint32_t row)
{
    struct reference *reference = &check->link->references.items[row];
    reference->to = check->link->symbols.items[reference->symbol].section;
    if (reference->to == NO_ROW)
        return "its symbol is in no section";
    return row && reference->from < reference[-1].from ? "it is out of order" : NULL;
}

/* The three lists of bodies count as one table. */
static const struct body *body_at(const struct link *link, uint32_t row)
{
    if (row < link->contents.bodies.count)
        return &link->contents.bodies.items[row];
    row -= link->contents.bodies.count;
    const body_list *alone = &link->saved.output_alone.bodies;
    return row < alone->count ? &alone->items[row] : &link->saved.stripped.bodies.items[row - alone->count];
}

static const char *check_body(const struct check *check, uint32_t row)
{
    const struct link *link = check->link;
    const struct body *body = body_at(link, row);
    if (body->section == NO_ROW && body->output == NO_ROW)
        return "it needs one of `section` and `output`";
    const uint64_t room = body->section == NO_ROW ? link->output_sections.items[body->output].size
                                                  : link->sections.items[body->section].size;
    return body->size && range_fits(body->offset, body->size, room) ? NULL : "it lies outside its section";
}

static struct flaw check_inputs_in_parallel(struct check *check, unsigned jobs)
{
    const uint32_t count = check->link->inputs.count;
    struct flaw flaw = {0};
    check->flaws = memory_zeroed(count, sizeof *check->flaws);
    parallel_for(jobs, count, check_one_input, check);
    for (uint32_t row = 0; row < count && !flaw.complaint; row++)
        flaw = check->flaws[row];
    free(check->flaws);
    return flaw;
}

struct flaw saved_link_complete(struct link *link, unsigned needs, unsigned jobs)
{
    struct check check = {.link = link, .hashes_names = needs & NEED_SAVED_DIGESTS};
    const uint32_t bodies = link->contents.bodies.count + link->saved.output_alone.bodies.count +
                            link->saved.stripped.bodies.count;
    const struct {
        const char *table;
        uint32_t count;
        row_check *run; /* null for the sections and symbols of the inputs */
    } steps[] = {{"link", 1, check_link},
                 {"output_sections", link->output_sections.count, check_output_section},
                 {"output_symbols", link->output_symbols.count, check_output_symbol},
                 {"inputs", link->inputs.count, check_input},
                 {0},
                 {"pools", link->pools.count, check_pool},
                 {"pools", link->pools.count, check_pieces_of},
                 {"output_sections", link->output_sections.count, check_spans_of},
                 {"origins", link->origins.count, check_origin},
                 {"sources", link->source_runs.count, check_source},
                 {"references", link->references.count, check_reference},
                 {"bodies", bodies, check_body}};
    for (size_t step = 0; step < COUNT_OF(steps); step++) {
        struct flaw flaw = steps[step].run ? (struct flaw){0} : check_inputs_in_parallel(&check, jobs);
        for (uint32_t row = 0; row < steps[step].count && !flaw.complaint; row++)
            flaw = (struct flaw){steps[step].run(&check, row), steps[step].table, row};
        if (flaw.complaint)
            return flaw;
    }
    return (struct flaw){0};
}
