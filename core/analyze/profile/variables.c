/* Lists the build's variables: those of the inputs, then those that only the output's symbols show. */
#include "core/analyze/profile/gather.h"
#include "core/base/sort.h"
#include "core/target/arch.h"

/* In `output_names`: several places have this name. */
static const uint32_t SEVERAL = NO_ROW - 1;

struct search {
    struct gathering *gathering;
    const struct link *link;
    struct text_table output_names; /* rows of output symbols */
    struct text_table definitions;  /* for a global name, the input symbol that the linker chose */
    struct number_table copied;     /* the addresses of copy relocations */
    keyed_list by_offset;
};

static bool is_output_variable(const struct link *link, const struct symbol *symbol)
{
    return symbol_is_variable(symbol) && (link->output_sections.items[symbol->section].flags & FLAG_LOADED);
}

static bool section_is_in_build(const struct link *link, const struct input_section *section)
{
    return (section->flags & FLAG_LOADED) && section->fate != FATE_DISCARDED &&
           link->inputs.items[section->input].used == USAGE_USED;
}

static void index_output(struct search *search)
{
    const struct link *link = search->link;
    for (uint32_t row = 0; row < link->output_symbols.count; row++) {
        const struct symbol *symbol = &link->output_symbols.items[row];
        if (!is_output_variable(link, symbol))
            continue;
        uint32_t *slot = text_table_slot(&search->output_names, 0, symbol->name, strlen(symbol->name));
        if (*slot == NO_ROW)
            *slot = row;
        else if (*slot != SEVERAL && (link->output_symbols.items[*slot].section != symbol->section ||
                                      link->output_symbols.items[*slot].value != symbol->value))
            *slot = SEVERAL;
    }
    for (uint32_t i = 0; i < link->dynamic_relocations.count; i++) {
        const struct dynamic_relocation *relocation = &link->dynamic_relocations.items[i];
        if (relocation->type && relocation->type == arch_of(link)->dynamic.copy)
            *number_table_slot(&search->copied, relocation->address) = 0;
    }
}

static const struct symbol *only_output_symbol(const struct search *search, const char *name)
{
    const uint32_t row = text_table_find(&search->output_names, 0, name, strlen(name));
    return row >= SEVERAL ? NULL : &search->link->output_symbols.items[row];
}

/* A definition that the output shows comes first; then, as in a link, strong, common and weak. */
static unsigned strength(const struct search *search, const struct symbol *symbol)
{
    const struct input_section *section = &search->link->sections.items[symbol->section];
    const struct symbol *linked = only_output_symbol(search, symbol->name);
    if (linked && section_has_offset(section) && linked->section == section->output &&
        linked->value == section->offset + symbol->value)
        return 3;
    if (symbol->binding != BINDING_GLOBAL || section->group != NO_ROW)
        return 0;
    return section->index == COMMON_INDEX ? 1 : 2;
}

static void resolve_globals(struct search *search)
{
    const struct link *link = search->link;
    for (uint32_t row = 0; row < link->symbols.count; row++) {
        const struct symbol *symbol = &link->symbols.items[row];
        if (symbol->binding == BINDING_LOCAL || !symbol_is_variable(symbol) ||
            !section_is_in_build(link, &link->sections.items[symbol->section]))
            continue;
        uint32_t *chosen = text_table_slot(&search->definitions, 0, symbol->name, strlen(symbol->name));
        if (*chosen == NO_ROW || strength(search, symbol) > strength(search, &link->symbols.items[*chosen]))
            *chosen = row;
    }
}

static bool is_overridden(const struct search *search, uint32_t row)
{
    const struct symbol *symbol = &search->link->symbols.items[row];
    if (symbol->binding == BINDING_LOCAL)
        return false;
    /* Objects alone may belong to several programs, each with its own strong definition. */
    if (!search->link->has_output && strength(search, symbol) == 2)
        return false;
    return text_table_find(&search->definitions, 0, symbol->name, strlen(symbol->name)) != row;
}

/* A merged or unfollowed section gives no offset, but the output's symbol of that name may. */
static void locate(const struct search *search, const struct symbol *symbol, struct datum *datum)
{
    const struct input_section *section = &search->link->sections.items[symbol->section];
    datum->output = section->output;
    if (section_has_offset(section)) {
        datum->offset = section->offset + symbol->value;
        datum->located = true;
        return;
    }
    const struct symbol *linked = only_output_symbol(search, symbol->name);
    if (linked && linked->size == symbol->size &&
        (symbol->binding != BINDING_LOCAL || linked->section == section->output)) {
        datum->output = linked->section;
        datum->offset = linked->value;
        datum->located = true;
    }
}

/* Symbols at one offset are aliases, and the compiler labels them by the one that is not. */
static void gather_section(struct search *search, uint32_t section_row)
{
    const struct link *link = search->link;
    const struct input_section *section = &link->sections.items[section_row];
    search->by_offset.count = 0;
    each_defined_symbol (row, link, section) {
        const struct symbol *symbol = &link->symbols.items[row];
        if (symbol_is_variable(symbol) && symbol->size && !is_overridden(search, row))
            vector_push(&search->by_offset, (struct keyed_row){symbol->value, row});
    }
    if (!search->by_offset.count)
        return;
    sort_keyed_rows(search->by_offset.items, search->by_offset.count);

    const enum exemption exemption = section_exemption(link, section);
    uint32_t row = NO_ROW;
    vector_each (item, &search->by_offset) {
        const struct symbol *symbol = &link->symbols.items[item->row];
        if (row == NO_ROW || item->key != item[-1].key) {
            struct datum datum = {.name = symbol->name, .size = symbol->size, .section = section_row};
            datum.exemption = name_is_reserved(symbol->name) ? EXEMPTION_RESERVED : exemption;
            locate(search, symbol, &datum);
            row = gather_datum(search->gathering, datum);
        }
        gather_match(search->gathering, row, profile_find_symbol(search->gathering->profile, symbol->name),
                     symbol->name);
    }
}

static enum exemption output_exemption(const struct search *search, const struct symbol *symbol)
{
    const struct output_section *output = &search->link->output_sections.items[symbol->section];
    if (number_table_find(&search->copied, output->address + symbol->value) != NO_ROW)
        return EXEMPTION_DECLARATION;
    if (name_is_reserved(symbol->name))
        return EXEMPTION_RESERVED;
    return output->family == FAMILY_NONE || (output->flags & FLAG_CODE) ? EXEMPTION_EXPLICIT_SECTION
                                                                        : EXEMPTION_NONE;
}

static void gather_output(struct search *search)
{
    struct gathering *gathering = search->gathering;
    for (uint32_t i = 0; i < search->link->output_symbols.count; i++) {
        const struct symbol *symbol = &search->link->output_symbols.items[i];
        if (!is_output_variable(search->link, symbol) || !symbol->size)
            continue;
        const uint32_t entry = profile_find_symbol(gathering->profile, symbol->name);
        uint32_t row = number_table_find(&gathering->located, offset_key(symbol->section, symbol->value));
        if (row == NO_ROW)
            row = gather_datum(gathering, (struct datum){.name = symbol->name,
                                                         .size = symbol->size,
                                                         .section = NO_ROW,
                                                         .output = symbol->section,
                                                         .offset = symbol->value,
                                                         .located = true,
                                                         .exemption = output_exemption(search, symbol)});
        /* An alias in .dynsym comes long after its twin in .symtab, and must not count again. */
        else if (entry == NO_ROW || gathering->tallies[entry].definitions)
            continue;
        gather_match(gathering, row, entry, symbol->name);
    }
}

void gather_variables(struct gathering *gathering)
{
    struct search search = {.gathering = gathering, .link = gathering->link};
    index_output(&search);
    resolve_globals(&search);
    for (uint32_t row = 0; row < search.link->sections.count; row++)
        if (section_is_in_build(search.link, &search.link->sections.items[row]))
            gather_section(&search, row);
    gather_output(&search);
    text_table_free(&search.output_names);
    text_table_free(&search.definitions);
    number_table_free(&search.copied);
    vector_free(&search.by_offset);
}
