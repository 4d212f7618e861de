/* One relocatable object into rows. */
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/read/elf/descriptors.h"
#include "core/read/elf/elf_file.h"
#include "core/read/elf/section_types.h"
#include "core/read/limits.h"

struct object {
    struct elf_file file;
    struct input *input;
    struct input_section *sections; /* by ELF index */
    struct symbol *symbols;         /* by ELF index */
    struct descriptors descriptors;
    struct arena *arena;
    uint32_t row;
};

static bool measure(const struct elf_file *file, struct input *input)
{
    struct elf_symbols table;
    if (!elf_file_symbols(file, SHT_SYMTAB, &table))
        return false;
    input->machine = file->header.e_machine;
    input->is_64 = file->is_64;
    input->big_endian = file->big_endian;
    input->section_count = file->section_count;
    input->symbol_count = table.count;
    for (uint32_t index = 0; index < table.count; index++) {
        struct elf_symbol symbol;
        if (!elf_file_symbol_is_common(file, &table, index))
            continue;
        if (!elf_file_symbol(file, &table, index, &symbol))
            return false;
        input->section_count++;
        if (text_equals(symbol.row.name, "__gnu_lto_slim")) {
            input->kind = INPUT_SLIM_LTO;
            input->section_count = input->symbol_count = 0;
            break;
        }
    }
    return true;
}

bool elf_measure_object(struct input *input, struct bytes bytes, struct error *error)
{
    struct elf_file file;
    const bool sound =
        elf_file_open(&file, bytes, input->file, input->member, error) && measure(&file, input);
    input->lto_kind = sound ? file.lto_kind : INPUT_OBJECT;
    input->embeds_bitcode = sound && file.embeds_bitcode;
    elf_file_close(&file);
    return sound;
}

static bool changed_meanwhile(const struct object *object)
{
    return elf_file_damaged(&object->file, "it changed while it was being read");
}

static bool join_group(struct object *object, uint32_t index, const struct elf_section *group)
{
    struct cursor words = {.bytes = group->bytes, .big_endian = object->file.big_endian};
    if (group->compression || !(cursor_unsigned(&words, 4) & GRP_COMDAT))
        return true;
    if (group->header.sh_info >= object->input->symbol_count)
        return elf_file_damaged(&object->file, "group %u has no signature", index);
    object->sections[index].first_symbol = object->input->first_symbol + group->header.sh_info;
    while (bytes_at(group->bytes, words.at, 4)) {
        const uint64_t member = cursor_unsigned(&words, 4);
        if (member >= object->file.section_count || member == index)
            return elf_file_damaged(&object->file, "group %u holds a section that does not exist", index);
        if (member) /* objcopy leaves a zero where it removed a member */
            object->sections[member].group = object->input->first_section + index;
    }
    return true;
}

static bool attach_relocations(struct object *object, uint32_t index, const struct elf_section *table)
{
    const uint32_t target = table->header.sh_info;
    if (target >= object->file.section_count || target == index)
        return elf_file_damaged(&object->file, "section %u relocates a section that does not exist", index);
    if (target && table->size)
        object->sections[target].relocations = object->input->first_section + index;
    return true;
}

static bool read_section(struct object *object, uint32_t index)
{
    struct elf_section section;
    if (!elf_file_section(&object->file, index, &section))
        return false;
    const GElf_Shdr *header = &section.header;
    struct input_section *row = &object->sections[index];
    row->name = elf_section_plain_name(&section, object->arena);
    row->data = section.bytes.data;
    row->size = section.size;
    row->stored_size = section.bytes.size;
    row->flags = (uint32_t)header->sh_flags & ~(uint32_t)SHF_COMPRESSED;
    row->native_type = header->sh_type;
    row->kind = elf_section_kind(header->sh_type);
    row->entsize = header->sh_entsize <= UINT32_MAX ? (uint32_t)header->sh_entsize : 0;
    row->index = index;
    row->alignment_log2 = (uint8_t)__builtin_ctzll(section.alignment);
    row->compression = section.compression;
    object->input->splits_stack |= !row->size && text_equals(row->name, ".note.GNU-split-stack");
    if (row->kind == SECTION_GROUP)
        return join_group(object, index, &section);
    return row->kind != SECTION_RELOCATIONS || attach_relocations(object, index, &section);
}

static bool read_sections(struct object *object)
{
    if (object->file.section_count > object->input->section_count)
        return changed_meanwhile(object);
    struct input_section blank = section_blank();
    blank.input = object->row;
    for (uint32_t index = 0; index < object->input->section_count; index++)
        object->sections[index] = blank;
    for (uint32_t index = 0; index < object->file.section_count; index++)
        if (!read_section(object, index))
            return false;
    return true;
}

/* The value of a common symbol is its alignment. */
static bool add_common_section(struct object *object, uint32_t index, struct symbol *symbol)
{
    if (index >= object->input->section_count)
        return changed_meanwhile(object);
    if (symbol->size > (uint64_t)MAX_SECTION_TIB << 40)
        return elf_file_damaged(&object->file, "a common symbol is over the limit of %d TiB",
                                MAX_SECTION_TIB);
    struct input_section *row = &object->sections[index];
    row->name = "COMMON";
    row->size = symbol->size;
    row->flags = SHF_ALLOC | SHF_WRITE | (symbol->type == STT_TLS ? SHF_TLS : 0);
    row->native_type = SHT_NOBITS;
    row->kind = SECTION_ZEROS;
    row->index = SHN_COMMON;
    row->alignment_log2 = symbol->value ? (uint8_t)__builtin_ctzll(symbol->value) : 0;
    symbol->section = index;
    symbol->value = 0;
    return true;
}

static void adopt_symbol(struct object *object, uint32_t index, struct symbol symbol)
{
    struct input *input = object->input;
    struct input_section *section = symbol.section == NO_ROW ? NULL : &object->sections[symbol.section];
    if (section)
        symbol.section += input->first_section;
    if (symbol.type == STT_SECTION && section)
        symbol.name = section->name;
    if (symbol.type == STT_FILE)
        input->source = symbol.name;
    if (symbol_is_named(&symbol)) {
        symbol.name_hash = (uint32_t)hash_string(symbol.name);
        if (section && section->kind != SECTION_GROUP) {
            symbol.next_in_section = section->first_symbol;
            section->first_symbol = input->first_symbol + index;
        }
    }
    object->symbols[index] = symbol;
}

/* Backward, so that each section's chain ends up in table order and the first file name is the one kept. */
static bool read_symbols(struct object *object)
{
    struct elf_symbols table;
    if (!elf_file_symbols(&object->file, SHT_SYMTAB, &table))
        return false;
    if (table.count != object->input->symbol_count)
        return changed_meanwhile(object);
    uint32_t last_common = object->input->section_count;
    descriptors_read(&object->descriptors, &object->file, object->sections, object->input->first_section);
    for (uint32_t index = table.count; index--;) {
        struct elf_symbol symbol;
        if (!elf_file_symbol(&object->file, &table, index, &symbol) ||
            (symbol.common && !add_common_section(object, --last_common, &symbol.row)))
            return false;
        descriptors_find_code(&object->descriptors, &object->file, &table, &symbol.row);
        adopt_symbol(object, index, symbol.row);
    }
    return last_common == object->file.section_count || changed_meanwhile(object);
}

bool elf_read_object(struct link *link, uint32_t row, struct bytes bytes, struct arena *arena,
                     struct error *error)
{
    struct input *input = &link->inputs.items[row];
    struct object object = {.input = input,
                            .sections = link->sections.items + input->first_section,
                            .symbols = input->symbol_count ? link->symbols.items + input->first_symbol : NULL,
                            .arena = arena,
                            .row = row};
    const bool sound = elf_file_open(&object.file, bytes, input->file, input->member, error) &&
                       read_sections(&object) && read_symbols(&object);
    vector_free(&object.descriptors.relocations);
    elf_file_close(&object.file);
    return sound;
}
