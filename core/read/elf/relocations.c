/* An object's relocations, from REL, RELA or CREL. */
#include "core/base/memory.h"
#include "core/read/compression.h"
#include "core/read/elf/reader.h"
#include "core/read/elf/relocation_table.h"

static bool decode(const struct input *input, const struct input_section *table, struct relocation_list *list)
{
    struct relocation_table encoded = {section_bytes(table), table->native_type, input->machine, input->is_64,
                                       input->big_endian};
    if (!table->compression)
        return relocation_table_decode(&encoded, list);
    uint8_t *unpacked = memory_resize(NULL, (size_t)table->size, 1);
    encoded.bytes.data = unpacked;
    const struct bytes stream = {table->data, table->stored_size};
    const bool sound = decompress(table->compression, stream, unpacked, table->size) &&
                       relocation_table_decode(&encoded, list);
    free(unpacked);
    return sound;
}

bool elf_has_explicit_addends(const struct input_section *table)
{
    return table->native_type == SHT_RELA;
}

bool elf_read_relocations(const struct link *link, const struct input_section *section,
                          struct relocation_list *list)
{
    const struct input *input = &link->inputs.items[section->input];
    const uint32_t first_symbol = input->first_symbol;
    const uint32_t symbol_count = input->symbol_count;
    if (!decode(input, &link->sections.items[section->relocations], list))
        return false;
    vector_each (entry, list) {
        if (entry->symbol && entry->symbol >= symbol_count)
            return false;
        entry->symbol = entry->symbol ? first_symbol + entry->symbol : NO_ROW;
    }
    return true;
}
