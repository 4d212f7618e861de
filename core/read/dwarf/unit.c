/* A linker leaves the debug info of what it discards, and gives it the address 0, or 1 where 0 would end a
 * list. gold adds the offset in the discarded section, and so does a list of ranges from one base. Firmware
 * has real code at such addresses. So wherever an address is in doubt, a symbol of the same name must lie
 * there. */
#include "core/read/dwarf/unit.h"

#include <inttypes.h>

#include "core/base/text.h"
#include "core/read/dwarf/entry.h"

struct walk {
    struct unit_reader *reader;
    struct unit_result *result;
    const struct handle *handle; /* of the entries: the module's, or that of a split unit */
    Dwarf_CU *unit;
    struct file_table *table;
    struct cursor addresses;
    unsigned address_size;
    uint64_t doubt_end; /* discarded code may seem to lie below this */
    bool has_methods;   /* its language may define functions inside types */
};

/* lld can be told to use -1 and -2. */
static bool is_tombstone(uint64_t address)
{
    return address + 2 <= 3;
}

static struct file_table *table_of(struct walk *walk, Dwarf_CU *unit)
{
    struct unit_reader *reader = walk->reader;
    const Dwarf *file = dwarf_cu_getdwarf(unit);
    if (unit == walk->unit || (file != reader->own.dwarf && file != reader->shared.dwarf))
        return walk->table;
    const uint32_t row =
        slot_keep_first(number_table_slot(&reader->table_rows, (uintptr_t)unit), reader->tables.count);
    if (row == reader->tables.count) {
        Dwarf_Die entry;
        dwarf_cu_die(unit, &entry, NULL, NULL, NULL, NULL, NULL, NULL);
        const struct handle *handle = file == reader->own.dwarf ? &reader->own : &reader->shared;
        struct file_table *table = file_table_open(&entry, &handle->sections, &reader->arena);
        vector_push(&reader->tables, table);
    }
    return reader->tables.items[row];
}

/* What the compiler made up, and a function of assembly, have no file but the unit's. False on damage. */
static bool add_definition(struct walk *walk, const struct declaration *declaration, struct stated_run stated)
{
    struct file_table *table = declaration->file_unit ? table_of(walk, declaration->file_unit) : walk->table;
    const char *file = NULL;
    if (declaration->file_unit && !file_table_path(table, declaration->file, &walk->reader->arena, &file))
        return false;
    stated.unit = walk->table->unit ? walk->table->unit : table->unit;
    stated.run.file = file ? file : stated.unit;
    stated.run.line = file && declaration->line <= UINT32_MAX ? (uint32_t)declaration->line : 0;
    if (!stated.run.file)
        return true;
    vector_push(&walk->result->runs, stated);
    const bool is_main = declaration->name && text_equals(declaration->name, "main");
    if (!walk->result->has_main && (is_main || !walk->result->file)) {
        walk->result->has_main = is_main;
        walk->result->file = stated.unit;
        walk->result->directory = table->directory ? table->directory : walk->table->directory;
    }
    return true;
}

static const struct symbol *symbol_of(const struct walk *walk, const struct declaration *declaration,
                                      uint64_t address, bool is_tls)
{
    return debug_addresses_symbol(walk->reader->addresses, address,
                                  declaration->linker_name ? declaration->linker_name : declaration->name,
                                  is_tls);
}

/* `size` is what the debug info gives, or 0. Two statics of one name may both seem to lie at 0. */
static bool add_named(struct walk *walk, const struct declaration *declaration, const struct symbol *symbol,
                      uint64_t size, bool must_agree)
{
    const bool disagrees = must_agree && size && symbol->size && size != symbol->size;
    size = symbol->size ? symbol->size : size;
    if (disagrees || !size ||
        !range_fits(symbol->value, size, run_section_size(walk->reader->addresses->link, symbol->section)))
        return true;
    const struct source_run run = {
        .symbol = symbol->name, .offset = symbol->value, .size = size, .section = symbol->section};
    const bool is_first_come = symbol->binding == BINDING_WEAK || symbol->binding == BINDING_UNIQUE;
    return add_definition(walk, declaration, (struct stated_run){run, NULL, STANDING_NAMED, is_first_come});
}

/* With no size if the range lies in no one section, or code in a section of data. */
static struct source_run run_at(const struct walk *walk, uint64_t address, uint64_t size, bool is_code)
{
    const struct loaded_section *section = debug_addresses_section(walk->reader->addresses, address, size);
    return section && (section->is_code || !is_code)
               ? (struct source_run){.offset = address - section->address,
                                     .size = size,
                                     .section = section->row}
               : (struct source_run){0};
}

static bool add_unnamed(struct walk *walk, const struct declaration *declaration, struct source_run run)
{
    return !run.size ||
           add_definition(walk, declaration, (struct stated_run){.run = run, .standing = STANDING_DESCRIBED});
}

struct ranges {
    ptrdiff_t next; /* negative after damage */
    Dwarf_Addr base, start;
    uint64_t size;
};

static bool next_range(const struct walk *walk, Dwarf_Die *entry, struct ranges *ranges)
{
    Dwarf_Addr end = 0;
    const bool is_listed = ranges->next > 1;
    ranges->next = is_listed && atomic_fetch_sub(walk->reader->ranges_left, 1) <= 0
                       ? -1
                       : dwarf_ranges(entry, ranges->next, &ranges->base, &ranges->start, &end);
    ranges->start &= walk->reader->addresses->code_mask;
    end &= walk->reader->addresses->code_mask;
    ranges->size = end > ranges->start ? end - ranges->start : 0;
    return ranges->next > 0;
}

static bool add_function(struct walk *walk, Dwarf_Die *entry)
{
    if (!dwarf_hasattr(entry, DW_AT_low_pc) && !dwarf_hasattr(entry, DW_AT_ranges))
        return true;
    struct declaration declaration;
    struct ranges ranges = {0};
    bool sound = entry_declaration(*entry, &declaration);
    while (sound && next_range(walk, entry, &ranges)) {
        const struct symbol *symbol = ranges.size ? symbol_of(walk, &declaration, ranges.start, false) : NULL;
        if (symbol)
            sound = add_named(walk, &declaration, symbol, ranges.size, is_tombstone(ranges.start));
        else if (ranges.start >= walk->doubt_end)
            sound = add_unnamed(walk, &declaration, run_at(walk, ranges.start, ranges.size, true));
    }
    return sound && ranges.next == 0;
}

/* A local variable may be said to lie in the global one that it has the value of. Only the name tells. */
static bool add_variable(struct walk *walk, Dwarf_Die *entry)
{
    const struct debug_addresses *map = walk->reader->addresses;
    struct location location;
    struct declaration declaration;
    if (!entry_location(entry, walk->addresses, walk->address_size, &location))
        return true;
    if (!entry_declaration(*entry, &declaration))
        return false;
    const uint64_t address = location.address + location.offset;
    const bool may_be_discarded = is_tombstone(location.address);
    const struct symbol *symbol = symbol_of(walk, &declaration, address, location.is_tls);
    if (!symbol && location.is_tls) /* for a split unit GCC gives the address, not the offset */
        symbol = symbol_of(walk, &declaration, address - map->tls_address, true);
    const bool needs_symbol =
        may_be_discarded || location.is_tls || map->keeps_offsets || (declaration.name && map->names_statics);
    if (!symbol && needs_symbol)
        return true;
    if (!location.size && (!symbol || !symbol->size || may_be_discarded))
        location.size = entry_size(entry);
    return symbol ? add_named(walk, &declaration, symbol, location.size, may_be_discarded)
                  : add_unnamed(walk, &declaration, run_at(walk, address, location.size, false));
}

static bool may_hold_definitions(const struct walk *walk, int tag)
{
    switch (tag) {
    case DW_TAG_subprogram:
    case DW_TAG_lexical_block:
    case DW_TAG_namespace:
    case DW_TAG_module:
    case DW_TAG_common_block:
    case DW_TAG_try_block:
    case DW_TAG_catch_block:
        return true;
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
    case DW_TAG_enumeration_type:
        return walk->has_methods;
    default:
        return false;
    }
}

/* After the last entry of a list libdw points at the 0 that ends it. Going on from there keeps the walk
 * linear: asking for the parent's sibling would read the list again. Returns as dwarf_siblingof() does. */
static int step_over(const struct walk *walk, Dwarf_Die *entry, uint64_t end)
{
    const struct bytes info = walk->handle->sections.of[DEBUG_INFO];
    Dwarf_Die next = {0};
    const int status = dwarf_siblingof(entry, &next);
    *entry = next;
    if (status != 1 || !next.addr)
        return status;
    uint64_t offset = (uint64_t)((const uint8_t *)next.addr - info.data);
    while (offset < end && !info.data[offset])
        offset++;
    return offset >= end ? 1 : dwarf_offdie(walk->handle->dwarf, offset, entry) ? 0 : -1;
}

static bool add_entries(struct walk *walk, Dwarf_Die *unit)
{
    Dwarf_Off end = 0;
    if (dwarf_next_unit(walk->handle->dwarf, dwarf_dieoffset(unit) - dwarf_cuoffset(unit), &end, NULL, NULL,
                        NULL, NULL, NULL, NULL, NULL) != 0 ||
        end > walk->handle->sections.of[DEBUG_INFO].size)
        return false;
    const int language = dwarf_srclang(unit);
    walk->has_methods = language != DW_LANG_C89 && language != DW_LANG_C99 && language != DW_LANG_C11;
    Dwarf_Die entry;
    int status = dwarf_child(unit, &entry);
    while (status == 0) {
        const int tag = dwarf_tag(&entry);
        if (tag == DW_TAG_invalid || (tag == DW_TAG_subprogram && !add_function(walk, &entry)) ||
            (tag == DW_TAG_variable && !add_variable(walk, &entry)))
            return false;
        Dwarf_Die child;
        status =
            may_hold_definitions(walk, tag) && dwarf_haschildren(&entry) ? dwarf_child(&entry, &child) : 1;
        if (status == 0)
            entry = child;
        else if (status == 1)
            status = step_over(walk, &entry, end);
    }
    return status == 1;
}

/* Sets `doubt_end`: no offset in a discarded section is as large as all the unit's code. */
static bool add_unit_code(struct walk *walk, Dwarf_Die *unit)
{
    struct ranges ranges = {0};
    uint64_t total = 0;
    bool has_lost_code = false;
    while (next_range(walk, unit, &ranges)) {
        total += ranges.size;
        has_lost_code |= is_tombstone(ranges.start);
    }
    walk->doubt_end = larger_of(has_lost_code ? total : 0, 2);
    while (ranges.next >= 0 && walk->table->unit && next_range(walk, unit, &ranges)) {
        struct source_run run = run_at(walk, ranges.start, ranges.size, true);
        run.file = walk->table->unit;
        if (run.size && ranges.start >= walk->doubt_end)
            vector_push(&walk->result->runs, (struct stated_run){.run = run, .standing = STANDING_UNIT});
    }
    return ranges.next == 0;
}

static const char *damage_at(struct unit_reader *reader, uint64_t offset)
{
    return arena_format(&reader->arena,
                        "the unit at 0x%" PRIx64 " of .debug_info is damaged; build or copy the file again",
                        offset);
}

/* Gives the flaw, if there is one. */
static const char *read_unit(struct walk *walk, Dwarf_Die *unit, struct split_unit *split)
{
    struct unit_reader *reader = walk->reader;
    Dwarf_Die *entries = unit;
    if (skeleton_file_name(unit)) {
        struct error error;
        if (!split_unit_open(split, reader->module, unit, &error))
            return arena_copy_string(&reader->arena, error.message);
        walk->handle = &split->handle;
        entries = &split->entry;
        file_table_name_unit(walk->table, entries, &reader->arena);
    }
    return add_unit_code(walk, unit) && add_entries(walk, entries)
               ? NULL
               : damage_at(reader, dwarf_dieoffset(unit) - dwarf_cuoffset(unit));
}

static void open_handles(struct unit_reader *reader)
{
    reader->own = handle_open(&reader->module->sections);
    if (!reader->module->shared.build_id)
        return;
    reader->shared = handle_open(&reader->module->shared);
    if (reader->own.dwarf)
        dwarf_setalt(reader->own.dwarf, reader->shared.dwarf);
}

struct unit_result unit_read(struct unit_reader *reader, struct unit_header header)
{
    if (!reader->own.frame)
        open_handles(reader);
    struct unit_result result = {0};
    Dwarf_Die unit;
    const int tag =
        dwarf_offdie(reader->own.dwarf, header.first_entry, &unit) ? dwarf_tag(&unit) : DW_TAG_invalid;
    if (header.address_size == 2)
        return (struct unit_result){.flaw = "libdw cannot read addresses of 2 bytes"};
    if (tag == DW_TAG_type_unit)
        return result;
    if ((tag != DW_TAG_compile_unit && tag != DW_TAG_partial_unit && tag != DW_TAG_skeleton_unit) ||
        (header.address_size != 4 && header.address_size != 8))
        return (struct unit_result){.flaw = damage_at(reader, header.offset)};
    struct split_unit split = {0};
    struct walk walk = {.reader = reader,
                        .result = &result,
                        .handle = &reader->own,
                        .unit = unit.cu,
                        .table = file_table_open(&unit, &reader->own.sections, &reader->arena),
                        .addresses = {.bytes = unit_addresses(reader->module, &unit),
                                      .big_endian = reader->module->sections.big_endian},
                        .address_size = header.address_size};
    const char *flaw = read_unit(&walk, &unit, &split);
    if (flaw) {
        vector_free(&result.runs);
        result = (struct unit_result){.flaw = flaw};
    }
    result.directory = result.directory ? arena_copy_string(&reader->arena, result.directory) : NULL;
    split_unit_close(&split);
    file_table_close(walk.table);
    return result;
}

void unit_reader_close(struct unit_reader *reader)
{
    vector_each (table, &reader->tables)
        file_table_close(*table);
    vector_free(&reader->tables);
    number_table_free(&reader->table_rows);
    handle_close(&reader->own);
    handle_close(&reader->shared);
}
