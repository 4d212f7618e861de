/* GCC keeps its bytecode in sections. Only these parts are read, which have not changed between versions:
 *
 *     .gnu.lto_.symtab.ID     the global symbols, for the linker
 *     .gnu.lto_NAME.N.ID      the body of a function, or the large initial value of a variable
 *     .gnu.lto_.decls.ID      the declarations
 *
 * The last two are compressed, and end in a table of their identifiers and strings. */
#include "core/read/bytecode/bytecode.h"

#include "core/base/text.h"
#include "core/read/compression.h"
#include "core/read/elf/elf_file.h"

#define GCC_PREFIX ".gnu.lto_"

enum {
    SYMBOL_TAIL_SIZE = 1 + 8 + 4 /* after its kind: visibility, size and slot */
};

static struct bytes bytes_of(const char *text, size_t length)
{
    return (struct bytes){(const uint8_t *)text, length};
}

static bool read_globals(struct bytes table, const struct bytecode_visitor *visitor)
{
    static const enum bytecode_item items[] = {ITEM_STRONG, ITEM_WEAK, ITEM_UNDEFINED, ITEM_UNDEFINED,
                                               ITEM_COMMON};
    for (struct cursor cursor = {.bytes = table}; cursor.at < table.size; cursor.at += SYMBOL_TAIL_SIZE) {
        const char *name = cursor_string(&cursor);
        const char *group = cursor_string(&cursor);
        const uint64_t kind = cursor_unsigned(&cursor, 1);
        if (cursor.failed || kind >= COUNT_OF(items))
            return false;
        visitor->visit(visitor->context, !kind && group[0] ? ITEM_WEAK : items[kind],
                       bytes_of(name, strlen(name)));
    }
    return true;
}

/* Its header gives the size of the code and then that of the table, in the byte order of the compiler's host.
 * A string is stored with its terminator, and an identifier without. */
static bool read_texts(struct bytes stream, bool has_statics, byte_list *buffer,
                       const struct bytecode_visitor *visitor)
{
    if (!decompress_unsized(stream, buffer))
        return false;
    const struct bytes whole = {buffer->items, buffer->count};
    struct cursor header = {.bytes = whole, .at = 4, .big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__};
    const uint64_t size = cursor_unsigned(&header, 4);
    struct cursor table = {.bytes = bytes_slice(whole, whole.size - size, size)};
    while (table.at < table.bytes.size) {
        const uint64_t length = cursor_uleb128(&table);
        const struct bytes text = bytes_slice(table.bytes, table.at, length);
        if (table.failed || !text.data)
            return false;
        table.at += length;
        if (length > 1 && !text.data[length - 1])
            visitor->visit(visitor->context, ITEM_STRING, bytes_slice(text, 0, length - 1));
        else if (length && has_statics)
            visitor->visit(visitor->context, ITEM_IDENTIFIER, text);
    }
    return !header.failed && table.bytes.data;
}

/* Takes off the ID and, since GCC 10, N. */
static struct bytes name_of_body(const char *rest)
{
    const char *id = strrchr(rest, '.');
    size_t length = id ? (size_t)(id - rest) : strlen(rest);
    size_t number = length;
    while (number && rest[number - 1] >= '0' && rest[number - 1] <= '9')
        number--;
    if (number && number < length && rest[number - 1] == '.')
        length = number - 1;
    return bytes_of(rest, length);
}

enum stage {
    STAGE_GLOBALS,
    STAGE_BODIES,
    STAGE_DECLARATIONS,
    STAGES
};

static bool read_gcc_section(const struct elf_section *section, enum stage stage, byte_list *buffer,
                             const struct bytecode_visitor *visitor)
{
    const char *rest = section->name + strlen(GCC_PREFIX);
    if (stage == STAGE_GLOBALS)
        return !text_has_stem(rest, ".symtab") || read_globals(section->bytes, visitor);
    if (stage == STAGE_BODIES ? rest[0] == '.' : !text_has_stem(rest, ".decls"))
        return true;
    if (stage == STAGE_BODIES)
        visitor->visit(visitor->context, ITEM_STATIC, name_of_body(rest));
    return !visitor->wants_texts || read_texts(section->bytes, stage == STAGE_DECLARATIONS, buffer, visitor);
}

/* With -g the one symbol that it defines marks its debug info, which the temporaries refer to. */
static bool read_elf_symbols(const struct elf_file *file, const struct bytecode_visitor *visitor)
{
    struct elf_symbols table;
    if (!elf_file_symbols(file, SHT_SYMTAB, &table))
        return false;
    for (uint32_t index = 0; index < table.count; index++) {
        struct elf_symbol symbol;
        struct elf_section section;
        if (!elf_file_symbol(file, &table, index, &symbol))
            return false;
        const struct bytes name = bytes_of(symbol.row.name, strlen(symbol.row.name));
        if (symbol.row.type == SYMBOL_FILE)
            visitor->visit(visitor->context, ITEM_SOURCE, name);
        else if (symbol.row.binding == BINDING_WEAK && symbol.row.section < file->section_count &&
                 elf_file_section(file, symbol.row.section, &section) &&
                 text_starts_with(section.name, ".gnu.debuglto_"))
            visitor->visit(visitor->context, ITEM_WEAK, name);
    }
    return true;
}

static bool read_gcc(const struct elf_file *file, const struct bytecode_visitor *visitor)
{
    byte_list buffer = {0};
    bool sound = read_elf_symbols(file, visitor);
    for (unsigned stage = 0; stage < STAGES; stage++) {
        for (uint32_t index = 1; index < file->section_count && sound; index++) {
            struct elf_section section;
            sound = elf_file_section(file, index, &section) &&
                    (!text_starts_with(section.name, GCC_PREFIX) ||
                     read_gcc_section(&section, stage, &buffer, visitor));
        }
    }
    vector_free(&buffer);
    return sound;
}

bool elf_read_bytecode(struct bytes object, const struct bytecode_visitor *visitor)
{
    struct error ignored;
    struct elf_file file;
    const bool sound =
        elf_file_open(&file, object, "", NULL, &ignored) &&
        (file.lto_kind == INPUT_SLIM_LTO
             ? read_gcc(&file, visitor)
             : bitcode_read(
                   elf_file_named_bytes(&file, file.lto_kind == INPUT_BITCODE ? ".llvm.lto" : ".llvmbc"),
                   visitor));
    elf_file_close(&file);
    return sound;
}
