#include "core/read/map/map.h"

#include <ctype.h>
#include <errno.h>

#include "core/base/text.h"

#define LLD_LINK_HEADING "Address  Size     Align Out "

static bool has_line(const char *text, const char *start)
{
    for (const char *at = text; (at = strstr(at, start)); at++)
        if (at == text || at[-1] == '\n' || at[-1] == '\r')
            return true;
    return false;
}

/* GNU ld and gold translate their headings, but not these marks. */
enum linker map_recognise(const char *text)
{
    if (strstr(text, " LMA     Size Align Out ") || text_starts_with(text, LLD_LINK_HEADING))
        return LINKER_LLD;
    if (strstr(text, " VMA       Size Align Out "))
        return LINKER_MOLD;
    if (text_starts_with(text, "# Path: ") && has_line(text, "# Object files:"))
        return LINKER_LD64_LLD;
    if (has_line(text, "*default*  "))
        return LINKER_BFD;
    return has_line(text, " ** ") && strstr(text, " 0x00") ? LINKER_GOLD : LINKER_UNKNOWN;
}

bool map_parse(struct map *map, const char *path, struct error *error)
{
    *map = (struct map){0};
    if (!lines_open(&map->lines, path, "a linker's map", error))
        return false;
    map->linker = map_recognise(map->lines.text);
    map->is_of_pe = map->linker == LINKER_BFD ? !!strstr(map->lines.text, " __section_alignment__ = ")
                                              : text_starts_with(map->lines.text, LLD_LINK_HEADING);
    if (!map->linker && strstr(map->lines.text, " Preferred load address is "))
        return error_set(
            error, "%s: is a map of /map, which lists no input sections; link with lld-link /lldmap:FILE",
            path);
    if (map->linker == LINKER_LLD || map->linker == LINKER_MOLD)
        map_parse_columns(map);
    else if (map->linker == LINKER_LD64_LLD)
        map_parse_ld64(map);
    else if (map->linker)
        map_parse_gnu(map);
    if (map->outputs.count)
        return true;
    const char *cause = map->linker ? "lists no output section" : "is not a map of GNU ld, gold, lld or mold";
    return error_set(error, "%s: %s; link with -Wl,-Map=FILE to write a map", path,
                     map->lines.size ? cause : "is empty");
}

void map_free(struct map *map)
{
    lines_close(&map->lines);
    vector_free(&map->outputs);
    vector_free(&map->regions);
    vector_free(&map->skips);
    vector_free(&map->entries);
    vector_free(&map->files);
    vector_free(&map->loaded);
    vector_free(&map->stand_ins);
    text_table_free(&map->files_by_name);
}

uint32_t map_name_file(struct map *map, const char *printed)
{
    uint32_t *slot = text_table_slot(&map->files_by_name, 0, printed, strlen(printed));
    if (*slot == NO_ROW) {
        *slot = map->files.count;
        vector_push(&map->files, (struct map_file){.printed = printed, .source = NO_ROW});
    }
    return *slot;
}

static bool is_common_block(const char *name)
{
    static const char *const names[] = {"LARGE_COMMON", ".common", ".tls_common", ".tcommon", ".scommon"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_equals(name, names[i]))
            return true;
    return false;
}

void map_add_entry(struct map *map, struct map_entry entry, const char *file)
{
    entry.file = map_name_file(map, file);
    map->files.items[entry.file].has_sections = true;
    if (!map->outputs.count) /* GNU ld and gold list what they discarded first */
        return;
    entry.output = map->outputs.count - 1;
    entry.line = map->lines.number;
    if (is_common_block(entry.name))
        entry.name = "COMMON";
    vector_push(&map->entries, entry);
}

bool map_take_number(char **at, int radix, uint64_t *number)
{
    const char *digits = *at + strspn(*at, " ");
    if (!isxdigit((unsigned char)*digits)) /* strtoull() would take a sign */
        return false;
    char *end = NULL;
    errno = 0;
    const uint64_t value = strtoull(digits, &end, radix);
    if (errno || (*end && *end != ' '))
        return false;
    *at = end;
    *number = value;
    return true;
}

bool map_entry_may_be_synthetic(const struct map *map, const struct map_entry *entry)
{
    static const char *const stems[] = {".branch_lt",
                                        ".dynamic",
                                        ".dynbss",
                                        ".dynsbss",
                                        ".dynstr",
                                        ".dynsym",
                                        ".eh_frame_hdr",
                                        ".glink",
                                        ".glue_7",
                                        ".glue_7t",
                                        ".gnu.hash",
                                        ".gnu.version",
                                        ".gnu.version_d",
                                        ".gnu.version_r",
                                        ".got",
                                        ".hash",
                                        ".igot",
                                        ".interp",
                                        ".iplt",
                                        ".note.gnu.build-id",
                                        ".note.gnu.property",
                                        ".note.package",
                                        ".plt",
                                        ".sframe",
                                        ".sfpr",
                                        ".tdata.dyn",
                                        ".text.stm32l4xx_veneer",
                                        ".v4_bx",
                                        ".vfp11_veneer"};
    if (map->linker != LINKER_BFD)
        return false;
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (text_has_stem(entry->name, stems[i]))
            return true;
    const bool holds_relocations =
        text_starts_with(entry->name, ".rel") && !text_starts_with(entry->name, ".relo");
    return holds_relocations || text_ends_with(entry->name, ".stub") ||
           text_ends_with(entry->name, ".__stub");
}
