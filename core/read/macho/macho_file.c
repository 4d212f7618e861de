#include "core/read/macho/macho_file.h"

#include <stdio.h>

#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/read/limits.h"

#define MAGIC_64 UINT32_C(0xfeedfacf)
#define LC_REQUIRED UINT32_C(0x80000000)
#define S_ATTR_INSTRUCTIONS UINT32_C(0x80000400)

enum {
    HEADER_SIZE = 32,
    SEGMENT_SIZE = 72,
    SECTION_SIZE = 80,
    NAME_SIZE = 16,
    MAX_ALIGNMENT_LOG2 = 31,

    CPU_X86_64 = 0x01000007,
    CPU_ARM64 = 0x0100000c,
    CPU_SUBTYPE_MASK = 0x00ffffff,
    CPU_SUBTYPE_ARM64E = 2,
    CPU_SUBTYPE_HASWELL = 8,

    S_TYPE = 0xff,
    S_ATTR_DEBUG = 0x02000000,
    S_ATTR_LIVE_SUPPORT = 0x08000000,
    S_ATTR_NO_DEAD_STRIP = 0x10000000,
    VM_PROT_WRITE = 2
};

const char *macho_arch_name(uint32_t cpu_type, uint32_t cpu_subtype)
{
    switch (cpu_type) {
    case CPU_X86_64:
        return (cpu_subtype & CPU_SUBTYPE_MASK) == CPU_SUBTYPE_HASWELL ? "x86_64h" : "x86_64";
    case CPU_ARM64:
        return (cpu_subtype & CPU_SUBTYPE_MASK) == CPU_SUBTYPE_ARM64E ? "arm64e" : "arm64";
    case 0x07:
        return "i386";
    case 0x0c:
        return "arm";
    case 0x0200000c:
        return "arm64_32";
    default:
        return "another machine";
    }
}

static enum machine machine_of(struct bytes file)
{
    const char *name = macho_arch_name(word_at(file, 4), word_at(file, 8));
    return text_starts_with(name, "x86_64") ? MACHINE_X86_64
           : text_equals(name, "arm64")     ? MACHINE_AARCH64
                                            : MACHINE_NONE;
}

enum file_kind macho_kind_of(struct bytes file, const char **description)
{
    const uint32_t magic = word_at(file, 0);
    if ((magic | 1) != MAGIC_64 && (__builtin_bswap32(magic) | 1) != MAGIC_64)
        return FILE_OTHER;
    /* One that is too short to tell goes to the reader of objects, which says so. */
    const enum macho_file_type type = file.size < HEADER_SIZE ? MH_OBJECT : word_at(file, 12);
    if (magic != MAGIC_64 || (file.size >= HEADER_SIZE && !machine_of(file))) {
        *description =
            "a Mach-O file for a machine other than arm64 and x86-64, such as arm64e or a 32-bit one";
        return FILE_OTHER;
    }
    const bool is_linked = type == MH_EXECUTE || type == MH_DYLIB || type == MH_BUNDLE;
    *description = type == MH_OBJECT ? "a Mach-O object"
                   : is_linked       ? "a linked Mach-O file"
                   : type == MH_DSYM ? "the DWARF of a dSYM, which secmap does not read"
                                     : "a Mach-O file that is no object, executable, dylib or bundle";
    return type == MH_OBJECT ? FILE_OBJECT : is_linked ? FILE_LINKED : FILE_OTHER;
}

bool macho_file_damaged(const struct macho_file *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set_damaged(file->error, file->path, file->member, format, arguments);
    va_end(arguments);
    return false;
}

static enum section_kind kind_of_section(const struct macho_section *section)
{
    if (section->type == S_ZEROFILL || section->type == S_GB_ZEROFILL ||
        section->type == S_THREAD_LOCAL_ZEROFILL)
        return SECTION_ZEROS;
    if (section->type == S_MOD_INIT_FUNC_POINTERS || section->type == S_MOD_TERM_FUNC_POINTERS)
        return section->type == S_MOD_INIT_FUNC_POINTERS ? SECTION_CONSTRUCTORS : SECTION_DESTRUCTORS;
    return text_ends_with(section->name, ",__llvm_addrsig") ? SECTION_LINKER_HINT : SECTION_BYTES;
}

static uint32_t literal_size(enum macho_section_type type)
{
    static const uint8_t sizes[] = {
        [S_CSTRING_LITERALS] = 1, [S_4BYTE_LITERALS] = 4, [S_8BYTE_LITERALS] = 8, [S_16BYTE_LITERALS] = 16};
    return type < COUNT_OF(sizes) ? sizes[type] : 0;
}

/* An object has one nameless segment, so only a section's name says whether it will be writable. Thread-local
 * data has addresses of its own, and is to the model like any other. */
static uint32_t flags_of_section(const struct macho_file *file, const struct macho_section *section,
                                 uint32_t attributes)
{
    const bool is_object = file->type == MH_OBJECT;
    if ((attributes & S_ATTR_DEBUG) || section->kind == SECTION_LINKER_HINT ||
        (is_object && text_starts_with(section->name, "__LLVM,")))
        return 0;
    const bool is_writable = is_object ? !text_starts_with(section->name, "__TEXT")
                                       : file->segments.items[section->segment].protection & VM_PROT_WRITE;
    const bool is_root = section->kind == SECTION_CONSTRUCTORS || section->kind == SECTION_DESTRUCTORS ||
                         (attributes & S_ATTR_LIVE_SUPPORT);
    uint32_t flags = FLAG_LOADED;
    flags |= is_writable ? FLAG_WRITABLE : 0;
    flags |= attributes & S_ATTR_INSTRUCTIONS ? FLAG_CODE : 0;
    flags |= section->entsize ? FLAG_MERGE : 0;
    flags |= section->type == S_CSTRING_LITERALS ? FLAG_STRINGS : 0;
    flags |= is_object && (attributes & S_ATTR_NO_DEAD_STRIP) ? FLAG_RETAIN : 0;
    flags |= is_object && !is_root ? FLAG_COLLECTABLE : 0;
    return flags;
}

static bool read_section(struct macho_file *file, struct bytes header)
{
    const uint32_t number = file->sections.count + 1;
    const uint32_t attributes = word_at(header, 64);
    struct macho_section section = {.address = number_at(header, 32, 8),
                                    .size = number_at(header, 40, 8),
                                    .segment = file->segments.count - 1,
                                    .type = attributes & S_TYPE,
                                    .alignment_log2 = (uint8_t)word_at(header, 52)};
    (void)snprintf(section.name, sizeof section.name, "%.16s,%.16s", header.data + NAME_SIZE, header.data);
    section.kind = kind_of_section(&section);
    section.entsize = literal_size(section.type);
    section.flags = flags_of_section(file, &section, attributes);
    if (word_at(header, 52) > MAX_ALIGNMENT_LOG2)
        return macho_file_damaged(file, "section %u claims an alignment over 2 GiB", number);
    if (section.size > (uint64_t)MAX_SECTION_TIB << 40)
        return macho_file_damaged(file, "section %u claims a size over the limit of %d TiB", number,
                                  MAX_SECTION_TIB);
    if (section.address + section.size < section.address)
        return macho_file_damaged(file, "section %u runs past the last address", number);
    if (section.kind != SECTION_ZEROS) {
        section.bytes = bytes_slice(file->bytes, section.size ? word_at(header, 48) : 0, section.size);
        if (!section.bytes.data)
            return macho_file_damaged(file, "section %u lies outside the file", number);
    }
    const uint64_t relocation_size = (uint64_t)word_at(header, 60) * MACHO_RELOCATION_SIZE;
    section.relocations = bytes_slice(file->bytes, word_at(header, 56), relocation_size);
    if (section.relocations.size != relocation_size)
        return macho_file_damaged(file, "the relocations of section %u lie outside the file", number);
    vector_push(&file->sections, section);
    return true;
}

static bool read_segment(struct macho_file *file, struct bytes command)
{
    const uint32_t count = word_at(command, 64);
    if (!bytes_at(command, SEGMENT_SIZE, (uint64_t)count * SECTION_SIZE))
        return macho_file_damaged(file, "a segment's command is too short for its sections");
    struct macho_segment segment = {.address = number_at(command, 24, 8),
                                    .size = number_at(command, 32, 8),
                                    .file_offset = number_at(command, 40, 8),
                                    .file_size = number_at(command, 48, 8),
                                    .protection = word_at(command, 60),
                                    .flags = word_at(command, 68)};
    memcpy(segment.name, command.data + 8, NAME_SIZE);
    if (!bytes_at(file->bytes, segment.file_offset, segment.file_size) ||
        segment.address + segment.size < segment.address)
        return macho_file_damaged(file, "segment %u lies outside the file", file->segments.count);
    vector_push(&file->segments, segment);
    for (uint64_t index = 0; index < count; index++)
        if (!read_section(file, bytes_slice(command, SEGMENT_SIZE + index * SECTION_SIZE, SECTION_SIZE)))
            return false;
    return true;
}

/* Each command gives a table as an offset and then a count. */
static bool find_tables(struct macho_file *file, struct macho_command command)
{
    static const struct table_field {
        enum macho_command_type command;
        enum macho_table table;
        uint8_t at, entry_size;
    } fields[] = {{LC_SYMTAB, TABLE_SYMBOLS, 8, MACHO_SYMBOL_SIZE},
                  {LC_SYMTAB, TABLE_NAMES, 16, 1},
                  {LC_DYSYMTAB, TABLE_INDIRECT_SYMBOLS, 56, 4},
                  {LC_DYLD_INFO, TABLE_REBASES, 8, 1},
                  {LC_DYLD_INFO, TABLE_BINDS, 16, 1},
                  {LC_DYLD_INFO, TABLE_WEAK_BINDS, 24, 1},
                  {LC_DYLD_INFO, TABLE_LAZY_BINDS, 32, 1},
                  {LC_DYLD_INFO, TABLE_EXPORTS, 40, 1},
                  {LC_DYLD_EXPORTS_TRIE, TABLE_EXPORTS, 8, 1},
                  {LC_DYLD_CHAINED_FIXUPS, TABLE_CHAINED_FIXUPS, 8, 1},
                  {LC_FUNCTION_STARTS, TABLE_FUNCTION_STARTS, 8, 1},
                  {LC_DATA_IN_CODE, TABLE_DATA_IN_CODE, 8, 1},
                  {LC_LINKER_OPTIMIZATION_HINT, TABLE_HINTS, 8, 1},
                  {LC_CODE_SIGNATURE, TABLE_SIGNATURE, 8, 1}};
    for (const struct table_field *field = fields; field < fields + COUNT_OF(fields); field++) {
        if (field->command != command.type)
            continue;
        const uint64_t size = (uint64_t)word_at(command.bytes, field->at + 4U) * field->entry_size;
        const struct bytes table = bytes_slice(file->bytes, word_at(command.bytes, field->at), size);
        if (!bytes_at(command.bytes, field->at, 8) || table.size != size)
            return macho_file_damaged(file, "the table of load command %u lies outside the file",
                                      file->commands.count);
        if (size)
            file->tables[field->table] = table;
    }
    return true;
}

static bool read_commands(struct macho_file *file)
{
    const struct bytes commands = bytes_slice(file->bytes, HEADER_SIZE, word_at(file->bytes, 20));
    if (!commands.data)
        return macho_file_damaged(file, "it ends inside its load commands");
    for (uint64_t at = 0; file->commands.count < word_at(file->bytes, 16);) {
        const struct macho_command command = {word_at(commands, at) & ~LC_REQUIRED,
                                              bytes_slice(commands, at, word_at(commands, at + 4))};
        if (command.bytes.size < 8)
            return macho_file_damaged(file, "load command %u has a false size", file->commands.count);
        if (!(command.type == LC_SEGMENT_64 ? read_segment(file, command.bytes) : find_tables(file, command)))
            return false;
        vector_push(&file->commands, command);
        at += command.bytes.size;
    }
    return true;
}

/* Sections or names that overlap could multiply a small file without end. */
static bool check_sizes(const struct macho_file *file)
{
    uint64_t stored = 0;
    vector_each (section, &file->sections)
        stored += section->bytes.size + section->relocations.size;
    const struct bytes names = file->tables[TABLE_NAMES];
    if (file->sections.count > MAX_FILE_SECTIONS)
        return macho_file_damaged(file, "it is over the limit of %d sections", MAX_FILE_SECTIONS);
    if (stored > MAX_OVERLAP * file->bytes.size)
        return macho_file_damaged(file, "its sections overlap");
    return !file->symbol_count || names.size || macho_file_damaged(file, "its symbols have no names");
}

bool macho_file_open(struct macho_file *file, struct bytes bytes, const char *path, const char *member,
                     struct error *error)
{
    *file = (struct macho_file){.bytes = bytes,
                                .machine = machine_of(bytes),
                                .type = word_at(bytes, 12),
                                .flags = word_at(bytes, 24),
                                .path = path,
                                .member = member,
                                .error = error};
    if (!read_commands(file))
        return false;
    file->symbol_count = (uint32_t)(file->tables[TABLE_SYMBOLS].size / MACHO_SYMBOL_SIZE);
    return check_sizes(file);
}

void macho_file_close(struct macho_file *file)
{
    vector_free(&file->commands);
    vector_free(&file->segments);
    vector_free(&file->sections);
}

struct bytes macho_file_command(const struct macho_file *file, enum macho_command_type type)
{
    vector_each (command, &file->commands)
        if (command->type == type)
            return command->bytes;
    return (struct bytes){0};
}

bool macho_file_symbol(const struct macho_file *file, uint32_t index, struct macho_symbol *symbol)
{
    const struct bytes entry =
        bytes_slice(file->tables[TABLE_SYMBOLS], (uint64_t)index * MACHO_SYMBOL_SIZE, MACHO_SYMBOL_SIZE);
    *symbol = (struct macho_symbol){
        .name = word_at(entry, 0) ? bytes_string(file->tables[TABLE_NAMES], word_at(entry, 0)) : "",
        .value = number_at(entry, 8, 8),
        .section = NO_ROW,
        .description = (uint16_t)number_at(entry, 6, 2),
        .type = (uint8_t)number_at(entry, 4, 1)};
    if (!symbol->name)
        return macho_file_damaged(file, "the name of symbol %u lies outside the table of names", index);
    if ((symbol->type & (N_STAB | N_TYPE)) != N_SECT)
        return true;
    symbol->section = (uint32_t)number_at(entry, 5, 1) - 1;
    return symbol->section < file->sections.count ||
           macho_file_damaged(file, "symbol %u is in a section that does not exist", index);
}

/* The assembler keeps a label that starts with l or L for the linker, which drops it. */
struct symbol macho_symbol_row(const struct macho_file *file, const struct macho_symbol *symbol)
{
    struct symbol row = {.name = symbol->name, .section = NO_ROW, .next_in_section = NO_ROW};
    const bool is_external = symbol->type & N_EXT;
    row.undefined = (symbol->type & N_TYPE) != N_SECT && (symbol->type & N_TYPE) != N_ABS;
    row.absolute = (symbol->type & N_TYPE) == N_ABS;
    if (is_external)
        row.binding =
            symbol->description & (row.undefined ? N_WEAK_REF : N_WEAK_DEF) ? BINDING_WEAK : BINDING_GLOBAL;
    if (symbol->type & N_PEXT)
        row.visibility = VISIBILITY_HIDDEN;
    if (!(symbol->type & (N_EXT | N_PEXT)) && (symbol->name[0] == 'l' || symbol->name[0] == 'L'))
        row.type = SYMBOL_PRIVATE_LABEL;
    else if (symbol->section != NO_ROW)
        row.type =
            file->sections.items[symbol->section].flags & FLAG_CODE ? SYMBOL_FUNCTION : SYMBOL_VARIABLE;
    if (symbol_is_named(&row))
        row.name_hash = (uint32_t)hash_string(row.name);
    return row;
}
