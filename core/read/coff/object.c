#include "core/read/coff/object.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/model/linkers.h"
#include "core/read/elf/section_types.h"

enum {
    IMPORT_HEADER_SIZE = 20,
    DEFAULT_ALIGNMENT_LOG2 = 4,
    AT_TLS_CHARACTERISTICS = 36,
    LARGEST_TLS_DIRECTORY_HOLDER = 4096,
    WORD_RELOCATION = 2 /* of 32 bits, on both machines */
};

/* A short import defines the slot __imp_NAME and, for code, a thunk NAME. The linker makes both. */
static uint32_t count_import_symbols(const struct coff_file *file)
{
    const bool is_code = !(field_at(file->bytes, 18, 2) & 3);
    return is_code ? 2 : 1;
}

static bool read_import(struct object *object)
{
    const char *name = bytes_string(object->file.bytes, IMPORT_HEADER_SIZE);
    if (!name || !*name)
        return coff_file_damaged(&object->file, "an import has no name");
    for (uint32_t index = 0; index < object->input->symbol_count; index++) {
        const char *own = index ? name : arena_format(object->arena, "__imp_%s", name);
        object->symbols[index] = (struct symbol){.name = own,
                                                 .section = NO_ROW,
                                                 .next_in_section = NO_ROW,
                                                 .name_hash = (uint32_t)hash_string(own),
                                                 .binding = BINDING_GLOBAL,
                                                 .absolute = true};
    }
    return true;
}

static bool count_rows(const struct coff_file *file, struct input *input)
{
    input->section_count = 1 + file->section_count;
    input->symbol_count = file->kind == COFF_IMPORT ? count_import_symbols(file) : file->symbol_count;
    struct coff_section section;
    for (uint32_t number = 1; number <= file->section_count; number++) {
        if (!coff_file_section(file, number, NULL, &section))
            return false;
        input->section_count += section.relocations.size > 0;
    }
    struct coff_symbol symbol;
    for (uint32_t index = 0; index < file->symbol_count; index = coff_next_symbol(file, index, &symbol)) {
        if (!coff_file_symbol(file, index, NULL, &symbol))
            return false;
        input->section_count += coff_symbol_is_common(&symbol);
        if (coff_symbol_is_common(&symbol) && text_equals(symbol.name, "__gnu_lto_slim")) {
            input->kind = INPUT_SLIM_LTO;
            input->section_count = input->symbol_count = 0;
            break;
        }
    }
    return true;
}

bool coff_measure_object(struct input *input, struct bytes bytes, struct error *error)
{
    struct coff_file file;
    if (!coff_file_open(&file, bytes, input->file, input->member, error))
        return false;
    input->machine = file.machine;
    input->is_64 = true;
    return count_rows(&file, input);
}

static bool changed_meanwhile(const struct object *object)
{
    return coff_file_damaged(&object->file, "it changed while it was being read");
}

struct input_section *object_add_section(struct object *object)
{
    if (object->next_section < object->input->section_count)
        return &object->sections[object->next_section++];
    changed_meanwhile(object);
    return NULL;
}

static bool read_section(struct object *object, uint32_t number)
{
    struct coff_section section;
    if (!coff_file_section(&object->file, number, object->arena, &section))
        return false;
    const unsigned alignment_code = section.characteristics >> 20 & 15;
    struct input_section *row = &object->sections[number];
    row->name = section.name;
    row->data = section.bytes.data;
    row->size = section.raw_size;
    row->stored_size = section.bytes.size;
    row->flags = coff_section_flags(&section) | (section.characteristics & SCN_COMDAT ? FLAG_GROUP : 0U);
    if (object->collects_only_comdat && (row->flags & FLAG_LOADED))
        row->flags |= row->flags & FLAG_GROUP ? FLAG_COLLECTABLE : FLAG_RETAIN;
    row->kind =
        (section.characteristics & SCN_ZEROS) || (row->size && !row->data) ? SECTION_ZEROS : SECTION_BYTES;
    row->native_type = elf_section_type(row->kind);
    row->index = number;
    row->alignment_log2 = (uint8_t)(alignment_code ? alignment_code - 1 : DEFAULT_ALIGNMENT_LOG2);
    if (!section.relocations.size)
        return true;
    row->relocations = object->input->first_section + object->next_section;
    struct input_section *table = object_add_section(object);
    if (table) {
        table->data = section.relocations.data;
        table->size = table->stored_size = section.relocations.size;
    }
    return table;
}

static bool read_rows(struct object *object)
{
    const struct coff_file *file = &object->file;
    if (file->kind == COFF_IMPORT)
        return read_import(object);
    if (file->section_count >= object->input->section_count ||
        file->symbol_count != object->input->symbol_count)
        return changed_meanwhile(object);
    object->next_section = 1 + file->section_count;
    for (uint32_t number = 1; number <= file->section_count; number++)
        if (!read_section(object, number))
            return false;
    object->definitions = memory_zeroed((size_t)file->section_count + 1, sizeof *object->definitions);
    if (!object_read_symbols(object))
        return false;
    object_size_symbols(object);
    return object_form_groups(object);
}

bool coff_read_object(struct link *link, uint32_t row, struct bytes bytes, struct arena *arena,
                      struct error *error)
{
    struct input *input = &link->inputs.items[row];
    struct object object = {.input = input,
                            .sections = link->sections.items + input->first_section,
                            .symbols = input->symbol_count ? link->symbols.items + input->first_symbol : NULL,
                            .arena = arena,
                            .collects_only_comdat =
                                link->has_output && traits_of(link)->collects_only_comdat};
    struct input_section blank = section_blank();
    blank.input = row;
    for (uint32_t index = 0; index < input->section_count; index++)
        object.sections[index] = blank;
    const bool sound =
        coff_file_open(&object.file, bytes, input->file, input->member, error) && read_rows(&object);
    free(object.definitions);
    return sound;
}

/* lld writes the alignment of thread-local data into the directory that the C runtime brings. A relocation
 * against nothing says that the field may change. */
static void add_patched_field(const struct link *link, const struct input_section *section,
                              struct relocation_list *list)
{
    if (section->size > LARGEST_TLS_DIRECTORY_HOLDER || (section->flags & FLAG_CODE))
        return;
    each_defined_symbol (row, link, section) {
        const struct symbol *symbol = &link->symbols.items[row];
        const uint64_t offset = symbol->value + AT_TLS_CHARACTERISTICS;
        if (offset < section->size && text_equals(symbol->name, "_tls_used"))
            vector_push(list,
                        (struct relocation){.offset = offset, .symbol = NO_ROW, .type = WORD_RELOCATION});
    }
}

bool coff_read_relocations(const struct link *link, const struct input_section *section,
                           struct relocation_list *list)
{
    const struct input *input = &link->inputs.items[section->input];
    const struct bytes table = section_bytes(&link->sections.items[section->relocations]);
    if (!table.data)
        return false;
    vector_reserve(list, table.size / COFF_RELOCATION_SIZE);
    for (uint64_t at = 0; at < table.size; at += COFF_RELOCATION_SIZE) {
        const uint32_t symbol = word_at(table, at + 4);
        if (symbol >= input->symbol_count)
            return false;
        vector_push(list, (struct relocation){.offset = word_at(table, at),
                                              .symbol = input->first_symbol + symbol,
                                              .type = (uint32_t)field_at(table, at + 8, 2)});
    }
    add_patched_field(link, section, list);
    return true;
}
