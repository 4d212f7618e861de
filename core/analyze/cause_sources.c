#include "core/analyze/cause_sources.h"

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/model/source_map.h"

enum {
    AMBIGUOUS = NO_ROW - 1
};

static const struct source_run *source_in_section(const struct link *link, uint32_t row, const char *name)
{
    const struct input_section *section = &link->sections.items[row];
    uint64_t offset = 0;
    each_defined_symbol (symbol, link, section)
        if (name && text_equals(link->symbols.items[symbol].name, name))
            offset = link->symbols.items[symbol].value;
    if (!link->has_output)
        return source_at(link, row, offset);
    const bool is_exact = section->fate == FATE_PLACED && !(offset && section->shrunk_by);
    return is_exact ? source_at(link, section->output, section->offset + offset) : NULL;
}

/* Each name's row, unless several places have that name. */
static struct text_table index_output_symbols(const struct link *link)
{
    struct text_table rows = {0};
    const struct symbol *symbols = link->output_symbols.items;
    for (uint32_t row = 0; row < link->output_symbols.count; row++) {
        if (symbols[row].section == NO_ROW || !symbol_is_named(&symbols[row]))
            continue;
        uint32_t *first = text_table_slot(&rows, 0, symbols[row].name, strlen(symbols[row].name));
        if (slot_keep_first(first, row) != AMBIGUOUS &&
            (symbols[*first].section != symbols[row].section || symbols[*first].value != symbols[row].value))
            *first = AMBIGUOUS;
    }
    return rows;
}

static const struct source_run *source_of_name(const struct link *link, const struct text_table *rows,
                                               const char *name)
{
    const uint32_t row = text_table_find(rows, 0, name, strlen(name));
    const struct symbol *symbol = row < AMBIGUOUS ? &link->output_symbols.items[row] : NULL;
    return symbol ? source_at(link, symbol->section, symbol->value) : NULL;
}

const struct source_run **causes_find_sources(struct arena *arena, const struct findings *findings,
                                              const struct link *link)
{
    const struct source_run **runs = arena_allocate(arena, findings->causes.count, sizeof(void *));
    struct text_table rows = index_output_symbols(link);
    for (uint32_t row = 0; row < findings->causes.count; row++) {
        const struct cause *cause = &findings->causes.items[row];
        const char *name = cause->symbol_count ? findings->symbols.items[cause->first_symbol] : NULL;
        if (cause->section != NO_ROW)
            runs[row] = source_in_section(link, cause->section, name);
        else if (name)
            runs[row] = source_of_name(link, &rows, name);
    }
    text_table_free(&rows);
    return runs;
}
