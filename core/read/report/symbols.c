/* The symbols of the inputs and of the output. */
#include "core/base/hash.h"
#include "core/read/report/tables.h"

enum {
    LARGEST_TYPE_OR_BINDING = 15
};

static struct symbol symbol_at_hand(struct reader *reader)
{
    struct symbol symbol = {.name = name_at(reader, "name"), .next_in_section = NO_ROW};
    symbol.value = number_at(reader, "value", UINT64_MAX);
    symbol.size = number_at(reader, "size", UINT64_MAX);
    symbol.type = (uint8_t)number_at(reader, "type", LARGEST_TYPE_OR_BINDING);
    symbol.binding = (uint8_t)number_at(reader, "binding", LARGEST_TYPE_OR_BINDING);
    symbol.visibility = (uint8_t)number_at(reader, "visibility", VISIBILITY_PROTECTED);
    symbol.absolute = flag_at(reader, "absolute");
    symbol.undefined = flag_at(reader, "undefined");
    if (symbol_is_named(&symbol))
        symbol.name_hash = (uint32_t)hash_string(symbol.name);
    return symbol;
}

void read_symbol(struct reader *reader)
{
    struct link *link = reader->link;
    const struct input *input = &link->inputs.items[reader->filling];
    for (; reader->position >= input->first_symbol + input->symbol_count; input++)
        reader->filling++;
    struct symbol symbol = symbol_at_hand(reader);
    symbol.section = section_at(reader, "section");
    insist(reader, symbol.section == NO_ROW || link->sections.items[symbol.section].input == reader->filling,
           "`section` belongs to another input");
    vector_push(&link->symbols, symbol);
    vector_push(&link->symbol_digests, number_at(reader, "digest", UINT64_MAX));
}

void read_output_symbol(struct reader *reader)
{
    struct link *link = reader->link;
    struct symbol symbol = symbol_at_hand(reader);
    symbol.exported = flag_at(reader, "exported");
    symbol.section = index_at(reader, "section", link->output_sections.count);
    insist(reader,
           symbol.section == NO_ROW || symbol.value <= link->output_sections.items[symbol.section].size,
           "it lies outside its section");
    vector_push(&link->output_symbols, symbol);
    vector_push(&link->symbol_versions, optional_name_at(reader, "version"));
}

/* Backward, so that each section's chain ends up in table order. */
void chain_symbols(struct link *link)
{
    for (uint32_t row = link->symbols.count; row--;) {
        struct symbol *symbol = &link->symbols.items[row];
        if (symbol->section == NO_ROW || !symbol_is_named(symbol))
            continue;
        struct input_section *section = &link->sections.items[symbol->section];
        if (section->kind != SECTION_GROUP) {
            symbol->next_in_section = section->first_symbol;
            section->first_symbol = row;
        }
    }
}
