/* With a section for each symbol, a variable named `hot` lands in .data.hot, and the jump table of a function
 * named `hot` in .rodata.hot. Such a look-alike has no prefix. It is known by its rest being the name of a
 * symbol that it defines or, if it is read-only and defines none, of a function in the same file. */
#include "core/model/hotness.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/model/linkers.h"
#include "core/model/section_name.h"

/* The functions of one file whose names start like a prefix. Gathered on first use, which is rare. */
struct function_names {
    const struct symbol *symbols;
    uint32_t first, count;
    bool gathered;
    struct text_table table;
};

bool section_name_has_prefix(const char *name)
{
    return section_name_parse(name).prefix != PREFIX_NONE;
}

static void gather_functions(struct function_names *functions)
{
    for (uint32_t row = functions->first; row < functions->first + functions->count; row++) {
        const struct symbol *symbol = &functions->symbols[row];
        if (symbol->type == SYMBOL_FUNCTION && !symbol->undefined &&
            (text_has_stem(symbol->name, "hot") || text_has_stem(symbol->name, "unlikely")))
            *text_table_slot(&functions->table, 0, symbol->name, strlen(symbol->name)) = row;
    }
    functions->gathered = true;
}

/* The function that a section of constants is named after, or NO_ROW. */
static uint32_t namesake_function(struct section_name name, struct function_names *functions)
{
    if (!family_has_pools(name.family))
        return NO_ROW;
    if (!functions->gathered)
        gather_functions(functions);
    return text_table_find(&functions->table, 0, name.rest, section_name_owner_length(name.rest));
}

static bool input_is_look_alike(const struct link *link, const struct input_section *section,
                                struct section_name name, struct function_names *functions)
{
    each_defined_symbol (row, link, section)
        if (text_equals(link->symbols.items[row].name, name.rest))
            return true;
    return section->first_symbol == NO_ROW && namesake_function(name, functions) != NO_ROW;
}

static void label_input(void *context, uint32_t index, unsigned worker)
{
    (void)worker;
    struct link *link = context;
    const struct input *input = &link->inputs.items[index];
    struct function_names functions = {
        .symbols = link->symbols.items, .first = input->first_symbol, .count = input->symbol_count};
    each_section_of (row, input) {
        struct input_section *section = &link->sections.items[row];
        if (section->kind == SECTION_GROUP || section->kind == SECTION_RELOCATIONS)
            continue;
        const struct section_name name = section_name_parse(section->name);
        section->family = name.family;
        if (!name.family && text_equals(section->name, "COMMON"))
            section->family = FAMILY_BSS;
        section->prefix = name.prefix;
        if (section->flags & FLAG_COLD)
            section->prefix = PREFIX_UNLIKELY;
        if (name.prefix && input_is_look_alike(link, section, name, &functions))
            section->prefix = PREFIX_NONE;
    }
    text_table_free(&functions.table);
}

void link_label_inputs(struct link *link, unsigned jobs)
{
    parallel_for(jobs, link->inputs.count, label_input, link);
}

/* What an output section with a prefixed name holds. */
struct holdings {
    bool has_look_alike_input, has_other_input, has_other_symbol;
    uint64_t namesake_bytes; /* of the symbols that it is named after, with their padding */
};

static void survey_inputs(const struct link *link, struct holdings *contents)
{
    vector_each (section, &link->sections) {
        if (section->output == NO_ROW || !link->output_sections.items[section->output].prefix ||
            !section->size || section->fate == FATE_FOLDED)
            continue;
        if (section->prefix || !section_name_has_prefix(section->name))
            contents[section->output].has_other_input = true;
        else
            contents[section->output].has_look_alike_input = true;
    }
}

static void survey_symbols(const struct link *link, struct holdings *contents)
{
    vector_each (symbol, &link->output_symbols) {
        if (symbol->section == NO_ROW || !symbol->size || (symbol->exported && link->output.has_symbol_table))
            continue;
        const struct output_section *section = &link->output_sections.items[symbol->section];
        if (!section->prefix || !symbol_is_named(symbol))
            continue;
        if (text_equals(symbol->name, section_name_parse(section->name).rest))
            contents[symbol->section].namesake_bytes += align_up(symbol->size, section->alignment);
        else
            contents[symbol->section].has_other_symbol = true;
    }
}

/* Whether each entry leads into the function: as an address, or as a distance from a place in the section. */
static bool is_jump_table(const struct link *link, const struct output_section *section,
                          const struct symbol *function, unsigned width, bool is_relative)
{
    if (function->section == NO_ROW || !section->data || section->size % width)
        return false;
    const uint64_t start = link->output_sections.items[function->section].address + function->value;
    struct cursor entries = {.bytes = output_bytes(section), .big_endian = link->output.big_endian};
    while (entries.at < section->size) {
        const uint64_t entry = cursor_unsigned(&entries, width);
        const uint64_t furthest =
            is_relative ? section->address + section->size + sign_extend(entry, 8 * width) : entry;
        if (furthest - start > function->size + (is_relative ? section->size : 0))
            return false;
    }
    return true;
}

/* A script's .rodata.hot of nameless constants bears the same name, so only the contents can tell. */
static bool belongs_to_function(const struct link *link, const struct output_section *section,
                                struct function_names *functions)
{
    const struct section_name name = section_name_parse(section->name);
    const uint32_t row = namesake_function(name, functions);
    if (row == NO_ROW || name.rest[section_name_owner_length(name.rest)])
        return row != NO_ROW;
    const struct symbol *function = &link->output_symbols.items[row];
    return is_jump_table(link, section, function, 4, true) ||
           is_jump_table(link, section, function, link->output.is_64 ? 8 : 4, false);
}

/* The inputs decide where they explain every byte, and the output's symbols elsewhere. */
static bool output_is_look_alike(const struct link *link, const struct output_section *section,
                                 const struct holdings *contents, struct function_names *functions)
{
    if (contents->has_other_input)
        return false;
    if (contents->has_look_alike_input && !section->bytes[SPAN_UNKNOWN])
        return true;
    if (contents->has_other_symbol)
        return false;
    if (contents->namesake_bytes)
        return contents->namesake_bytes >= section->size;
    return belongs_to_function(link, section, functions);
}

static void label_cut_names(struct link *link)
{
    vector_each (section, &link->sections) {
        struct output_section *output =
            section->output == NO_ROW ? NULL : &link->output_sections.items[section->output];
        if (output && section->prefix && section->prefix == section_name_cut_prefix(output->name))
            output->prefix = section->prefix;
    }
}

void link_label_outputs(struct link *link)
{
    bool any_prefix = false;
    vector_each (section, &link->output_sections) {
        const struct section_name name = section_name_parse(section->name);
        section->family = name.family;
        section->prefix = name.prefix;
        any_prefix |= name.prefix != PREFIX_NONE;
    }
    if (format_traits_of(link)->cuts_names)
        label_cut_names(link);
    if (!any_prefix)
        return;

    struct holdings *contents = memory_zeroed(link->output_sections.count, sizeof *contents);
    struct function_names functions = {.symbols = link->output_symbols.items,
                                       .count = link->output_symbols.count};
    survey_inputs(link, contents);
    survey_symbols(link, contents);
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        struct output_section *section = &link->output_sections.items[row];
        if (section->prefix && output_is_look_alike(link, section, &contents[row], &functions))
            section->prefix = PREFIX_NONE;
    }
    text_table_free(&functions.table);
    free(contents);
}
