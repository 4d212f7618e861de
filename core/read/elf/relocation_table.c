#include "core/read/elf/relocation_table.h"

/* CREL opens with count * 8 + flags. Each entry opens with a number whose low bits say which of symbol, type
 * and addend differ from the entry before, and whose high bits advance the offset. The differences follow. */
enum {
    CREL_SHIFT_MASK = 3,
    CREL_HAS_ADDENDS = 4,
    CREL_NEW_SYMBOL = 1,
    CREL_NEW_TYPE = 2,
    CREL_NEW_ADDEND = 4
};

static bool decode_compact(const struct relocation_table *table, struct relocation_list *list)
{
    struct cursor cursor = {.bytes = table->bytes};
    const uint64_t header = cursor_uleb128(&cursor);
    const uint64_t count = header >> 3;
    if (cursor.failed || count > table->bytes.size || count >= NO_ROW)
        return false;
    list->has_addends = header & CREL_HAS_ADDENDS;
    const unsigned flag_bits = list->has_addends ? 3 : 2;
    vector_reserve(list, count);
    struct relocation entry = {0};
    while (list->count < count) {
        /* With its flags the number may pass 64 bits, so its first byte is taken apart. */
        const uint64_t first = cursor_unsigned(&cursor, 1);
        uint64_t advance = (first & 0x7f) >> flag_bits;
        if (first & 0x80)
            advance |= cursor_uleb128(&cursor) << (7 - flag_bits);
        entry.offset += advance << (header & CREL_SHIFT_MASK);
        if (first & CREL_NEW_SYMBOL)
            entry.symbol += (uint32_t)cursor_sleb128(&cursor);
        if (first & CREL_NEW_TYPE)
            entry.type += (uint32_t)cursor_sleb128(&cursor);
        if (list->has_addends && (first & CREL_NEW_ADDEND))
            entry.addend += cursor_sleb128(&cursor);
        if (!table->is_64) {
            entry.offset &= UINT32_MAX;
            entry.addend = sign_extend(entry.addend, 32);
        }
        list->items[list->count++] = entry;
    }
    return !cursor.failed;
}

static inline struct relocation decode_64(const uint8_t *at, bool big_endian, bool has_addend)
{
    const uint64_t info = load_unsigned(at + 8, 8, big_endian);
    return (struct relocation){.offset = load_unsigned(at, 8, big_endian),
                               .addend = has_addend ? load_unsigned(at + 16, 8, big_endian) : 0,
                               .symbol = (uint32_t)ELF64_R_SYM(info),
                               .type = (uint32_t)ELF64_R_TYPE(info)};
}

static struct relocation decode_entry(const struct relocation_table *table, const uint8_t *at)
{
    const bool big_endian = table->big_endian;
    const bool has_addend = table->type == SHT_RELA;
    if (!table->is_64) {
        const uint32_t info = (uint32_t)load_unsigned(at + 4, 4, big_endian);
        const uint64_t addend = has_addend ? sign_extend(load_unsigned(at + 8, 4, big_endian), 32) : 0;
        return (struct relocation){load_unsigned(at, 4, big_endian), addend, ELF32_R_SYM(info),
                                   ELF32_R_TYPE(info)};
    }
    struct relocation entry = decode_64(at, big_endian, has_addend);
    if (table->machine == EM_MIPS) { /* a 32-bit symbol and four single bytes, in either byte order */
        entry.symbol = (uint32_t)load_unsigned(at + 8, 4, big_endian);
        entry.type = (uint32_t)load_unsigned(at + 12, 4, true);
    }
    return entry;
}

bool relocation_table_decode(const struct relocation_table *table, struct relocation_list *list)
{
    list->count = 0;
    list->has_addends = table->type == SHT_RELA;
    if (!table->bytes.size)
        return true;
    if (!table->bytes.data)
        return false;
    if (table->type == SHT_CREL)
        return decode_compact(table, list);

    const unsigned entry_size = (table->is_64 ? 8U : 4U) * (list->has_addends ? 3U : 2U);
    const uint64_t count = table->bytes.size / entry_size;
    if (table->bytes.size % entry_size || count >= NO_ROW)
        return false;
    vector_reserve(list, count);
    list->count = (uint32_t)count;
    const uint8_t *at = table->bytes.data;
    struct relocation *items = list->items;
    if (entry_size == sizeof(Elf64_Rela) && !table->big_endian && table->machine != EM_MIPS)
        for (uint64_t i = 0; i < count; i++) /* the usual case, with constants for the compiler */
            items[i] = decode_64(at + i * sizeof(Elf64_Rela), false, true);
    else
        for (uint64_t i = 0; i < count; i++)
            items[i] = decode_entry(table, at + i * entry_size);
    return true;
}
