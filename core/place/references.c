#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/place/evidence/evidence.h"
#include "core/place/pools/split.h"
#include "core/place/reconstruct.h"
#include "core/place/verify/section_buffer.h"

typedef VECTOR(struct reference) reference_list;

struct gathering {
    const struct placer *placer;
    struct text_table pieces; /* within their pool */
    reference_list *by_input;
};

static uint32_t definition_of(const struct placer *placer, uint32_t symbol)
{
    const struct name *name = name_of(&placer->names, placer->link, symbol);
    if (!name)
        return placer->link->symbols.items[symbol].section == NO_ROW ? NO_ROW : symbol;
    if (name->kept_definition != NO_ROW || name->is_copied)
        return name->kept_definition;
    each_definition (row, &placer->names, name) {
        const struct input_section *section =
            placer_section(placer, placer->link->symbols.items[row].section);
        if (section->fate != FATE_DISCARDED && section_is_listed(placer->link, section))
            return row;
    }
    return NO_ROW;
}

static void add_reference(const struct gathering *gathering, uint32_t from, uint32_t symbol_row,
                          uint64_t addend, reference_list *references)
{
    const struct placer *placer = gathering->placer;
    const uint32_t definition = symbol_row == NO_ROW ? NO_ROW : definition_of(placer, symbol_row);
    if (definition == NO_ROW)
        return;
    const struct symbol *symbol = &placer->link->symbols.items[definition];
    const struct input_section *to = placer_section(placer, symbol->section);
    struct reference reference = {from, symbol->section, definition, NO_ROW};
    if (placer->sections[reference.to].role == ROLE_MERGE && to->pool != NO_ROW)
        reference.piece =
            (uint32_t)smaller_of(symbol->value + (symbol->type == SYMBOL_SECTION ? addend : 0), NO_ROW);
    if (reference.to != from)
        vector_push(references, reference);
}

/* Until now `piece` held an offset in the merge section. */
static void find_pieces(const struct gathering *gathering, reference_list *references)
{
    sort_largest_first(reference, references, (uint64_t)reference->to << 32 | reference->piece);
    struct bytes last = {0};
    uint32_t row = NO_ROW;
    vector_each (reference, references) {
        if (reference->piece == NO_ROW)
            continue;
        const struct input_section *to = placer_section(gathering->placer, reference->to);
        const struct bytes piece = piece_around(to, reference->piece, last);
        if (piece.data != last.data)
            row = piece.data ? text_table_find(&gathering->pieces, to->pool, piece.data, (size_t)piece.size)
                             : NO_ROW;
        reference->piece = row;
        last = piece;
    }
}

static bool is_in_program(const struct link *link, const struct input_section *section)
{
    return (section->flags & FLAG_LOADED) &&
           (link->has_output ? section->fate == FATE_PLACED || section->fate == FATE_FOLDED ||
                                   (section->fate == FATE_REBUILT && section->kind == SECTION_CONSTRUCTORS)
                             : section_role(section) == ROLE_COPY);
}

static int by_rows(const void *left, const void *right)
{
    const struct reference *a = left;
    const struct reference *b = right;
    const int by_sections = compare_numbers((uint64_t)a->from << 32 | a->to, (uint64_t)b->from << 32 | b->to);
    return by_sections
               ? by_sections
               : compare_numbers((uint64_t)a->symbol << 32 | a->piece, (uint64_t)b->symbol << 32 | b->piece);
}

static void gather_input(void *context, uint32_t index, unsigned worker)
{
    const struct gathering *gathering = context;
    const struct link *link = gathering->placer->link;
    const struct input *input = &link->inputs.items[index];
    struct section_buffer *buffer = &gathering->placer->buffers[worker];
    reference_list references = gathering->by_input[index];
    each_section_of (row, input) {
        if (!is_in_program(link, &link->sections.items[row]) ||
            !section_buffer_load(buffer, link, &link->sections.items[row]))
            continue;
        vector_each (relocation, &buffer->relocations)
            add_reference(gathering, row, relocation->symbol, relocation->addend, &references);
    }
    find_pieces(gathering, &references);
    vector_sort(&references, by_rows);
    gathering->by_input[index] = references;
}

static void add_unwind_references(const struct gathering *gathering)
{
    const struct link *link = gathering->placer->link;
    unwind_reference_list unwound = {0};
    gather_unwind_references(gathering->placer, &unwound);
    vector_each (reference, &unwound) {
        const struct input_section *function = &link->sections.items[reference->function];
        if (is_in_program(link, function))
            add_reference(gathering, reference->function, reference->symbol, reference->addend,
                          &gathering->by_input[function->input]);
    }
    vector_free(&unwound);
}

static void find_roots(const struct placer *placer)
{
    struct link *link = placer->link;
    const uint64_t entry =
        link->output.entry ? image_location(&placer->image, link->output.entry) : NO_LOCATION;
    for (uint32_t row = 0; row < link->sections.count && entry; row++) {
        const struct input_section *section = &link->sections.items[row];
        if (section->fate == FATE_PLACED &&
            entry - location_at(section->output, section->offset) < section_output_size(section))
            vector_push(&link->roots, row);
    }
    if (format_traits_of(link)->exports_what_it_keeps && link->output.kind != OUTPUT_SHARED)
        return;
    vector_each (symbol, &link->output_symbols) {
        const struct name *name =
            symbol->exported && symbol->section != NO_ROW ? names_find(&placer->names, symbol->name) : NULL;
        if (name && name->kept_definition != NO_ROW)
            vector_push(&link->roots, link->symbols.items[name->kept_definition].section);
    }
}

void references_gather(const struct placer *placer)
{
    struct link *link = placer->link;
    struct gathering gathering = {placer, {0}, memory_zeroed(link->inputs.count, sizeof(reference_list))};
    for (uint32_t index = 0; index < link->pools.count; index++) {
        const struct pool *pool = &link->pools.items[index];
        for (uint32_t row = pool->first_piece; row < pool->first_piece + pool->piece_count && pool->allocated;
             row++)
            *text_table_slot(&gathering.pieces, index, link->pieces.items[row].data,
                             link->pieces.items[row].size) = row;
    }
    add_unwind_references(&gathering);
    parallel_for(placer->jobs, link->inputs.count, gather_input, &gathering);
    for (reference_list *list = gathering.by_input; list < gathering.by_input + link->inputs.count; list++) {
        vector_each (reference, list)
            if (reference == list->items || by_rows(reference - 1, reference))
                vector_push(&link->references, *reference);
        vector_free(list);
    }
    find_roots(placer);
    free(gathering.by_input);
    text_table_free(&gathering.pieces);
}
