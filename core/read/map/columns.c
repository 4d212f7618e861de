/* The maps of lld and mold: numbers, then a name whose indent says what it is.
 *
 *        VMA      LMA     Size Align Out     In      Symbol
 *     201120   201120       26    16 .text
 *     201120   201120       26    16         lib.a(a.o):(.text.f)
 *
 * mold has no LMA, and its sizes are decimal. lld has no LMA for a PE file. */
#include "core/base/text.h"
#include "core/read/map/map.h"

enum {
    OUTPUT_INDENT = 1,
    INPUT_INDENT = 9
};

static bool take_numbers(const struct map *map, char **at, struct map_output *row)
{
    const enum linker linker = map->linker;
    uint64_t alignment = 0;
    if (!map_take_number(at, 16, &row->address))
        return false;
    row->load_address = row->address;
    return (linker == LINKER_MOLD || map->is_of_pe || map_take_number(at, 16, &row->load_address)) &&
           map_take_number(at, linker == LINKER_MOLD ? 10 : 16, &row->size) &&
           map_take_number(at, 10, &alignment);
}

static bool is_section_name(enum linker linker, const char *text)
{
    if (linker == LINKER_MOLD)
        return !text_equals(text, "EHDR") && !text_equals(text, "PHDR") && !text_equals(text, "SHDR");
    return *text && !strstr(text, "= "); /* a script's assignment, which has no text after an overlay */
}

/* A directory is likelier to have ":(" in its name than a section is. */
static char *find_separator(char *text)
{
    char *last = NULL;
    for (char *at = text; (at = strchr(at, ':')); at++)
        if (at[1] == '(')
            last = at;
    return last;
}

static void add_input(struct map *map, char *text, struct map_entry entry)
{
    char *separator = find_separator(text);
    if (!separator || separator == text || !text_ends_with(separator, ")") ||
        text_starts_with(text, "<internal>:"))
        return;
    separator[strlen(separator) - 1] = '\0';
    *separator = '\0';
    entry.name = separator + 2;
    entry.is_run = text_starts_with(entry.name, ".eh_frame+0x");
    if (entry.is_run)
        entry.name = ".eh_frame";
    map_add_entry(map, entry, text);
}

void map_parse_columns(struct map *map)
{
    for (char *at; (at = lines_next(&map->lines));) {
        struct map_output row = {.line = map->lines.number, .row = NO_ROW};
        if (!take_numbers(map, &at, &row))
            continue;
        row.name = at + (*at == ' ');
        const size_t indent = strspn(at, " ");
        if (indent == INPUT_INDENT && text_starts_with(at + indent, ". "))
            map_add_skip(map, at + indent, row.address, row.size);
        else if (indent == INPUT_INDENT)
            add_input(map, line_trim(at), (struct map_entry){.address = row.address, .size = row.size});
        else if (indent == OUTPUT_INDENT && is_section_name(map->linker, line_trim(at)))
            vector_push(&map->outputs, row);
    }
}
