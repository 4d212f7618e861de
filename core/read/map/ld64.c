/* The map of ld64.lld: tables of files, sections and symbols, with tabs between the columns.
 *
 *     [  1] a.o
 *     0x100000780  0x000002B4  __TEXT  __text
 *     0x100000780  0x00000010  [  1] _main
 *
 * It lists symbols and not atoms. An alias has no size, and neither has a function that was folded. */
#include "core/base/text.h"
#include "core/read/map/map.h"

enum part {
    PART_OTHER,
    PART_FILES,
    PART_SECTIONS,
    PART_SYMBOLS
};

struct parser {
    struct map *map;
    row_list files; /* by their number, less one */
    uint32_t output;
};

static bool take_column(char **at, uint64_t *number)
{
    char *tab = strchr(*at, '\t');
    if (tab)
        *tab = ' ';
    return tab && map_take_number(at, 16, number);
}

static bool take_file_number(char **at, uint64_t *number)
{
    *at += strspn(*at, " ");
    char *end = **at == '[' ? strstr(*at, "] ") : NULL;
    if (!end)
        return false;
    *end = ' ';
    ++*at;
    const bool is_number = map_take_number(at, 10, number) && *at == end;
    *at = end + 2;
    return is_number;
}

/* File 0 is the linker itself. */
static void read_file(struct parser *parser, char *at)
{
    uint64_t number = 0;
    if (!take_file_number(&at, &number) || number != parser->files.count + UINT64_C(1))
        return;
    const uint32_t file = map_name_file(parser->map, at);
    parser->map->files.items[file].has_sections = true;
    vector_push(&parser->files, file);
}

static void read_section(struct map *map, char *at)
{
    struct map_output output = {.line = map->lines.number, .row = NO_ROW};
    char *tab = take_column(&at, &output.address) && take_column(&at, &output.size) ? strchr(at, '\t') : NULL;
    if (!tab)
        return;
    *tab = ',';
    output.name = at + 1;
    vector_push(&map->outputs, output);
}

/* The map credits a stub or a slot to the file that defines its symbol. */
static bool is_linkers_table(const char *name)
{
    return text_ends_with(name, ",__stubs") || text_ends_with(name, ",__la_symbol_ptr") ||
           text_ends_with(name, ",__got") || text_ends_with(name, ",__thread_ptrs");
}

/* Sections and symbols are both in the order of their addresses. Strings and unwind records are not copied
 * whole, so their rows say nothing of an atom. */
static void read_symbol(struct parser *parser, char *at)
{
    struct map *map = parser->map;
    struct map_entry entry = {.line = map->lines.number};
    uint64_t number = 0;
    if (!take_column(&at, &entry.address) || !take_column(&at, &entry.size) ||
        !take_file_number(&at, &number) || number - 1 >= parser->files.count || !map->outputs.count ||
        text_starts_with(at, "literal string: "))
        return;
    while (parser->output + 1 < map->outputs.count &&
           map->outputs.items[parser->output + 1].address <= entry.address)
        parser->output++;
    entry.file = parser->files.items[number - 1];
    entry.output = parser->output;
    entry.name = map->outputs.items[entry.output].name;
    entry.is_run = text_ends_with(entry.name, ",__eh_frame");
    entry.symbol = entry.is_run ? NULL : at;
    if (!is_linkers_table(entry.name))
        vector_push(&map->entries, entry);
}

static enum part part_after(const char *heading, enum part part)
{
    if (text_starts_with(heading, "# Address"))
        return part;
    return text_equals(heading, "# Object files:") ? PART_FILES
           : text_equals(heading, "# Sections:")   ? PART_SECTIONS
           : text_equals(heading, "# Symbols:")    ? PART_SYMBOLS
                                                   : PART_OTHER;
}

void map_parse_ld64(struct map *map)
{
    struct parser parser = {.map = map};
    enum part part = PART_OTHER;
    for (char *at; (at = lines_next(&map->lines));) {
        if (text_starts_with(at, "# Path: "))
            map->output_name = at + strlen("# Path: ");
        else if (at[0] == '#')
            part = part_after(line_trim(at), part);
        else if (part == PART_FILES)
            read_file(&parser, at);
        else if (part == PART_SECTIONS)
            read_section(map, line_trim(at));
        else if (part == PART_SYMBOLS)
            read_symbol(&parser, at);
    }
    vector_free(&parser.files);
}
