/* An import library has a member for each of thousands of names. Their sections are a few bytes of relocated
 * fields, which would fit anywhere, so the output's list of imports has to say which can be there. */
#include "core/base/text.h"
#include "core/place/evidence/evidence.h"

enum {
    HINT_SIZE = 2
};

#define SLOT_PREFIX "__imp_"

/* A short member has no sections, and a long one has the name in .idata$6. Null for any other input. */
static const char *imported_name(const struct link *link, const struct input *input)
{
    each_section_of (row, input) {
        const struct input_section *section = &link->sections.items[row];
        if (section->size && text_equals(section->name, ".idata$6"))
            return bytes_string(section_bytes(section), HINT_SIZE);
    }
    const struct symbol *slot = input->symbol_count ? &link->symbols.items[input->first_symbol] : NULL;
    return input->section_count == 1 && slot && text_starts_with(slot->name, SLOT_PREFIX)
               ? slot->name + strlen(SLOT_PREFIX)
               : NULL;
}

static bool defines_slot(const struct link *link, const struct input *input)
{
    each_symbol_of (row, input)
        if (!link->symbols.items[row].undefined &&
            text_starts_with(link->symbols.items[row].name, SLOT_PREFIX))
            return true;
    return false;
}

void imports_match_members(struct placer *placer)
{
    const struct link *link = placer->link;
    if (!link->linker_ranges.count)
        return;
    struct text_table imports = {0};
    vector_each (symbol, &link->output_symbols)
        if (symbol->undefined)
            *text_table_slot(&imports, 0, symbol->name, strlen(symbol->name)) = 0;
    for (uint32_t index = 0; index < link->inputs.count; index++) {
        const struct input *input = &link->inputs.items[index];
        const char *name = input->optional && defines_slot(link, input) ? imported_name(link, input) : NULL;
        if (!name)
            continue;
        placer->inputs[index].is_imported = text_table_find(&imports, 0, name, strlen(name)) != NO_ROW;
        each_section_of (row, input)
            placer->sections[row].is_absent = !placer->inputs[index].is_imported;
    }
    text_table_free(&imports);
}
