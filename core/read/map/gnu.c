/* The maps of GNU ld and gold. Their headings are translated, so only the shape of a line counts: a name, an
 * address and a size. An output section starts in the first column, and an input in the second.
 *
 *     .text           0x0000000000001040      0x126 load address 0x0000000000008000
 *      .text.a_long_name
 *                     0x0000000000001040       0x26 lib.a(a.o)
 */
#include "core/base/text.h"
#include "core/read/map/map.h"

struct row {
    char *name; /* with its indent; empty if it was wrapped onto the line before */
    char *rest;
    uint64_t address, size;
};

static bool take_hex(char **at, uint64_t *number)
{
    return text_starts_with(*at + strspn(*at, " "), "0x") && map_take_number(at, 16, number);
}

static bool split_row(char *line, struct row *row)
{
    for (char *at = line; (at = strchr(at, ' ')); at += strspn(at, " ")) {
        char *rest = at;
        if (take_hex(&rest, &row->address) && take_hex(&rest, &row->size)) {
            row->name = line;
            row->rest = line_trim(rest);
            *at = '\0';
            return true;
        }
    }
    return false;
}

static bool is_data_statement(const char *text)
{
    static const char *const starts[] = {"BYTE 0x", "SHORT 0x", "LONG 0x", "QUAD 0x", "SQUAD 0x"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with(text, starts[i]))
            return true;
    return false;
}

/* With LTO, GNU ld may credit what it makes to its stand-in for a file of bytecode. */
static bool is_linkers_own(const char *file)
{
    return text_equals(file, "linker stubs") || text_equals(file, "dll stuff") ||
           text_ends_with(file, " (symbol from plugin)");
}

/* GNU ld gives a merge section that added nothing a false size, which runs into whatever follows. */
static void end_last_entry(struct map *map, uint64_t address)
{
    struct map_entry *last = map->entries.count ? &map->entries.items[map->entries.count - 1] : NULL;
    if (map->linker == LINKER_BFD && last && last->output + 1 == map->outputs.count &&
        address >= last->address)
        last->size = smaller_of(last->size, address - last->address);
}

static void end_output(struct map *map)
{
    if (map->outputs.count) {
        const struct map_output *output = &map->outputs.items[map->outputs.count - 1];
        end_last_entry(map, output->address + output->size);
    }
}

static void note_contents(struct map_output *output, const char *name)
{
    const bool is_zeros = text_equals(name, "*fill*") || text_equals(name, "COMMON") ||
                          text_has_stem(name, ".bss") || text_has_stem(name, ".sbss") ||
                          text_has_stem(name, ".noinit");
    output->has_zeros |= is_zeros;
    output->has_contents |= !is_zeros;
}

/* The words before it are translated. */
static uint64_t load_address_of(const struct row *row)
{
    char *at = strstr(row->rest, " 0x");
    uint64_t address = 0;
    return at && take_hex(&at, &address) ? address : row->address;
}

static void add_row(struct map *map, const struct row *row, char *line_before)
{
    if (text_equals(row->name, "*default*")) { /* it closes the memory regions, which look like sections */
        vector_each (region, &map->outputs)
            vector_push(&map->regions, *region);
        map->outputs.count = map->entries.count = map->skips.count = 0;
    } else if (row->name[0] != ' ') {
        end_output(map);
        vector_push(&map->outputs, (struct map_output){row->name, row->address, row->size, map->lines.number,
                                                       NO_ROW, load_address_of(row), false, false});
    } else {
        if (row->size)
            end_last_entry(map, row->address);
        const struct map_entry entry = {.name = row->name + 1, .address = row->address, .size = row->size};
        uint64_t end = 0; /* an assignment comes before the fill that it makes, and shows where that ends */
        if (text_equals(entry.name, "*fill*") && take_hex(&line_before, &end) &&
            end == row->address + row->size)
            map_add_skip(map, line_trim(line_before), row->address, row->size);
        if (row->size && map->outputs.count)
            note_contents(&map->outputs.items[map->outputs.count - 1], entry.name);
        if (entry.name[0] != '*' && row->rest[0] && !is_data_statement(row->rest) &&
            !is_linkers_own(row->rest))
            map_add_entry(map, entry, row->rest);
    }
}

/* "OUTPUT(app elf64-x86-64)" */
static const char *take_output_name(char *line)
{
    char *format = strrchr(line, ' ');
    if (format)
        *format = '\0';
    return line + strlen("OUTPUT(");
}

static bool split_indented_row(char *line, struct row *row)
{
    const bool is_input = line[0] == ' ' && line[1] && line[1] != ' ';
    if (!split_row(line + is_input, row))
        return false;
    row->name = line;
    return true;
}

void map_parse_gnu(struct map *map)
{
    char *wrapped_name = NULL;
    char nothing[] = "";
    for (char *line, *line_before = nothing; (line = lines_next(&map->lines)); line_before = line) {
        char *name_before = wrapped_name;
        wrapped_name = NULL;
        struct row row;
        if (text_starts_with(line, "LOAD ") && line[strlen("LOAD ")] != ' ') {
            const uint32_t file = map_name_file(map, line_trim(line + strlen("LOAD ")));
            vector_push(&map->loaded, file);
        } else if (text_starts_with(line, "OUTPUT(")) {
            map->output_name = take_output_name(line);
        } else if (split_indented_row(line, &row)) {
            row.name = row.name[0] ? row.name : name_before;
            if (row.name)
                add_row(map, &row, line_before);
        } else if (strspn(line, " ") < 2 && *line_trim(line)) {
            wrapped_name = line;
        }
    }
    end_output(map);
}
