/* The output's symbols, with addresses turned into offsets in its sections. */
#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/sort.h"
#include "core/read/elf/descriptors.h"
#include "core/read/elf/output.h"

static uint64_t section_key(const char *name, uint64_t address)
{
    return hash_combine(hash_string(name), address);
}

/* The output's row for each ELF index of `file`. A debug file numbers its sections in its own way. */
static uint32_t *match_sections(const struct link *link, const struct elf_file *file)
{
    uint32_t *rows = memory_zeroed(file->section_count, sizeof *rows);
    const bool own = file->path == link->output.path;
    struct number_table by_key = {0};
    for (uint32_t row = own ? 0 : link->output_sections.count; row--;) {
        const struct output_section *section = &link->output_sections.items[row];
        *number_table_slot(&by_key, section_key(section->name, section->address)) = row;
    }
    for (uint32_t index = 0; index < file->section_count; index++) {
        struct elf_section section;
        if (own)
            rows[index] = index - 1;
        else if (elf_file_section(file, index, &section))
            rows[index] = number_table_find(&by_key, section_key(section.name, section.header.sh_addr));
        else
            rows[index] = NO_ROW;
    }
    number_table_free(&by_key);
    return rows;
}

/* Linkers file markers such as __ehdr_start under a section that they lie outside. Those become absolute. */
static void move_into_section(const struct link *link, struct symbol *symbol)
{
    const struct output_section *section = &link->output_sections.items[symbol->section];
    uint64_t offset = symbol->value;
    if (link->output.kind != OUTPUT_RELOCATABLE)
        offset += (symbol->type == STT_TLS ? link->output.tls_address : 0) - section->address;
    if (symbol->type == STT_SECTION)
        symbol->name = section->name;
    if (offset <= section->size)
        symbol->value = offset;
    else
        symbol->section = NO_ROW;
}

static keyed_list sections_by_address(const struct link *link)
{
    keyed_list sections = {0};
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const struct output_section *section = &link->output_sections.items[row];
        if ((section->flags & SHF_ALLOC) && section->size &&
            !((section->flags & SHF_TLS) && section->kind == SECTION_ZEROS))
            vector_push(&sections, (struct keyed_row){section->address, row});
    }
    sort_keyed_rows(sections.items, sections.count);
    return sections;
}

/* The loader reads only the address of a dynamic symbol, so that outweighs its section's number. */
static uint32_t section_of_export(const struct link *link, const keyed_list *by_address,
                                  const struct symbol *symbol, uint32_t stated)
{
    const struct output_section *section = stated == NO_ROW ? NULL : &link->output_sections.items[stated];
    if (symbol->type == STT_TLS ||
        (section && (section->flags & SHF_ALLOC) &&
         range_fits(symbol->value - section->address, symbol->size, section->size)))
        return stated;
    const uint32_t after = first_key_from(by_address->items, by_address->count, symbol->value + 1);
    return after && by_address->items ? by_address->items[after - 1].row : NO_ROW;
}

static void move_to_code(const struct link *link, const keyed_list *by_address, struct symbol *symbol)
{
    const uint64_t code = descriptor_code(link, symbol->section, symbol->value);
    const uint32_t after = first_key_from(by_address->items, by_address->count, code + 1);
    const struct keyed_row *home = after ? &by_address->items[after - 1] : NULL;
    if (code && home && code - home->key < link->output_sections.items[home->row].size) {
        symbol->section = home->row;
        symbol->value = code - home->key;
    }
}

bool output_read_symbols(struct link *link, const struct elf_file *file, uint32_t type)
{
    struct elf_symbols table;
    if (!elf_file_symbols(file, type, &table))
        return false;
    uint32_t *rows = match_sections(link, file);
    vector_reserve(&link->output_symbols, table.count);
    keyed_list by_address = sections_by_address(link);
    struct elf_symbol entry;
    uint32_t index = 0;
    for (; index < table.count && elf_file_symbol(file, &table, index, &entry); index++) {
        struct symbol *symbol = &entry.row;
        symbol->exported = type == SHT_DYNSYM;
        if (symbol->section != NO_ROW) {
            const uint32_t stated = symbol->section < file->section_count ? rows[symbol->section] : NO_ROW;
            symbol->section =
                symbol->exported ? section_of_export(link, &by_address, symbol, stated) : stated;
        }
        if (symbol->section != NO_ROW)
            move_into_section(link, symbol);
        if (symbol->section != NO_ROW && symbol_names_function(symbol))
            move_to_code(link, &by_address, symbol);
        if (symbol_is_named(symbol))
            symbol->name_hash = (uint32_t)hash_string(symbol->name);
        vector_push(&link->output_symbols, *symbol);
    }
    free(rows);
    vector_free(&by_address);
    return index == table.count;
}
