#include "core/analyze/why/explain.h"

#include <inttypes.h>

#include "core/analyze/why/searches.h"
#include "core/analyze/why/sentences.h"
#include "core/base/text.h"
#include "core/model/demangle.h"
#include "core/model/origin.h"
#include "core/model/source_map.h"

const char *const topic_words[TOPICS] = {"symbol", "address", "section", "string"};

static void locate(struct explanation *explanation, uint32_t output, uint64_t offset)
{
    explanation->output = output;
    explanation->offset = offset;
    explanation->located = true;
}

static void describe_section(struct explanation *explanation, const struct link_graph *graph, uint32_t row)
{
    const struct link *link = graph->link;
    const struct input_section *section = &link->sections.items[row];
    explanation->section = row;
    explanation->owner = section_owner(link, row);
    explanation->outcome = section_outcome(&explanation->arena, graph, row);
    if (link->inputs.items[section->input].used == USAGE_UNUSED) {
        explanation->fate = FATE_DISCARDED;
        return;
    }
    explanation->output = section->output;
    explanation->fate = section->fate;
    explanation->reason = section->reason;
    explanation->evidence = section->evidence;
    explanation->grounds = section_grounds(link, row);
}

/* Relaxation moves all but the start of a section by an amount that only the output's symbols show. */
static void describe_part(struct explanation *explanation, const struct link_graph *graph, uint32_t row,
                          uint64_t offset)
{
    const struct input_section *section = &graph->link->sections.items[row];
    describe_section(explanation, graph, row);
    if (section_has_offset(section) && (!section->shrunk_by || !offset))
        locate(explanation, section->output, section->offset + offset);
}

static void describe_piece(struct explanation *explanation, const struct link *link,
                           struct pooled_piece which)
{
    const struct pool *pool = &link->pools.items[which.pool];
    const struct piece *piece = &link->pieces.items[which.piece];
    explanation->pool = which.pool;
    explanation->piece = which.piece;
    explanation->text = piece_text(&explanation->arena, link, which);
    explanation->outcome = piece_outcome(&explanation->arena, link, which);
    piece_owners(link, which, &explanation->owners);
    if (pool->output == NO_ROW)
        return;
    explanation->fate = piece->fate == PIECE_DROPPED ? FATE_DISCARDED : FATE_MERGED;
    explanation->evidence = EVIDENCE_CONTENT;
    explanation->output = NO_ROW;
    if (piece->fate == PIECE_DROPPED) {
        explanation->reason = REASON_UNREFERENCED;
        explanation->grounds = "the pool in the linked file does not hold these bytes";
        return;
    }
    explanation->grounds = "the pool in the linked file holds these bytes there";
    locate(explanation, pool->output, piece->offset);
}

/* The piece that starts at `offset` of a merged section, or NO_ROW. */
static uint32_t piece_of_section(const struct link *link, const struct input_section *section,
                                 uint64_t offset)
{
    if (!section_is_mergeable(section) || section->pool == NO_ROW || section->fate == FATE_DISCARDED)
        return NO_ROW;
    const struct pool *pool = &link->pools.items[section->pool];
    for (uint32_t row = pool->first_piece; row < pool->first_piece + pool->piece_count; row++) {
        const struct piece *piece = &link->pieces.items[row];
        const uint8_t *bytes = bytes_at(section_bytes(section), offset, piece->size);
        if (bytes && piece->data && memcmp(bytes, piece->data, piece->size) == 0)
            return row;
    }
    return NO_ROW;
}

static const struct symbol *find_name(const struct text_table *table, const struct symbol *symbols,
                                      const char *name)
{
    const uint32_t row = text_table_find(table, 0, name, strlen(name));
    return row == NO_ROW ? NULL : &symbols[row];
}

static void describe_undefined(struct explanation *explanation, const struct link_graph *graph)
{
    const struct link *link = graph->link;
    const struct symbol *linked = find_name(&graph->globals, link->output_symbols.items, explanation->name);
    explanation->outcome = linked && linked->undefined
                               ? "undefined in the linked file: a shared library may define it at run time"
                               : "not defined by any object that was given";
    for (uint32_t row = 0; row < link->inputs.count; row++) {
        const struct input *input = &link->inputs.items[row];
        for (uint32_t i = 0; input->used != USAGE_UNUSED && i < input->symbol_count; i++) {
            const struct symbol *symbol = &link->symbols.items[input->first_symbol + i];
            if (symbol->undefined && text_equals(symbol->name, explanation->name)) {
                vector_push(&explanation->owners, (struct owner){row, NO_ROW, 1});
                break;
            }
        }
    }
}

static void note_override(struct explanation *explanation, const struct link_graph *graph)
{
    const struct link *link = graph->link;
    const struct symbol *strong = find_name(&graph->strong, link->symbols.items, explanation->name);
    const struct symbol *linked = find_name(&graph->globals, link->output_symbols.items, explanation->name);
    const char *winner = NULL;
    if (strong)
        winner = input_label(&explanation->arena, &link->inputs.items[symbol_owner(link, strong)]);
    else if (linked && linked->section != NO_ROW && explanation->located &&
             (linked->section != explanation->output || linked->value != explanation->offset))
        winner = "another object";
    if (winner)
        explanation->outcome =
            arena_format(&explanation->arena, "%s; this definition is weak, and the one in %s overrides it",
                         explanation->outcome, winner);
}

static void locate_by_name(struct explanation *explanation, const struct link_graph *graph,
                           const struct input_section *section)
{
    const struct keyed_range inside =
        output_symbols_in(graph, section->output, section->offset, section_output_size(section));
    for (uint32_t i = 0; i < inside.count; i++) {
        const struct symbol *linked = &graph->link->output_symbols.items[inside.items[i].row];
        if (text_equals(linked->name, explanation->name))
            locate(explanation, linked->section, linked->value);
    }
}

/* False if it has no section, and so all is said. */
static bool describe_any_symbol(struct explanation *explanation, const struct link_graph *graph,
                                const struct symbol *symbol)
{
    explanation->name = symbol->name;
    explanation->size = symbol->size;
    explanation->symbol = symbol;
    if (symbol->undefined)
        describe_undefined(explanation, graph);
    else if (symbol->section == NO_ROW)
        explanation->outcome =
            arena_format(&explanation->arena, "in no section: it is the number 0x%" PRIx64, symbol->value);
    return symbol->section != NO_ROW;
}

static void describe_symbol(struct explanation *explanation, const struct link_graph *graph,
                            const struct symbol *symbol)
{
    const struct link *link = graph->link;
    if (!describe_any_symbol(explanation, graph, symbol))
        return;
    const struct input_section *section = &link->sections.items[symbol->section];
    describe_part(explanation, graph, symbol->section, symbol->value);
    explanation->owner = symbol_owner(link, symbol);
    if (section_has_offset(section) && !explanation->located)
        locate_by_name(explanation, graph, section);
    const uint32_t piece = piece_of_section(link, section, symbol->value);
    if (piece != NO_ROW)
        describe_piece(explanation, link, (struct pooled_piece){section->pool, piece});
    if (symbol->binding == BINDING_WEAK && section_has_offset(section))
        note_override(explanation, graph);
}

static const struct symbol *symbol_covering(const struct link *link, uint32_t section, uint64_t offset)
{
    each_defined_symbol (row, link, &link->sections.items[section]) {
        if (offset - link->symbols.items[row].value < link->symbols.items[row].size)
            return &link->symbols.items[row];
    }
    return NULL;
}

static struct pooled_piece piece_covering(const struct link *link, uint32_t output, uint64_t offset)
{
    for (uint32_t row = 0; row < link->pools.count; row++) {
        const struct pool *pool = &link->pools.items[row];
        for (uint32_t i = 0; pool->output == output && i < pool->piece_count; i++) {
            const struct piece *piece = &link->pieces.items[pool->first_piece + i];
            if (piece->fate == PIECE_STORED && offset - piece->offset < piece->size)
                return (struct pooled_piece){row, pool->first_piece + i};
        }
    }
    return (struct pooled_piece){NO_ROW, NO_ROW};
}

static void name_part(struct explanation *explanation, const struct link *link, uint32_t section,
                      uint64_t offset)
{
    explanation->owner = section_owner_at(link, section, offset);
    explanation->symbol = symbol_covering(link, section, offset);
    explanation->symbol_offset = explanation->symbol ? offset - explanation->symbol->value : 0;
}

static void describe_place(struct explanation *explanation, const struct link_graph *graph, uint32_t output,
                           uint64_t offset)
{
    const struct link *link = graph->link;
    const struct span *span = span_at(link, output, offset);
    const uint32_t linked = output_symbol_at(graph, output, offset);
    if (span && span->kind == SPAN_INPUT) {
        describe_section(explanation, graph, span->row);
        if (!link->sections.items[span->row].shrunk_by)
            name_part(explanation, link, span->row, offset - link->sections.items[span->row].offset);
    } else {
        /* A section that the output alone flags as merged may hold variables too. */
        const bool may_be_pooled =
            linked == NO_ROW || (span && span->kind == SPAN_MERGED && link->inputs.count);
        const struct pooled_piece which =
            may_be_pooled ? piece_covering(link, output, offset) : (struct pooled_piece){NO_ROW, NO_ROW};
        if (which.piece != NO_ROW)
            describe_piece(explanation, link, which);
        else if (link->inputs.count || !span || span->kind != SPAN_MERGED)
            explanation->outcome = place_outcome(&explanation->arena, link, output, offset);
        else
            explanation->outcome =
                arena_format(&explanation->arena, "in %s", link->output_sections.items[output].name);
    }
    if (!explanation->symbol && linked != NO_ROW) {
        explanation->symbol = &link->output_symbols.items[linked];
        explanation->symbol_offset = offset - explanation->symbol->value;
    }
    locate(explanation, output, offset);
}

static const struct symbol *definition_of(const struct link *link, const struct symbol *linked)
{
    const struct span *span =
        linked->section == NO_ROW ? NULL : span_at(link, linked->section, linked->value);
    if (!span || span->kind != SPAN_INPUT)
        return NULL;
    each_defined_symbol (row, link, &link->sections.items[span->row]) {
        if (text_equals(link->symbols.items[row].name, linked->name))
            return &link->symbols.items[row];
    }
    return NULL;
}

static void describe_output_symbol(struct explanation *explanation, const struct link_graph *graph,
                                   const struct symbol *symbol)
{
    const struct link *link = graph->link;
    const struct symbol *definition = definition_of(link, symbol);
    if (definition) {
        describe_symbol(explanation, graph, definition);
        return;
    }
    if (!describe_any_symbol(explanation, graph, symbol))
        return;
    /* A mark such as __bss_start has nothing to do with the section that happens to follow it. */
    if (symbol->size)
        describe_place(explanation, graph, symbol->section, symbol->value);
    else
        explanation->outcome = arena_format(&explanation->arena, "marks a place in %s",
                                            link->output_sections.items[symbol->section].name);
    explanation->symbol = symbol;
    explanation->symbol_offset = 0;
    locate(explanation, symbol->section, symbol->value);
    if (!explanation->evidence) {
        explanation->fate = FATE_PLACED;
        explanation->evidence = EVIDENCE_SYMBOL;
        explanation->grounds = "the symbol table of the linked file says so";
    }
}

static void describe_output_section(struct explanation *explanation, const struct link *link, uint32_t row)
{
    static const char *const sources[SPAN_KINDS] = {
        "from input sections", "merged", "from the linker", "of padding", "of unknown origin", "reserved"};
    const struct output_section *section = &link->output_sections.items[row];
    explanation->name = section->name;
    explanation->size = section->size;
    explanation->fate = FATE_PLACED;
    explanation->outcome = "a section of the linked file";
    const char *separator = ", with";
    for (unsigned kind = 0; kind < SPAN_KINDS && link->inputs.count; kind++) {
        if (!section->bytes[kind])
            continue;
        explanation->outcome =
            arena_format(&explanation->arena, "%s%s %" PRIu64 " bytes %s", explanation->outcome, separator,
                         section->bytes[kind], sources[kind]);
        separator = ",";
    }
    locate(explanation, row, 0);
}

static void name_text(struct explanation *explanation, struct bytes bytes, uint64_t offset)
{
    const char *text = bytes_string(bytes, offset);
    explanation->name = text ? text : "";
    explanation->size = strlen(explanation->name) + 1;
}

static void describe(struct explanation *explanation, const struct link_graph *graph, struct subject subject)
{
    const struct link *link = graph->link;
    switch (subject.kind) {
    case SUBJECT_SYMBOL:
        describe_symbol(explanation, graph, &link->symbols.items[subject.row]);
        break;
    case SUBJECT_OUTPUT_SYMBOL:
        describe_output_symbol(explanation, graph, &link->output_symbols.items[subject.row]);
        break;
    case SUBJECT_SECTION:
        explanation->name = link->sections.items[subject.row].name;
        explanation->size = link->sections.items[subject.row].size;
        describe_part(explanation, graph, subject.row, 0);
        break;
    case SUBJECT_OUTPUT_SECTION:
        describe_output_section(explanation, link, subject.row);
        break;
    case SUBJECT_PIECE:
        explanation->size = link->pieces.items[subject.row].size;
        describe_piece(explanation, link, (struct pooled_piece){subject.pool, subject.row});
        explanation->name = explanation->text;
        break;
    case SUBJECT_ADDRESS:
        explanation->name = arena_format(&explanation->arena, "0x%" PRIx64,
                                         link->output_sections.items[subject.row].address + subject.offset);
        describe_place(explanation, graph, subject.row, subject.offset);
        break;
    case SUBJECT_LOAD_ADDRESS:
        explanation->name =
            arena_format(&explanation->arena, "0x%" PRIx64,
                         output_load_address(&link->output_sections.items[subject.row]) + subject.offset);
        describe_place(explanation, graph, subject.row, subject.offset);
        break;
    case SUBJECT_TEXT:
        name_text(explanation, section_bytes(&link->sections.items[subject.row]), subject.offset);
        describe_part(explanation, graph, subject.row, subject.offset);
        name_part(explanation, link, subject.row, subject.offset);
        break;
    case SUBJECT_OUTPUT_TEXT:
        name_text(explanation, output_bytes(&link->output_sections.items[subject.row]), subject.offset);
        describe_place(explanation, graph, subject.row, subject.offset);
        break;
    }
}

enum topic subject_topic(struct subject subject)
{
    static const enum topic topics[] = {
        [SUBJECT_SYMBOL] = TOPIC_SYMBOL,        [SUBJECT_OUTPUT_SYMBOL] = TOPIC_SYMBOL,
        [SUBJECT_SECTION] = TOPIC_SECTION,      [SUBJECT_OUTPUT_SECTION] = TOPIC_SECTION,
        [SUBJECT_PIECE] = TOPIC_STRING,         [SUBJECT_ADDRESS] = TOPIC_ADDRESS,
        [SUBJECT_LOAD_ADDRESS] = TOPIC_ADDRESS, [SUBJECT_TEXT] = TOPIC_STRING,
        [SUBJECT_OUTPUT_TEXT] = TOPIC_STRING};
    return topics[subject.kind];
}

static enum prefix prefix_of(const struct explanation *explanation, const struct link *link)
{
    if (explanation->section != NO_ROW)
        return link->sections.items[explanation->section].prefix;
    if (!explanation->owners.count || explanation->piece == NO_ROW)
        return explanation->output == NO_ROW ? PREFIX_NONE
                                             : link->output_sections.items[explanation->output].prefix;
    const enum prefix first = link->sections.items[explanation->owners.items[0].section].prefix;
    vector_each (owner, &explanation->owners)
        if (link->sections.items[owner->section].prefix != first)
            return PREFIX_NONE;
    return first;
}

static const struct source_run *source_of(const struct explanation *explanation, const struct link *link)
{
    const bool is_mark = explanation->topic == TOPIC_SYMBOL && !explanation->size &&
                         explanation->section == NO_ROW && explanation->symbol->type != SYMBOL_FUNCTION;
    if (is_mark || (explanation->topic == TOPIC_SECTION && explanation->section == NO_ROW))
        return NULL;
    uint64_t offset = explanation->offset;
    if (!link->has_output)
        offset = explanation->symbol ? explanation->symbol->value + explanation->symbol_offset : 0;
    if (link->has_output
            ? !explanation->located
            : explanation->section == NO_ROW || (explanation->topic == TOPIC_STRING && !explanation->symbol))
        return NULL;
    const struct source_run *run =
        source_at(link, link->has_output ? explanation->output : explanation->section, offset);
    /* A section of several functions has no one line. */
    if (run && explanation->topic == TOPIC_SECTION &&
        !range_fits(offset - run->offset, explanation->size, run->size))
        return section_sole_symbol(link, explanation->section) == NO_ROW ? NULL : run;
    return run;
}

/* An alias, or a function that was folded onto another, is written elsewhere than its bytes are. */
static void find_source(struct explanation *explanation, const struct link *link)
{
    struct arena *arena = &explanation->arena;
    explanation->source = source_of(explanation, link);
    const char *defined = explanation->source ? explanation->source->symbol : NULL;
    if (defined && (explanation->symbol
                        ? !text_equals(demangle(arena, defined), demangle(arena, explanation->symbol->name))
                        : explanation->fate == FATE_FOLDED))
        explanation->source_symbol = defined;
}

void explain(struct explanation *explanation, const struct link_graph *graph, struct subject subject)
{
    *explanation = (struct explanation){.topic = subject_topic(subject),
                                        .section = NO_ROW,
                                        .owner = NO_ROW,
                                        .pool = NO_ROW,
                                        .piece = NO_ROW,
                                        .output = NO_ROW,
                                        .limit = graph->limit};
    describe(explanation, graph, subject);
    explanation->prefix = prefix_of(explanation, graph->link);
    find_keepers(explanation, graph);
    find_retained(explanation, graph);
    find_source(explanation, graph->link);
}

void explanation_free(struct explanation *explanation)
{
    vector_free(&explanation->owners);
    vector_free(&explanation->referrers);
    vector_free(&explanation->chain);
    arena_free(&explanation->arena);
}

uint32_t section_sole_symbol(const struct link *link, uint32_t section)
{
    const struct input_section *whole = &link->sections.items[section];
    each_defined_symbol (row, link, whole) {
        if (!link->symbols.items[row].value && link->symbols.items[row].size == whole->size)
            return row;
    }
    return NO_ROW;
}
