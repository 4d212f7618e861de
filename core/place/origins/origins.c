/* A temporary of ThinLTO, or GCC's copy of an object's debug info, comes from one original as a whole. In the
 * others each symbol is traced, and the bytes go with the symbols. */
#include "core/place/origins/origins.h"

#include "core/model/identity.h"
#include "core/place/origins/mixed.h"
#include "core/read/lto.h"

enum {
    SEVERAL = NO_ROW - 1,
    MAX_RIVALS = 256,  /* definitions of one name that are tried for a whole temporary */
    MAX_NAME_PARTS = 5 /* of a section's name, before that of its function */
};

static void note_sole(uint32_t *sole, uint32_t row)
{
    *sole = *sole == NO_ROW || *sole == row ? row : SEVERAL;
}

static bool is_temporary(const struct input *input)
{
    return input->made_by_lto && input->kind == INPUT_OBJECT && input->used != USAGE_UNUSED;
}

/* rustc's fat LTO leaves the file symbol of one of the crates that it joined. */
static bool mixes_objects(const struct input *temporary)
{
    const char *source = temporary->source;
    if (text_ends_with(temporary->file, ".rcgu.o"))
        return !text_ends_with(temporary->file, ".rcgu.o.rcgu.o");
    return !source || !source[0] || text_equals(source, "<artificial>") || text_equals(source, "ld-temp.o");
}

static bool has_source(const struct originals *originals, uint32_t input, const char *source)
{
    const char *own = originals->link->inputs.items[input].source;
    return source && own && text_equals(path_base_name(own), path_base_name(source));
}

/* The original of the same source file that alone defines one of its symbols. A local variable shows
 * nothing, since ThinLTO copies constants between modules. */
static uint32_t original_by_symbols(const struct originals *originals, const struct input *temporary)
{
    const struct link *link = originals->link;
    uint32_t found = NO_ROW;
    each_symbol_of (row, temporary) {
        const struct symbol *symbol = &link->symbols.items[row];
        if (symbol->section == NO_ROW || !symbol_is_named(symbol) ||
            (symbol->binding == BINDING_LOCAL && symbol->type != SYMBOL_FUNCTION))
            continue;
        const uint32_t text =
            originals_find(originals, SCOPE_NAME, symbol->name, name_length_before_lto(symbol->name));
        if (text == NO_ROW)
            continue;
        const uint32_t lists[] = {originals->texts.items[text].globals, originals->texts.items[text].statics};
        uint32_t sole = NO_ROW;
        unsigned rivals = 0;
        for (size_t at = 0; at < COUNT_OF(lists); at++)
            for (const struct definition *definition = definition_at(originals, lists[at]);
                 definition && ++rivals <= MAX_RIVALS;
                 definition = definition_at(originals, definition->next))
                if (has_source(originals, definition->input, temporary->source))
                    note_sole(&sole, definition->input);
        /* A weak or static definition may be the namesake of one in an object that was not given. */
        const bool is_strong = sole < SEVERAL && originals_item(originals, text, sole) == ITEM_STRONG;
        if (rivals <= MAX_RIVALS && sole < SEVERAL && is_strong && symbol->binding != BINDING_LOCAL)
            return sole;
        if (rivals <= MAX_RIVALS && sole < SEVERAL)
            note_sole(&found, sole);
    }
    return found;
}

/* Whether the original has every function of the temporary that is not a clone. */
static bool could_have_made(const struct originals *originals, uint32_t original,
                            const struct input *temporary)
{
    each_symbol_of (row, temporary) {
        const struct symbol *symbol = &originals->link->symbols.items[row];
        const size_t length = name_length_before_lto(symbol->name);
        if (symbol->section != NO_ROW && symbol->type == SYMBOL_FUNCTION &&
            symbol->binding == BINDING_GLOBAL && symbol->visibility == VISIBILITY_DEFAULT &&
            !memchr(symbol->name, '.', length) &&
            originals_item(originals, originals_find(originals, SCOPE_NAME, symbol->name, length), original) >
                ITEM_STATIC)
            return false;
    }
    return true;
}

static uint32_t original_of_whole(const struct originals *originals, const struct number_table *by_name,
                                  const struct input *temporary)
{
    const uint32_t named = number_table_find(by_name, lto_key_of_temporary(temporary->file));
    if (text_ends_with(temporary->file, ".rcgu.o")) /* its name has the hash of the crate */
        return named;
    const uint32_t found = original_by_symbols(originals, temporary);
    if (found != NO_ROW)
        return found == SEVERAL ? NO_ROW : found;
    return named < SEVERAL && has_source(originals, named, temporary->source) &&
                   could_have_made(originals, named, temporary)
               ? named
               : NO_ROW;
}

static void add_run(struct link *link, struct origin_run run)
{
    vector_push(&link->origins, run);
    if (link->origins.count < 2)
        return;
    struct origin_run *last = &link->origins.items[link->origins.count - 2];
    if (last->section == run.section && last->input == run.input && last->offset + last->size == run.offset) {
        last->size += run.size;
        last->shrunk_by += run.shrunk_by;
        link->origins.count--;
    }
}

static void add_whole_section(struct link *link, uint32_t row, uint32_t origin)
{
    const struct input_section *section = &link->sections.items[row];
    if (origin < SEVERAL && !kind_is_format_table(section->kind))
        add_run(link, (struct origin_run){row, origin, 0, section->size, section->shrunk_by});
}

struct cutter {
    struct link *link;
    const struct tracing *tracing;
    uint32_t next;               /* of the traced symbols */
    struct text_table functions; /* the origin of those with a section of their own, within their input */
    struct number_table relaxed; /* rows of `output_symbols` in sections that shrank, by section and name */
};

static void index_symbols(struct cutter *cutter)
{
    const struct link *link = cutter->link;
    bool has_shrunk = false;
    vector_each (traced, &cutter->tracing->symbols) {
        const struct symbol *symbol = &link->symbols.items[traced->symbol];
        const struct input_section *section = &link->sections.items[symbol->section];
        has_shrunk |= section->shrunk_by;
        if (symbol->type == SYMBOL_FUNCTION && section_is_named_after(section, symbol->name))
            *text_table_slot(&cutter->functions, section->input, symbol->name, strlen(symbol->name)) =
                traced->origin;
    }
    for (uint32_t row = 0; row < link->output_symbols.count && has_shrunk; row++) {
        const struct symbol *symbol = &link->output_symbols.items[row];
        const struct span *span =
            symbol->section == NO_ROW || !symbol->size
                ? NULL
                : link_span_at(link, &link->output_sections.items[symbol->section], symbol->value);
        if (span && span->kind == SPAN_INPUT)
            *number_table_slot(&cutter->relaxed, hash_combine(hash_string(symbol->name), span->row)) = row;
    }
}

/* Only the output's symbols tell how relaxation was spread over a section. */
static uint64_t shrinkage(const struct cutter *cutter, const struct symbol *symbol, uint64_t size)
{
    const struct link *link = cutter->link;
    if (!link->sections.items[symbol->section].shrunk_by)
        return 0;
    const uint32_t row =
        number_table_find(&cutter->relaxed, hash_combine(hash_string(symbol->name), symbol->section));
    return size - (row == NO_ROW ? 0 : smaller_of(size, link->output_symbols.items[row].size));
}

/* The alignment after a symbol goes with it, as it would in an object of its own. */
static bool is_padding(const struct input_section *section, uint64_t from, uint64_t to)
{
    const uint8_t *gap = bytes_at(section_bytes(section), from, to - from);
    return to - from < section_alignment(section) &&
           ((section->flags & FLAG_CODE) || section->kind == SECTION_ZEROS ||
            (gap && is_all_zero(gap, to - from)));
}

static const struct symbol *next_symbol(const struct cutter *cutter, uint32_t section)
{
    const struct symbol *symbol =
        cutter->next < cutter->tracing->symbols.count
            ? &cutter->link->symbols.items[cutter->tracing->symbols.items[cutter->next].symbol]
            : NULL;
    return symbol && symbol->section == section ? symbol : NULL;
}

/* Symbols that overlap are names for one thing. If they disagree, the compiler merged two definitions. */
static void cut_at_symbols(struct cutter *cutter, uint32_t row)
{
    struct link *link = cutter->link;
    const struct input_section *section = &link->sections.items[row];
    for (const struct symbol *first; (first = next_symbol(cutter, row));) {
        const struct symbol *largest = first;
        const struct symbol *symbol = first;
        uint32_t origin = NO_ROW;
        uint64_t end = first->value;
        for (; symbol && (symbol->value < end || symbol->value == first->value);
             symbol = next_symbol(cutter, row)) {
            const uint32_t own = cutter->tracing->symbols.items[cutter->next++].origin;
            if (!symbol->size || !range_fits(symbol->value, symbol->size, section->size))
                continue;
            if (own != NO_ROW)
                note_sole(&origin, own);
            largest = symbol->size > largest->size ? symbol : largest;
            end = larger_of(end, symbol->value + symbol->size);
        }
        const uint64_t following = symbol ? smaller_of(symbol->value, section->size) : section->size;
        if (origin >= SEVERAL)
            continue;
        const uint64_t size = (is_padding(section, end, following) ? following : end) - first->value;
        add_run(link, (struct origin_run){row, origin, first->value, size,
                                          size == section->size ? section->shrunk_by
                                                                : shrinkage(cutter, largest, size)});
    }
}

static uint32_t sole_holder(const struct originals *originals, enum text_scope scope, const void *text,
                            size_t size)
{
    const uint32_t row = originals_find(originals, scope, text, size);
    const struct definition *first =
        row == NO_ROW ? NULL : definition_at(originals, originals->texts.items[row].statics);
    return first && first->next == NO_ROW ? first->input : NO_ROW;
}

/* Jump tables and exception tables are named after their function, as .rodata.f is, and LLVM's private
 * constants after a label, as .rodata..L__const.f.table is. */
static uint32_t origin_by_section_name(const struct cutter *cutter, const struct input_section *section)
{
    const char *label = strstr(section->name, "..L");
    const uint32_t holder =
        label && cutter->tracing->knows_all_names && label[3] != '.'
            ? sole_holder(cutter->tracing->originals, SCOPE_NAME, label + 3, strlen(label + 3))
            : NO_ROW;
    const char *dot = section->name;
    for (unsigned part = 0; holder == NO_ROW && part < MAX_NAME_PARTS && *dot && (dot = strchr(dot + 1, '.'));
         part++) {
        const uint32_t origin = text_table_find(&cutter->functions, section->input, dot + 1, strlen(dot + 1));
        if (origin != NO_ROW)
            return origin;
    }
    return holder;
}

static void cut_sections(struct cutter *cutter, const struct input *temporary)
{
    each_section_of (row, temporary) {
        const struct input_section *section = &cutter->link->sections.items[row];
        if (next_symbol(cutter, row))
            cut_at_symbols(cutter, row);
        else if (!(section->flags & FLAG_MERGE))
            add_whole_section(cutter->link, row, origin_by_section_name(cutter, section));
    }
}

/* Calls `visit` with each string of a loaded pool that a temporary of mixed objects brings. */
static void visit_strings(struct originals *originals, void visit(struct originals *, uint32_t piece))
{
    const struct link *link = originals->link;
    vector_each (pool, &link->pools) {
        for (uint32_t at = 0;
             pool->allocated && pool->is_strings && pool->entsize == 1 && at < pool->copy_count; at++) {
            const struct piece_copy *copy = &link->piece_copies.items[pool->first_copy + at];
            const struct input *input = &link->inputs.items[link->sections.items[copy->section].input];
            if (is_temporary(input) && mixes_objects(input))
                visit(originals, copy->piece);
        }
    }
}

static void ask_for_string(struct originals *originals, uint32_t row)
{
    const struct piece *piece = &originals->link->pieces.items[row];
    originals_ask_for(originals, SCOPE_STRING, piece->data, piece->size - 1);
}

/* A string goes by its text, since inlining takes its uses into the code of other objects. */
static void trace_string(struct originals *originals, uint32_t row)
{
    struct link *link = originals->link;
    const struct piece *piece = &link->pieces.items[row];
    const uint32_t holder = sole_holder(originals, SCOPE_STRING, piece->data, piece->size - 1);
    /* The compiler makes strings too, and a member that was not linked may happen to have one of them. */
    if (holder != NO_ROW && link->inputs.items[holder].used == USAGE_USED)
        set_piece_origin(link, row, holder);
}

static void add_runs(struct originals *originals, const struct tracing *tracing)
{
    struct link *link = originals->link;
    struct number_table by_name = {0};
    for (uint32_t row = 0; row < link->inputs.count; row++)
        if (input_is_bytecode(&link->inputs.items[row]))
            note_sole(number_table_slot(&by_name, lto_key_of_original(&link->inputs.items[row])), row);
    struct cutter cutter = {.link = link, .tracing = tracing};
    index_symbols(&cutter);
    vector_each (input, &link->inputs) {
        if (!is_temporary(input))
            continue;
        if (mixes_objects(input)) {
            cut_sections(&cutter, input);
            continue;
        }
        const uint32_t original = original_of_whole(originals, &by_name, input);
        each_section_of (row, input)
            add_whole_section(link, row, original);
        if (original != NO_ROW && input->used == USAGE_USED)
            link->inputs.items[original].used = USAGE_USED;
    }
    text_table_free(&cutter.functions);
    number_table_free(&cutter.relaxed);
    number_table_free(&by_name);
}

/* False if there is nothing to trace. lld's dependency file does not name the temporaries, so only a map or
 * the output itself can show that none is missing. */
static bool mark_originals(struct link *link)
{
    bool has_temporary = false;
    bool has_original = false;
    bool has_all = link->has_output && (link->has_all_inputs || link->map_path);
    vector_each (input, &link->inputs) {
        has_temporary |= is_temporary(input);
        has_original |= input_is_bytecode(input);
        has_all &= !input->made_by_lto || input->kind == INPUT_OBJECT;
    }
    if (!has_temporary || !has_original)
        return false;
    vector_each (input, &link->inputs) {
        input->has_temporaries = has_all && input_is_bytecode(input);
        if (input_is_bytecode(input) && !input->optional)
            input->used = USAGE_USED;
        else if (input_is_bytecode(input) && !link->has_output)
            input->used = USAGE_UNKNOWN;
    }
    return true;
}

void link_find_origins(struct link *link, unsigned jobs)
{
    if (!mark_originals(link))
        return;
    struct originals originals = {.link = link};
    struct tracing tracing = {.originals = &originals};
    vector_each (input, &link->inputs)
        if (is_temporary(input) && mixes_objects(input))
            tracing_add(&tracing, input);
    visit_strings(&originals, ask_for_string);
    originals_read(&originals, jobs);
    tracing_run(&tracing);
    add_runs(&originals, &tracing);
    if (tracing.knows_all_names)
        visit_strings(&originals, trace_string);
    vector_free(&tracing.symbols);
    originals_free(&originals);
}
