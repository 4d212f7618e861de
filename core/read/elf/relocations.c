#include "core/read/relocations.h"

#include "core/base/memory.h"
#include "core/base/sort.h"
#include "core/read/compression.h"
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

static bool resolve(const struct input *input, uint64_t section_size, struct relocation_list *list)
{
    const uint32_t first_symbol = input->first_symbol;
    const uint32_t symbol_count = input->symbol_count;
    bool sorted = true;
    uint64_t previous = 0;
    vector_each (entry, list) {
        if (entry->offset > section_size || (entry->symbol && entry->symbol >= symbol_count))
            return false;
        entry->symbol = entry->symbol ? first_symbol + entry->symbol : NO_ROW;
        sorted &= entry->offset >= previous;
        previous = entry->offset;
    }
    if (!sorted)
        sort_largest_first(entry, list, ~entry->offset);
    return true;
}

bool relocations_are_explicit(const struct link *link, const struct input_section *section)
{
    return section->relocations == NO_ROW ||
           link->sections.items[section->relocations].native_type == SHT_RELA;
}

bool relocations_read(const struct link *link, const struct input_section *section,
                      struct relocation_list *list)
{
    list->count = 0;
    list->has_addends = false;
    if (section->relocations == NO_ROW)
        return true;
    const struct input *input = &link->inputs.items[section->input];
    if (decode(input, &link->sections.items[section->relocations], list) &&
        resolve(input, section->size, list))
        return true;
    list->count = 0;
    return false;
}
