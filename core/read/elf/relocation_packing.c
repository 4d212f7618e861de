/* lld's --pack-dyn-relocs=android. After "APS2" come signed LEB128 numbers: the count, the first offset, and
 * groups. A group gives its size, its flags and the fields that its entries share; each entry has the rest.
 */
#include "core/read/elf/relocation_table.h"

enum {
    SHARES_INFO = 1,
    SHARES_ADVANCE = 2,
    SHARES_ADDEND = 4,
    HAS_ADDENDS = 8
};

static void read_info(struct cursor *cursor, bool is_64, struct relocation *entry)
{
    const uint64_t info = cursor_sleb128(cursor);
    entry->symbol = is_64 ? (uint32_t)ELF64_R_SYM(info) : ELF32_R_SYM((uint32_t)info);
    entry->type = (uint32_t)(is_64 ? ELF64_R_TYPE(info) : ELF32_R_TYPE(info));
}

static void unpack_group(struct cursor *cursor, bool is_64, uint64_t size, struct relocation *entry,
                         struct relocation_list *list)
{
    const uint64_t flags = cursor_sleb128(cursor);
    const uint64_t advance = flags & SHARES_ADVANCE ? cursor_sleb128(cursor) : 0;
    if (flags & SHARES_INFO)
        read_info(cursor, is_64, entry);
    if (!(flags & HAS_ADDENDS))
        entry->addend = 0;
    else if (flags & SHARES_ADDEND)
        entry->addend += cursor_sleb128(cursor);
    for (; size && !cursor->failed; size--) {
        entry->offset += flags & SHARES_ADVANCE ? advance : cursor_sleb128(cursor);
        if (!(flags & SHARES_INFO))
            read_info(cursor, is_64, entry);
        if ((flags & (HAS_ADDENDS | SHARES_ADDEND)) == HAS_ADDENDS)
            entry->addend += cursor_sleb128(cursor);
        if (!is_64) {
            entry->offset &= UINT32_MAX;
            entry->addend = sign_extend(entry->addend, 32);
        }
        vector_push(list, *entry);
    }
}

bool relocation_table_unpack(const struct relocation_table *table, uint64_t most,
                             struct relocation_list *list)
{
    list->count = 0;
    list->has_addends = table->type == SHT_ANDROID_RELA;
    if (!bytes_at(table->bytes, 0, 4) || memcmp(table->bytes.data, "APS2", 4) != 0)
        return !table->bytes.size;
    struct cursor cursor = {.bytes = table->bytes, .at = 4};
    const uint64_t count = cursor_sleb128(&cursor);
    struct relocation entry = {.offset = cursor_sleb128(&cursor)};
    if (count > most || count >= NO_ROW)
        return false;
    while (list->count < count && !cursor.failed) {
        const uint64_t size = cursor_sleb128(&cursor);
        if (size > count - list->count)
            return false;
        unpack_group(&cursor, table->is_64, size, &entry, list);
    }
    return !cursor.failed;
}
