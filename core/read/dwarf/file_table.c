#include "core/read/dwarf/file_table.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/read/dwarf/paths.h"

/* To give the files, libdw runs the whole line program, and sorts and keeps its rows. That would take most of
 * the time and memory, so it gets a copy of the header that says the table ends there. */
static struct bytes cut_out_header(struct file_table *table, struct bytes lines, bool big_endian)
{
    struct cursor cursor = {.bytes = lines, .big_endian = big_endian};
    const unsigned width = cursor_unsigned(&cursor, 4) == UINT32_MAX ? 8 : 4;
    const uint64_t start = cursor.at = width == 8 ? 12 : 4;
    const bool gives_sizes = cursor_unsigned(&cursor, 2) >= 5; /* of an address and of a segment */
    cursor.at += gives_sizes ? 2 : 0;
    const uint64_t rest = cursor_unsigned(&cursor, width);
    if (cursor.failed || !bytes_at(lines, cursor.at, rest))
        return (struct bytes){0};
    const uint64_t size = cursor.at + rest;
    table->header = memory_zeroed((size_t)size + sizeof(uint64_t), 1); /* libdw may look just past the end */
    memcpy(table->header, lines.data, (size_t)size);
    store_unsigned(table->header + start - width, width, big_endian, size - start);
    if (gives_sizes) /* libdw holds it against the class of the frame */
        table->header[start + 2] = sizeof(uint64_t);
    return (struct bytes){table->header, size};
}

/* As <artificial>, which is the unit of GCC's LTO, <built-in> and <stdin>. libdw calls no file ???. */
static bool is_placeholder(const char *name)
{
    return !name || !*name || path_base_name(name)[0] == '<' || text_equals(name, "???");
}

void file_table_name_unit(struct file_table *table, Dwarf_Die *unit, struct arena *arena)
{
    const char *name = entry_string(unit, DW_AT_name);
    if (is_placeholder(name))
        return;
    /* rustc adds the name of the codegen unit. */
    const char *tail = strstr(name, "/@/");
    table->unit =
        source_path(arena, table->directory, tail ? arena_copy(arena, name, (size_t)(tail - name)) : name);
}

struct file_table *file_table_open(Dwarf_Die *unit, const struct debug_sections *sections,
                                   struct arena *arena)
{
    struct file_table *table = memory_zeroed(1, sizeof *table);
    table->directory = entry_string(unit, DW_AT_comp_dir);
    file_table_name_unit(table, unit, arena);
    struct debug_sections own = {.big_endian = sections->big_endian};
    own.of[DEBUG_STR] = sections->of[DEBUG_STR];
    own.of[DEBUG_LINE_STR] = sections->of[DEBUG_LINE_STR];
    own.of[DEBUG_LINE] = cut_out_header(
        table, entry_contribution(unit, DW_AT_stmt_list, sections->of[DEBUG_LINE]), sections->big_endian);
    table->handle = handle_open(&own);
    Dwarf_Off next = 0;
    Dwarf_CU *no_unit = NULL;
    if (dwarf_next_lines(table->handle.dwarf, 0, &next, &no_unit, &table->files, &table->count, NULL, NULL) !=
        0)
        table->count = 0;
    table->paths = memory_zeroed(table->count, sizeof *table->paths);
    return table;
}

void file_table_close(struct file_table *table)
{
    if (!table)
        return;
    handle_close(&table->handle);
    free(table->header);
    free(table->paths);
    free(table);
}

/* In version 5 the first directory is the compiler's own, so libdw has put it in front already. */
static bool starts_in_directory(const struct file_table *table, const char *name)
{
    const char *const *directories = NULL;
    size_t count = 0;
    return table->directory && dwarf_getsrcdirs(table->files, &directories, &count) == 0 && count &&
           directories[0] && text_equals(directories[0], table->directory) &&
           text_starts_with(name, table->directory) && name[strlen(table->directory)] == '/';
}

bool file_table_path(struct file_table *table, uint64_t number, struct arena *arena, const char **path)
{
    if (number >= table->count)
        return false;
    const char *name = table->paths[number] ? NULL : dwarf_filesrc(table->files, (size_t)number, NULL, NULL);
    if (!is_placeholder(name))
        table->paths[number] =
            source_path(arena, starts_in_directory(table, name) ? NULL : table->directory, name);
    *path = table->paths[number];
    return true;
}
