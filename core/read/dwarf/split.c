/* With -gsplit-dwarf the program keeps a skeleton of each unit, and the addresses. The entries are in a .dwo
 * file or a package. They count addresses and ranges from the skeleton's share of those sections, so with
 * just that share beside them libdw reads them as a file of their own. */
#include "core/base/text.h"
#include "core/read/dwarf/module.h"
#include "core/read/file.h"

enum {
    INDEX_HEADER_SIZE = 16,
    MOST_COLUMNS = 16
};

/* .debug_cu_index: a hash table of IDs, the rows that they stand for, then offsets and sizes by row. */
struct index {
    struct cursor cursor;
    uint64_t columns, units, slots;
    bool is_version_5;
};

static struct index open_index(const struct package *package)
{
    struct index index = {.cursor = {.bytes = package->sections.of[DEBUG_CU_INDEX],
                                     .big_endian = package->sections.big_endian}};
    index.is_version_5 = cursor_unsigned(&index.cursor, 2) == 5;
    index.cursor.at = 4;
    index.columns = cursor_unsigned(&index.cursor, 4);
    index.units = cursor_unsigned(&index.cursor, 4);
    index.slots = cursor_unsigned(&index.cursor, 4);
    return index;
}

static uint64_t index_number(struct index *index, uint64_t offset, unsigned width)
{
    index->cursor.at = INDEX_HEADER_SIZE + offset;
    return cursor_unsigned(&index->cursor, width);
}

/* Row 0 names the columns, and the rows of sizes follow those of offsets. */
static uint64_t index_cell(struct index *index, uint64_t row, uint64_t column)
{
    return index_number(index, 12 * index->slots + 4 * (row * index->columns + column), 4);
}

bool package_index(struct package *package)
{
    struct index index = open_index(package);
    for (uint64_t slot = 0; slot < index.slots && !index.cursor.failed; slot++) {
        const uint64_t row = index_number(&index, 8 * index.slots + 4 * slot, 4);
        if (row)
            *number_table_slot(&package->rows, index_number(&index, 8 * slot, 8)) = (uint32_t)row;
    }
    return !index.cursor.failed && index.columns <= MOST_COLUMNS;
}

static struct debug_sections package_share(const struct package *package, uint32_t row)
{
    struct debug_sections share = package->sections;
    struct index index = open_index(package);
    for (uint64_t column = 0; column < index.columns; column++) {
        const uint64_t kind = index_cell(&index, 0, column);
        const enum debug_section which = kind == DW_SECT_INFO                             ? DEBUG_INFO
                                         : kind == DW_SECT_ABBREV                         ? DEBUG_ABBREV
                                         : kind == DW_SECT_STR_OFFSETS                    ? DEBUG_STR_OFFSETS
                                         : kind == DW_SECT_RNGLISTS && index.is_version_5 ? DEBUG_RNGLISTS
                                                                                          : DEBUG_SECTIONS;
        const uint64_t offset = index_cell(&index, row, column);
        if (which != DEBUG_SECTIONS)
            share.of[which] = bytes_slice(package->sections.of[which], offset,
                                          index_cell(&index, index.units + row, column));
    }
    return share;
}

const char *skeleton_file_name(Dwarf_Die *unit)
{
    return entry_string(unit, dwarf_hasattr(unit, DW_AT_dwo_name) ? DW_AT_dwo_name : DW_AT_GNU_dwo_name);
}

struct bytes unit_addresses(const struct module *module, Dwarf_Die *unit)
{
    return entry_contribution(unit,
                              dwarf_hasattr(unit, DW_AT_addr_base) ? DW_AT_addr_base : DW_AT_GNU_addr_base,
                              module->sections.of[DEBUG_ADDR]);
}

static uint64_t unit_id(Dwarf_CU *unit)
{
    uint64_t id = 0;
    dwarf_cu_info(unit, NULL, NULL, NULL, NULL, &id, NULL, NULL);
    return id;
}

/* The ID is a hash of the unit's contents, so a file of another build has none that fits. */
static bool find_unit(struct split_unit *split, struct debug_sections sections, const struct module *module,
                      Dwarf_Die *skeleton)
{
    const struct bytes ranges = module->sections.of[DEBUG_RANGES];
    sections.of[DEBUG_ADDR] = unit_addresses(module, skeleton);
    sections.of[DEBUG_RANGES] = dwarf_hasattr(skeleton, DW_AT_GNU_ranges_base)
                                    ? entry_contribution(skeleton, DW_AT_GNU_ranges_base, ranges)
                                    : ranges;
    handle_close(&split->handle);
    split->handle = handle_open(&sections);
    uint8_t type = 0;
    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(split->handle.dwarf, unit, &unit, NULL, &type, &split->entry, NULL) == 0;)
        if (type == DW_UT_split_compile && unit_id(unit) == unit_id(skeleton->cu))
            return true;
    return false;
}

bool split_unit_open(struct split_unit *split, const struct module *module, Dwarf_Die *skeleton,
                     struct error *error)
{
    const uint32_t row = number_table_find(&module->package.rows, unit_id(skeleton->cu));
    if (row != NO_ROW && find_unit(split, package_share(&module->package, row), module, skeleton))
        return true;
    struct arena *arena = &split->holder.arena;
    const char *name = skeleton_file_name(skeleton);
    const char *directory = entry_string(skeleton, DW_AT_comp_dir);
    const char *recorded = directory && name[0] != '/' ? arena_format(arena, "%s/%s", directory, name) : name;
    const char *const paths[] = {recorded, path_beside(arena, module->path, recorded),
                                 path_beside(arena, module->path, name),
                                 path_beside(arena, module->path, path_base_name(name))};
    error_set(error, "%s is missing; put it there or beside %s, or pack it into %s.dwp", recorded,
              module->path, module->path);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct debug_sections sections;
        if (!file_exists(paths[i]) || !debug_file_load(&sections, &split->holder, paths[i], true, 1, error))
            continue;
        if (find_unit(split, sections, module, skeleton))
            return true;
        error_set(error, "%s is of another build, or damaged; link again", paths[i]);
    }
    return false;
}

void split_unit_close(struct split_unit *split)
{
    handle_close(&split->handle);
    link_free(&split->holder);
}
