/* The symbols of the inputs and of the output. */
#include "core/read/report/reader.h"

static struct symbol symbol_at_hand(struct reader *reader)
{
    struct symbol symbol = {.name = name_at(reader, "name")};
    symbol.value = number_at(reader, "value", UINT64_MAX);
    symbol.size = number_at(reader, "size", UINT64_MAX);
    symbol.type = (uint8_t)number_at(reader, "type", UINT8_MAX);
    symbol.binding = (uint8_t)number_at(reader, "binding", UINT8_MAX);
    symbol.visibility = (uint8_t)number_at(reader, "visibility", VISIBILITY_PROTECTED);
    symbol.absolute = flag_at(reader, "absolute");
    symbol.undefined = flag_at(reader, "undefined");
    return symbol;
}

void read_symbol(struct reader *reader)
{
    struct link *link = reader->link;
    struct symbol symbol = symbol_at_hand(reader);
    symbol.section = section_at(reader, "section");
    vector_push(&link->symbols, symbol);
    vector_push(&link->symbol_digests, number_at(reader, "digest", UINT64_MAX));
}

void read_output_symbol(struct reader *reader)
{
    struct link *link = reader->link;
    struct symbol symbol = symbol_at_hand(reader);
    symbol.exported = flag_at(reader, "exported");
    symbol.section = index_at(reader, "section", link->output_sections.count);
    vector_push(&link->output_symbols, symbol);
    vector_push(&link->symbol_versions, optional_name_at(reader, "version"));
}
