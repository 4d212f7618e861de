/* An object's symbols. COFF gives them no sizes, so each function or variable reaches to the next. */
#include "core/base/hash.h"
#include "core/base/sort.h"
#include "core/base/text.h"
#include "core/read/coff/object.h"
#include "core/read/elf/section_types.h"

enum {
    LARGEST_COMMON_ALIGNMENT = 16
};

static const struct symbol no_symbol = {.name = "", .section = NO_ROW, .next_in_section = NO_ROW};

/* The name fills the auxiliary records. GNU as puts a long one among the strings. */
static const char *source_name(const struct object *object, const struct coff_symbol *symbol)
{
    const char *name = word_at(symbol->auxiliary, 0) || !word_at(symbol->auxiliary, 4)
                           ? arena_copy(object->arena, symbol->auxiliary.data, (size_t)symbol->auxiliary.size)
                           : bytes_string(object->file.strings, word_at(symbol->auxiliary, 4));
    return name ? name : "";
}

/* Its value is its size. Linkers align it by that, unless a directive asks for more. */
static bool add_common(struct object *object, const struct coff_symbol *symbol, struct symbol *row)
{
    row->section = object->input->first_section + object->next_section;
    struct input_section *section = object_add_section(object);
    if (!section)
        return false;
    section->name = "COMMON";
    section->size = row->size = symbol->value;
    section->flags = FLAG_LOADED | FLAG_WRITABLE;
    section->kind = SECTION_ZEROS;
    section->native_type = elf_section_type(SECTION_ZEROS);
    section->index = COMMON_INDEX;
    section->alignment_log2 = (uint8_t)__builtin_ctz(symbol->value | LARGEST_COMMON_ALIGNMENT);
    row->type = SYMBOL_VARIABLE;
    row->value = 0;
    return true;
}

static void read_definition(const struct object *object, struct bytes record,
                            struct coff_definition *definition)
{
    if (definition->selection || !record.size)
        return;
    const bool is_big = object->file.kind == COFF_BIG_OBJECT;
    definition->length = word_at(record, 0);
    definition->associate =
        (uint32_t)(field_at(record, 12, 2) | (is_big ? field_at(record, 16, 2) << 16 : 0));
    definition->selection = (enum selection)field_at(record, 14, 1);
}

/* Labels such as $LN5 are of other classes, and name nothing. */
static void define(struct object *object, const struct coff_symbol *symbol, uint32_t index)
{
    struct symbol *row = &object->symbols[index];
    const struct input_section *section = &object->sections[symbol->section];
    struct coff_definition *definition = &object->definitions[symbol->section];
    const bool is_static = symbol->storage_class == CLASS_STATIC;
    row->section = object->input->first_section + (uint32_t)symbol->section;
    if (is_static && !symbol->is_function &&
        (symbol->auxiliary.size || text_equals(symbol->name, section->name))) {
        row->name = section->name;
        row->type = SYMBOL_SECTION;
        read_definition(object, symbol->auxiliary, definition);
    } else if (!is_static && symbol->storage_class != CLASS_EXTERNAL) {
        row->name = "";
    } else {
        if (section->flags & FLAG_CODE)
            row->type = symbol->is_function || !is_static ? SYMBOL_FUNCTION : SYMBOL_LABEL;
        else
            row->type = section->flags & FLAG_TLS ? SYMBOL_TLS : SYMBOL_VARIABLE;
        definition->key_symbol = definition->has_key ? definition->key_symbol : index;
        definition->has_key = true;
        if (coff_symbol_is_table_label(symbol))
            row->name = "";
    }
}

static bool read_symbol(struct object *object, const struct coff_symbol *symbol, uint32_t index)
{
    struct symbol *row = &object->symbols[index];
    const bool is_weak = symbol->storage_class == CLASS_WEAK_EXTERNAL;
    const bool is_global = is_weak || symbol->storage_class == CLASS_EXTERNAL;
    if (symbol->storage_class == CLASS_FILE) {
        row->name = source_name(object, symbol);
        row->type = SYMBOL_FILE;
        row->absolute = true;
        object->input->source = object->input->source ? object->input->source : row->name;
        return true;
    }
    if (symbol->section > 0 && (uint32_t)symbol->section > object->file.section_count)
        return coff_file_damaged(&object->file, "symbol %u is in a section that does not exist", index);
    row->name = is_global || symbol->section > 0 ? symbol->name : "";
    row->value = symbol->value;
    row->binding = is_weak ? BINDING_WEAK : is_global ? BINDING_GLOBAL : BINDING_LOCAL;
    if (coff_symbol_is_common(symbol))
        return add_common(object, symbol, row);
    row->undefined = symbol->section == SECTION_UNDEFINED;
    row->absolute = symbol->section < 0;
    if (symbol->section > 0)
        define(object, symbol, index);
    return true;
}

/* A weak external is undefined, and names the symbol that stands in if nothing defines it. Compilers write a
 * weak definition so, with a made-up name for the stand-in. */
static void adopt_default(struct object *object, uint32_t index, uint32_t stand_in)
{
    struct symbol *weak = &object->symbols[index];
    struct symbol *fallback = stand_in < object->input->symbol_count ? &object->symbols[stand_in] : NULL;
    if (!fallback || !weak->undefined)
        return;
    if (fallback->section != NO_ROW && fallback->type != SYMBOL_SECTION) {
        weak->section = fallback->section;
        weak->value = fallback->value;
        weak->type = fallback->type;
        weak->undefined = false;
    }
    if (text_starts_with(fallback->name, ".weak.")) {
        fallback->name = "";
        fallback->binding = BINDING_LOCAL;
    }
}

/* Backward, so that each section's chain ends up in table order. */
static void chain_symbols(struct object *object)
{
    for (uint32_t index = object->input->symbol_count; index--;) {
        struct symbol *symbol = &object->symbols[index];
        if (!symbol_is_named(symbol)) {
            symbol->binding = BINDING_LOCAL;
            continue;
        }
        symbol->name_hash = (uint32_t)hash_string(symbol->name);
        if (symbol->section == NO_ROW)
            continue;
        struct input_section *section = &object->sections[symbol->section - object->input->first_section];
        symbol->next_in_section = section->first_symbol;
        section->first_symbol = object->input->first_symbol + index;
    }
}

bool object_read_symbols(struct object *object)
{
    const struct coff_file *file = &object->file;
    for (uint32_t index = 0; index < file->symbol_count; index++)
        object->symbols[index] = no_symbol;
    keyed_list weak = {0};
    struct coff_symbol symbol;
    bool sound = true;
    for (uint32_t index = 0; sound && index < file->symbol_count;
         index = coff_next_symbol(file, index, &symbol)) {
        sound = coff_file_symbol(file, index, object->arena, &symbol) && read_symbol(object, &symbol, index);
        if (symbol.storage_class == CLASS_WEAK_EXTERNAL && symbol.auxiliary.size)
            vector_push(&weak, (struct keyed_row){word_at(symbol.auxiliary, 0), index});
    }
    vector_each (entry, &weak)
        adopt_default(object, entry->row, (uint32_t)entry->key);
    vector_free(&weak);
    chain_symbols(object);
    return sound;
}

void object_size_symbols(struct object *object)
{
    const struct input *input = object->input;
    keyed_list sorted = {0};
    for (uint32_t index = 0; index < input->symbol_count; index++) {
        const struct symbol *symbol = &object->symbols[index];
        const uint64_t number = (uint64_t)symbol->section - input->first_section;
        if (symbol->name_hash && symbol->type != SYMBOL_LABEL && number <= object->file.section_count)
            vector_push(&sorted, (struct keyed_row){number << 32 | symbol->value, index});
    }
    sort_keyed_rows(sorted.items, sorted.count);
    vector_each (entry, &sorted) {
        struct symbol *symbol = &object->symbols[entry->row];
        const uint64_t number = entry->key >> 32;
        const uint64_t length = object->definitions[number].length;
        const uint32_t next = first_key_from(sorted.items, sorted.count, entry->key + 1);
        uint64_t end = smaller_of(object->sections[number].size, length ? length : UINT64_MAX);
        if (next < sorted.count && sorted.items[next].key >> 32 == number)
            end = smaller_of(end, (uint32_t)sorted.items[next].key);
        symbol->size = end - smaller_of(end, symbol->value);
    }
    vector_free(&sorted);
}
