/* An object's atoms and symbols, cut as ld64.lld cuts them. */
#include "core/read/macho/object.h"

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/model/section_name.h"
#include "core/read/elf/section_types.h"
#include "core/read/limits.h"

/* The size of the records that lld cuts a section into whatever its symbols, or 0. */
static uint64_t record_size(const struct macho_section *section)
{
    if (!section->bytes.data)
        return 0;
    if (text_equals(section->name, "__DATA,__cfstring"))
        return 32;
    const bool holds_pointers = text_equals(section->name, "__DATA,__objc_classrefs") ||
                                text_equals(section->name, "__DATA,__objc_selrefs");
    return holds_pointers ? 8 : 0;
}

static bool is_cut_at_symbols(const struct macho_file *file, const struct macho_section *section)
{
    return (file->flags & MH_SUBSECTIONS_VIA_SYMBOLS) && (section->flags & FLAG_LOADED) &&
           !section->entsize && !record_size(section) && !section_name_is_eh_frame(section->name);
}

static bool is_common(const struct macho_symbol *symbol)
{
    return (symbol->type & (N_STAB | N_TYPE | N_EXT)) == (N_UNDF | N_EXT) && symbol->value;
}

static bool is_weak_definition(const struct macho_symbol *symbol)
{
    return symbol->section != NO_ROW && (symbol->type & N_EXT) && (symbol->description & N_WEAK_DEF);
}

/* The counts are upper bounds, which saves sorting the symbols twice. Spare rows stay blank. */
static bool measure(const struct macho_file *file, struct input *input)
{
    uint64_t rows = 2; /* the null one, and that at COMMON_INDEX */
    uint64_t symbols = file->symbol_count;
    vector_each (section, &file->sections) {
        const uint64_t record = record_size(section);
        const uint64_t atoms = 1 + (record ? section->size / record : 0);
        rows += atoms * (1U + section_is_relocated(section));
        symbols += section_label_count(section);
    }
    for (uint32_t index = 0; index < file->symbol_count; index++) {
        struct macho_symbol symbol;
        if (!macho_file_symbol(file, index, &symbol))
            return false;
        rows += is_common(&symbol) || is_weak_definition(&symbol);
        if (symbol.section != NO_ROW && is_cut_at_symbols(file, &file->sections.items[symbol.section]))
            rows += 1U + section_is_relocated(&file->sections.items[symbol.section]);
    }
    if (rows > MAX_FILE_SECTIONS || symbols > MAX_LINK_SYMBOLS)
        return macho_file_damaged(file, "it is over the limit of %d sections or %d symbols",
                                  MAX_FILE_SECTIONS, MAX_LINK_SYMBOLS);
    input->machine = file->machine;
    input->is_64 = true;
    input->section_count = (uint32_t)rows;
    input->symbol_count = (uint32_t)symbols;
    return true;
}

bool macho_measure_object(struct input *input, struct bytes bytes, struct error *error)
{
    struct macho_file file;
    const bool sound =
        macho_file_open(&file, bytes, input->file, input->member, error) && measure(&file, input);
    macho_file_close(&file);
    return sound;
}

uint32_t object_take_row(struct macho_object *object)
{
    object->next_row += object->next_row == COMMON_INDEX;
    if (object->next_row >= object->input->section_count)
        return macho_file_damaged(&object->file, "it changed while it was being read");
    object->rows[object->next_row].index = object->next_row;
    return object->next_row++;
}

struct keyed_row object_atom_at(const struct macho_object *object, uint32_t section, uint64_t offset)
{
    const uint32_t first = object->first_atoms.items[section];
    const struct keyed_row *atoms = object->atoms.items + first;
    return atoms[count_through(atoms, object->first_atoms.items[section + 1] - first, key, offset) - 1];
}

/* Cuts what is left of the section from `offset` on. An atom is as aligned as its address in the object. */
static bool start_atom(struct macho_object *object, const struct macho_section *section, uint64_t offset)
{
    const uint32_t index = object_take_row(object);
    if (!index)
        return false;
    struct input_section *row = &object->rows[index];
    if (offset) {
        const struct keyed_row last = object->atoms.items[object->atoms.count - 1];
        struct input_section *before = &object->rows[last.row];
        before->size = offset - last.key;
        before->stored_size = before->data ? before->size : 0;
        row->name = before->name;
    } else {
        row->name = arena_copy_string(object->arena, section->name);
    }
    row->size = section->size - offset;
    row->data = bytes_at(section->bytes, offset, row->size);
    row->stored_size = row->data ? row->size : 0;
    row->flags = section->flags;
    row->kind = section->kind;
    row->native_type = elf_section_type(section->kind);
    row->entsize = section->entsize;
    const uint64_t alignment = UINT64_C(1) << section->alignment_log2;
    row->alignment_log2 =
        (uint8_t)__builtin_ctzll(offset ? alignment | (section->address + offset) : alignment);
    vector_push(&object->atoms, (struct keyed_row){offset, index});
    return true;
}

/* `defined` holds the offsets and indexes of its symbols, sorted. */
static bool cut_section(struct macho_object *object, const struct macho_section *section,
                        const keyed_list *defined, const struct macho_symbol *symbols)
{
    vector_push(&object->first_atoms, object->atoms.count);
    bool sound = start_atom(object, section, 0);
    const uint64_t step = record_size(section);
    for (uint64_t offset = step; sound && step && offset < section->size; offset += step)
        sound = start_atom(object, section, offset);
    if (!is_cut_at_symbols(&object->file, section))
        return sound;
    vector_each (entry, defined)
        if (sound && entry->key > object->atoms.items[object->atoms.count - 1].key &&
            !(symbols[entry->row].description & N_ALT_ENTRY))
            sound = start_atom(object, section, entry->key);
    return sound;
}

/* A symbol has no size. It is given the bytes up to the next one, or to the end of its atom. */
static void define_symbols(struct macho_object *object, uint32_t section, const keyed_list *defined,
                           const struct macho_symbol *symbols)
{
    uint64_t next = UINT64_MAX;
    for (uint32_t at = defined->count; at--;) {
        const struct keyed_row entry = defined->items[at];
        const struct keyed_row atom = object_atom_at(object, section, entry.key);
        struct input_section *row = &object->rows[atom.row];
        struct symbol *symbol = &object->symbols[entry.row];
        if (at + 1 < defined->count && defined->items[at + 1].key > entry.key)
            next = defined->items[at + 1].key;
        symbol->section = object->input->first_section + atom.row;
        symbol->value = entry.key - atom.key;
        symbol->size = smaller_of(next, atom.key + row->size) - entry.key;
        if (symbols[entry.row].description & N_NO_DEAD_STRIP)
            row->flags |= FLAG_RETAIN;
        if ((symbols[entry.row].description & N_COLD_FUNC) &&
            is_cut_at_symbols(&object->file, &object->file.sections.items[section]))
            row->flags |= FLAG_COLD;
    }
}

static bool add_common(struct macho_object *object, const struct macho_symbol *common, struct symbol *symbol)
{
    if (common->value > (uint64_t)MAX_SECTION_TIB << 40)
        return macho_file_damaged(&object->file, "a common symbol is over the limit of %d TiB",
                                  MAX_SECTION_TIB);
    const uint32_t index = object_take_row(object);
    if (!index)
        return false;
    struct input_section *row = &object->rows[index];
    row->name = "COMMON";
    row->size = symbol->size = common->value;
    row->flags = FLAG_LOADED | FLAG_WRITABLE;
    row->kind = SECTION_ZEROS;
    row->native_type = elf_section_type(row->kind);
    row->index = COMMON_INDEX;
    row->alignment_log2 = common->description >> 8 & 0xf;
    row->first_symbol = object->input->first_symbol + (uint32_t)(symbol - object->symbols);
    symbol->section = object->input->first_section + index;
    symbol->type = SYMBOL_VARIABLE;
    symbol->binding = BINDING_GLOBAL;
    symbol->undefined = false;
    return true;
}

/* The linker drops an atom whose weak definition lost, unless it holds another symbol. That is a COMDAT group
 * of one section. */
static bool add_groups(struct macho_object *object, const struct macho_symbol *symbols)
{
    const uint32_t first_section = object->input->first_section;
    bool *stays = memory_zeroed(object->next_row, sizeof *stays);
    for (uint32_t index = 0; index < object->file.symbol_count; index++) {
        const struct symbol *symbol = &object->symbols[index];
        if (symbol->section != NO_ROW)
            stays[symbol->section - first_section] |= symbol->value || symbol->binding == BINDING_GLOBAL;
    }
    uint32_t group = 1;
    for (uint32_t index = 0; index < object->file.symbol_count && group; index++) {
        if (!is_weak_definition(&symbols[index]) || !symbols[index].name[0])
            continue;
        const uint32_t atom = object->symbols[index].section - first_section;
        if (stays[atom] || object->rows[atom].entsize || !(group = object_take_row(object)))
            continue;
        stays[atom] = true;
        object->rows[atom].group = first_section + group;
        object->rows[atom].flags |= FLAG_GROUP;
        object->rows[group].name = ".group";
        object->rows[group].kind = SECTION_GROUP;
        object->rows[group].native_type = elf_section_type(SECTION_GROUP);
        object->rows[group].first_symbol = object->input->first_symbol + index;
    }
    free(stays);
    return group;
}

/* Backward, so that each atom's chain ends up in table order. */
static void chain_symbols(struct macho_object *object)
{
    for (uint32_t index = object->file.symbol_count; index--;) {
        struct symbol *symbol = &object->symbols[index];
        if (symbol->section == NO_ROW || !symbol_is_named(symbol))
            continue;
        struct input_section *row = &object->rows[symbol->section - object->input->first_section];
        symbol->next_in_section = row->first_symbol;
        row->first_symbol = object->input->first_symbol + index;
    }
}

static bool read_symbols(struct macho_object *object, struct macho_symbol *symbols, keyed_list *by_section)
{
    const struct macho_file *file = &object->file;
    for (uint32_t index = 0; index < file->symbol_count; index++) {
        struct macho_symbol *symbol = &symbols[index];
        if (!macho_file_symbol(file, index, symbol))
            return false;
        if (symbol->type & N_STAB)
            continue;
        object->symbols[index] = macho_symbol_row(file, symbol);
        if (object->symbols[index].absolute)
            object->symbols[index].value = symbol->value;
        if (symbol->section == NO_ROW)
            continue;
        const struct macho_section *section = &file->sections.items[symbol->section];
        if (symbol->value - section->address > section->size)
            return macho_file_damaged(file, "symbol %u lies outside its section", index);
        vector_push(&by_section[symbol->section],
                    (struct keyed_row){symbol->value - section->address, index});
    }
    return true;
}

static bool read_rows(struct macho_object *object, struct macho_symbol *symbols, keyed_list *by_section)
{
    const struct macho_file *file = &object->file;
    if (!read_symbols(object, symbols, by_section))
        return false;
    for (uint32_t section = 0; section < file->sections.count; section++) {
        sort_keyed_rows(by_section[section].items, by_section[section].count);
        if (!cut_section(object, &file->sections.items[section], &by_section[section], symbols))
            return false;
    }
    vector_push(&object->first_atoms, object->atoms.count);
    for (uint32_t section = 0; section < file->sections.count; section++)
        define_symbols(object, section, &by_section[section], symbols);
    chain_symbols(object);
    if (!add_groups(object, symbols) || !object_read_relocations(object))
        return false;
    for (uint32_t index = 0; index < file->symbol_count; index++)
        if (is_common(&symbols[index]) && !add_common(object, &symbols[index], &object->symbols[index]))
            return false;
    return true;
}

static bool read_contents(struct macho_object *object, uint32_t row)
{
    const struct macho_file *file = &object->file;
    if (file->symbol_count > object->input->symbol_count)
        return macho_file_damaged(file, "it changed while it was being read");
    struct input_section blank = section_blank();
    blank.input = row;
    for (blank.index = 0; blank.index < object->input->section_count; blank.index++)
        object->rows[blank.index] = blank;
    for (uint32_t index = 0; index < object->input->symbol_count; index++)
        object->symbols[index] = (struct symbol){.name = "", .section = NO_ROW, .next_in_section = NO_ROW};
    object->next_label = file->symbol_count;
    struct macho_symbol *symbols = memory_zeroed(file->symbol_count, sizeof *symbols);
    keyed_list *by_section = memory_zeroed(file->sections.count, sizeof *by_section);
    const bool sound = read_rows(object, symbols, by_section);
    for (uint32_t section = 0; section < file->sections.count; section++)
        vector_free(&by_section[section]);
    free(by_section);
    free(symbols);
    return sound;
}

bool macho_read_object(struct link *link, uint32_t row, struct bytes bytes, struct arena *arena,
                       struct error *error)
{
    struct input *input = &link->inputs.items[row];
    struct macho_object object = {.input = input,
                                  .rows = link->sections.items + input->first_section,
                                  .symbols =
                                      input->symbol_count ? link->symbols.items + input->first_symbol : NULL,
                                  .arena = arena,
                                  .next_row = 1};
    const bool sound = macho_file_open(&object.file, bytes, input->file, input->member, error) &&
                       read_contents(&object, row);
    macho_file_close(&object.file);
    vector_free(&object.atoms);
    vector_free(&object.first_atoms);
    return sound;
}
