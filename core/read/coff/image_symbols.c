/* The symbols of a linked file: its own table, which MinGW's linkers keep, and its imports and exports. */
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/read/coff/image.h"

enum {
    IMPORT_DESCRIPTOR_SIZE = 20,
    DELAY_DESCRIPTOR_SIZE = 32,
    SLOT_SIZE = 8,
    HINT_SIZE = 2
};

static void add_symbol(struct link *link, struct symbol symbol)
{
    symbol.next_in_section = NO_ROW;
    if (!symbol_is_named(&symbol))
        return;
    symbol.name_hash = (uint32_t)hash_string(symbol.name);
    vector_push(&link->output_symbols, symbol);
}

static enum symbol_type type_in(const struct output_section *section)
{
    if (section->flags & FLAG_CODE)
        return SYMBOL_FUNCTION;
    return section->flags & FLAG_TLS ? SYMBOL_TLS : SYMBOL_VARIABLE;
}

/* GNU ld's script defines the likes of __data_start__ and __rt_psrelocs_end. */
static bool is_marker(const struct coff_symbol *symbol)
{
    const char *name = symbol->name;
    return !symbol->is_function && name[0] == '_' &&
           (text_ends_with(name, "__") || text_starts_with(name, "__rt_psrelocs_") ||
            text_equals(name, "_end"));
}

/* GNU ld also keeps the symbol of every input section. */
bool image_read_symbols(struct link *link, const struct coff_file *file)
{
    struct coff_symbol symbol;
    for (uint32_t index = 0; index < file->symbol_count; index = coff_next_symbol(file, index, &symbol)) {
        if (!coff_file_symbol(file, index, &link->arena, &symbol))
            return false;
        const bool is_static = symbol.storage_class == CLASS_STATIC;
        const bool is_weak = symbol.storage_class == CLASS_WEAK_EXTERNAL;
        if (symbol.section <= 0 || (uint32_t)symbol.section > file->section_count ||
            (!is_static && !is_weak && symbol.storage_class != CLASS_EXTERNAL) ||
            (is_static && symbol.name[0] == '.') || coff_symbol_is_table_label(&symbol) ||
            text_starts_with(symbol.name, ".weak."))
            continue;
        const struct output_section *section = &link->output_sections.items[symbol.section - 1];
        const bool is_label =
            is_marker(&symbol) || (is_static && !symbol.is_function && (section->flags & FLAG_CODE));
        const enum symbol_type type = is_label ? SYMBOL_LABEL : type_in(section);
        if (symbol.value <= section->size)
            add_symbol(link, (struct symbol){.name = symbol.name,
                                             .value = symbol.value,
                                             .section = (uint32_t)symbol.section - 1,
                                             .type = type,
                                             .binding = is_static ? BINDING_LOCAL : BINDING_GLOBAL});
    }
    return true;
}

/* x86-64 gives the end. ARM64 gives the count of instructions, in the entry or at the start of its .xdata. */
static uint64_t function_size(const struct link *link, struct bytes entry)
{
    const uint32_t second = word_at(entry, 4);
    if (link->output.machine == MACHINE_X86_64)
        return second - smaller_of(second, word_at(entry, 0));
    return UINT64_C(4) *
           (second & 3 ? second >> 2 & 0x7ff : word_at(image_bytes_at(link, second), 0) & 0x3ffff);
}

void image_size_functions(struct link *link, const struct coff_file *file)
{
    const struct image_table directory = image_directory(file, DIRECTORY_UNWINDING);
    const struct bytes entries = bytes_slice(image_bytes_at(link, directory.address), 0, directory.size);
    const unsigned entry_size = link->output.machine == MACHINE_X86_64 ? 12 : 8;
    struct number_table by_start = {0};
    for (uint32_t at = 0; link->output_symbols.count && bytes_at(entries, at, entry_size); at += entry_size)
        *number_table_slot(&by_start, link->output.image_base + word_at(entries, at)) = at;
    vector_each (symbol, &link->output_symbols) {
        if (symbol->type != SYMBOL_FUNCTION || symbol->section == NO_ROW)
            continue;
        const struct output_section *section = &link->output_sections.items[symbol->section];
        const uint32_t at = number_table_find(&by_start, section->address + symbol->value);
        if (at != NO_ROW)
            symbol->size = smaller_of(function_size(link, bytes_slice(entries, at, entry_size)),
                                      section->size - symbol->value);
    }
    number_table_free(&by_start);
}

static bool spend(struct table_walk *walk, uint64_t size)
{
    const bool has_enough = size <= walk->bytes_left;
    walk->bytes_left -= has_enough ? size : walk->bytes_left;
    return has_enough;
}

/* Null if it is damaged. `lead` bytes ahead of it belong to it. */
static const char *take_name(struct table_walk *walk, uint64_t address, unsigned lead)
{
    const char *name = bytes_string(image_bytes_at(walk->link, address), lead);
    if (!name || !spend(walk, strlen(name) + 1))
        return NULL;
    image_add_range(walk->link, address, lead + strlen(name) + 1);
    return name;
}

/* The slots that the loader fills, and a second list that says with what: a name, or an ordinal. */
static bool read_library(struct table_walk *walk, uint32_t name_address, uint32_t lookups, uint32_t slots)
{
    struct link *link = walk->link;
    const char *library = take_name(walk, name_address, 0);
    const struct bytes entries = image_bytes_at(link, lookups ? lookups : slots);
    if (!library || !entries.data)
        return false;
    if (walk->wants_headers)
        image_add_header(link, "imported DLL", library);
    uint64_t at = 0;
    for (uint64_t entry; (entry = field_at(entries, at, SLOT_SIZE)); at += SLOT_SIZE) {
        const char *name = entry >> 63 ? arena_format(&link->arena, "%.200s#%u", library, (uint16_t)entry)
                                       : take_name(walk, entry, HINT_SIZE);
        if (!name || !spend(walk, SLOT_SIZE))
            return false;
        if (walk->wants_symbols)
            add_symbol(link, (struct symbol){.name = name,
                                             .section = NO_ROW,
                                             .binding = BINDING_GLOBAL,
                                             .undefined = true,
                                             .exported = true});
    }
    image_add_range(link, lookups, at + SLOT_SIZE);
    image_add_range(link, slots, at + SLOT_SIZE);
    return true;
}

static bool read_imports(struct table_walk *walk, bool are_delayed)
{
    const uint32_t address =
        image_directory(walk->file, are_delayed ? DIRECTORY_DELAYED_IMPORTS : DIRECTORY_IMPORTS).address;
    const struct bytes table = address ? image_bytes_at(walk->link, address) : (struct bytes){0};
    const unsigned size = are_delayed ? DELAY_DESCRIPTOR_SIZE : IMPORT_DESCRIPTOR_SIZE;
    uint64_t at = 0;
    for (uint32_t name; (name = word_at(table, at + (are_delayed ? 4 : 12))); at += size)
        if (!read_library(walk, name, word_at(table, at + (are_delayed ? 16 : 0)),
                          word_at(table, at + (are_delayed ? 12 : 16))))
            return false;
    image_add_range(walk->link, address, at + size);
    return true;
}

/* An address inside the directory is of a name in another library, to which the export is forwarded. */
static void add_export(const struct table_walk *walk, const char *name, uint32_t address)
{
    struct link *link = walk->link;
    const struct image_table directory = image_directory(walk->file, DIRECTORY_EXPORTS);
    const uint32_t row = image_section_at(link, address);
    if (row == NO_ROW)
        return;
    const struct output_section *section = &link->output_sections.items[row];
    if (address - directory.address >= directory.size) {
        add_symbol(link, (struct symbol){.name = name,
                                         .value = link->output.image_base + address - section->address,
                                         .section = row,
                                         .type = type_in(section),
                                         .binding = BINDING_GLOBAL,
                                         .exported = true});
    } else if (walk->wants_headers) {
        const struct bytes other = image_bytes_at(link, address);
        image_add_header(link, "forwarded export",
                         arena_format(&link->arena, "%s to %.*s", name, (int)smaller_of(other.size, 200),
                                      other.data ? (const char *)other.data : ""));
    }
}

/* An export that has no name is called by its ordinal, as in "#7". */
static bool read_exports(struct table_walk *walk)
{
    struct link *link = walk->link;
    const struct image_table directory = image_directory(walk->file, DIRECTORY_EXPORTS);
    const struct bytes header = directory.size ? image_bytes_at(link, directory.address) : (struct bytes){0};
    const struct bytes addresses =
        bytes_slice(image_bytes_at(link, word_at(header, 28)), 0, UINT64_C(4) * word_at(header, 20));
    const struct bytes names =
        bytes_slice(image_bytes_at(link, word_at(header, 32)), 0, UINT64_C(4) * word_at(header, 24));
    const struct bytes indexes = image_bytes_at(link, word_at(header, 36));
    image_add_range(link, directory.address, directory.size);
    const char *own_name = header.data ? take_name(walk, word_at(header, 12), 0) : NULL;
    if (own_name && walk->wants_headers)
        image_add_header(link, "library name", own_name);
    struct number_table is_named = {0};
    bool sound = (addresses.data || !word_at(header, 20)) && (names.data || !word_at(header, 24));
    for (uint64_t at = 0; sound && walk->wants_symbols && at < names.size; at += 4) {
        const char *name = bytes_string(image_bytes_at(link, word_at(names, at)), 0);
        const uint64_t index = field_at(indexes, at / 2, 2);
        *number_table_slot(&is_named, index) = 0;
        if ((sound = name && spend(walk, strlen(name))))
            add_export(walk, name, word_at(addresses, 4 * index));
    }
    for (uint32_t index = 0; sound && walk->wants_symbols && index < addresses.size / 4; index++)
        if (word_at(addresses, UINT64_C(4) * index) && number_table_find(&is_named, index) == NO_ROW)
            add_export(walk, arena_format(&link->arena, "#%u", word_at(header, 16) + index),
                       word_at(addresses, UINT64_C(4) * index));
    number_table_free(&is_named);
    return sound;
}

bool image_read_dynamic_tables(struct table_walk *walk)
{
    if (!read_imports(walk, false) || !read_imports(walk, true))
        return coff_file_damaged(walk->file, "cannot read its imports");
    return read_exports(walk) || coff_file_damaged(walk->file, "cannot read its exports");
}
