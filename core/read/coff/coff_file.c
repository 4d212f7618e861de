#include "core/read/coff/coff_file.h"

#include "core/base/text.h"
#include "core/read/limits.h"

/* IMAGE_FILE_MACHINE_ */
enum {
    AMD64 = 0x8664,
    ARM64 = 0xaa64,
    I386 = 0x14c,
    ARMNT = 0x1c4,
    ARM64EC = 0xa641,
    ARM64X = 0xa64e
};

enum {
    DOS_HEADER_SIZE = 64,
    HEADER_SIZE = 20,
    BIG_HEADER_SIZE = 56,
    SECTION_HEADER_SIZE = 40,
    NAME_SIZE = 8,
    SYMBOL_SIZE = 18,
    BIG_SYMBOL_SIZE = 20,
    LAST_SMALL_SECTION_NUMBER = 0xfeff
};

#define BIG_OBJECT_CLASS "\xc7\xa1\xba\xd1\xee\xba\xa9\x4b\xaf\x20\xfa\xf6\x6a\xa4\xdc\xb8"
#define READS "; secmap reads PE/COFF for x86-64 and ARM64"

static bool has_text_at(struct bytes file, uint64_t offset, const char *text, size_t size)
{
    return bytes_at(file, offset, size) && memcmp(file.data + offset, text, size) == 0;
}

static const char *other_machine_name(uint64_t number)
{
    if (number == I386)
        return "32-bit x86";
    if (number == ARMNT)
        return "32-bit Arm";
    return number == ARM64EC || number == ARM64X ? "ARM64EC" : NULL;
}

/* An ordinary object has no magic number: it starts with its machine, and has no optional header. */
static enum coff_kind kind_by_header(struct bytes file, uint64_t *machine)
{
    *machine = field_at(file, 0, 2);
    if (has_text_at(file, 0, "MZ", 2))
        return file.size >= DOS_HEADER_SIZE && !file.data[DOS_HEADER_SIZE - 1] ? COFF_IMAGE : COFF_NONE;
    if (!has_text_at(file, 0, "\0\0\xff\xff", 4)) {
        const bool is_known = *machine == AMD64 || *machine == ARM64 || other_machine_name(*machine);
        return is_known && !field_at(file, 16, 2) ? COFF_OBJECT : COFF_NONE;
    }
    *machine = field_at(file, 6, 2);
    if (!field_at(file, 4, 2))
        return COFF_IMPORT;
    return has_text_at(file, 12, BIG_OBJECT_CLASS, 16) ? COFF_BIG_OBJECT : COFF_NONE;
}

enum file_kind coff_kind_of(struct bytes file, const char **description)
{
    uint64_t machine = 0;
    const enum coff_kind kind = kind_by_header(file, &machine);
    if (kind == COFF_IMAGE) {
        *description = "a linked PE file";
        return FILE_LINKED;
    }
    if (kind == COFF_NONE)
        return FILE_OTHER;
    if (machine != AMD64 && machine != ARM64) {
        *description = "a PE/COFF object for neither x86-64 nor ARM64";
        return FILE_OTHER;
    }
    *description = "a PE/COFF object";
    return FILE_OBJECT;
}

bool coff_file_damaged(const struct coff_file *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set_damaged(file->error, file->path, file->member, format, arguments);
    va_end(arguments);
    return false;
}

/* The table of strings follows that of symbols, and starts with its size. A linked file may have it alone. */
static bool find_symbols(struct coff_file *file, uint64_t offset, uint32_t count)
{
    if (!offset)
        return true;
    if (count > MAX_LINK_SYMBOLS)
        return coff_file_damaged(file, "it has more symbols than the limit of %d", MAX_LINK_SYMBOLS);
    file->symbol_count = count;
    file->symbols = bytes_slice(file->bytes, offset, (uint64_t)count * file->symbol_size);
    if (!file->symbols.data)
        return coff_file_damaged(file, "its symbols lie past its end");
    const uint64_t strings = offset + file->symbols.size;
    file->strings = bytes_slice(file->bytes, strings, word_at(file->bytes, strings));
    return file->strings.data || coff_file_damaged(file, "the names of its symbols lie past its end");
}

static bool find_sections(struct coff_file *file, uint64_t offset)
{
    if (file->section_count > MAX_FILE_SECTIONS)
        return coff_file_damaged(file, "it claims more sections than the limit of %d", MAX_FILE_SECTIONS);
    file->section_headers =
        bytes_slice(file->bytes, offset, (uint64_t)file->section_count * SECTION_HEADER_SIZE);
    if (!file->section_headers.data)
        return coff_file_damaged(file, "its section headers lie past its end");
    uint64_t claimed = 0;
    for (uint32_t number = 1; number <= file->section_count; number++) {
        struct coff_section section;
        if (!coff_file_section(file, number, NULL, &section))
            return false;
        claimed += section.bytes.size + section.relocations.size;
    }
    return claimed / MAX_OVERLAP <= file->bytes.size ||
           coff_file_damaged(file, "its sections overlap, and claim over %d times its size", MAX_OVERLAP);
}

static bool read_header(struct coff_file *file, uint64_t start)
{
    const bool is_big = file->kind == COFF_BIG_OBJECT;
    const struct bytes header = bytes_slice(file->bytes, start, is_big ? BIG_HEADER_SIZE : HEADER_SIZE);
    if (!header.data)
        return coff_file_damaged(file, "it ends inside its header");
    if (file->kind == COFF_IMPORT)
        return true;
    file->symbol_size = is_big ? BIG_SYMBOL_SIZE : SYMBOL_SIZE;
    file->section_count = is_big ? word_at(header, 44) : (uint32_t)field_at(header, 2, 2);
    file->characteristics = is_big ? 0 : (uint32_t)field_at(header, 18, 2);
    const uint64_t optional_size = is_big ? 0 : field_at(header, 16, 2);
    file->optional_header = bytes_slice(file->bytes, start + header.size, optional_size);
    return find_symbols(file, word_at(header, is_big ? 48 : 8), word_at(header, is_big ? 52 : 12)) &&
           find_sections(file, start + header.size + optional_size);
}

bool coff_file_open(struct coff_file *file, struct bytes bytes, const char *path, const char *member,
                    struct error *error)
{
    uint64_t machine = 0;
    uint64_t start = 0;
    *file = (struct coff_file){bytes,
                               path,
                               member,
                               error,
                               kind_by_header(bytes, &machine),
                               MACHINE_NONE,
                               .symbol_size = SYMBOL_SIZE};
    if (file->kind == COFF_IMAGE) {
        start = (uint64_t)word_at(bytes, DOS_HEADER_SIZE - 4) + 4;
        if (!has_text_at(bytes, start - 4, "PE\0\0", 4) || !bytes_at(bytes, start, HEADER_SIZE))
            return coff_file_damaged(file, "it starts like a Windows program, and has no PE header");
        machine = field_at(bytes, start, 2);
    }
    if (machine != AMD64 && machine != ARM64)
        return error_set(error, "%s: is for %s" READS, path,
                         other_machine_name(machine) ? other_machine_name(machine) : "another machine");
    file->machine = machine == AMD64 ? MACHINE_X86_64 : MACHINE_AARCH64;
    return read_header(file, start);
}

static const char *short_name(const uint8_t *field, struct arena *arena)
{
    if (memchr(field, 0, NAME_SIZE))
        return (const char *)field;
    return arena ? arena_copy(arena, field, NAME_SIZE) : "";
}

/* "/123" is an offset in the table of strings, and "//AAAbcd" a larger one in base 64. */
static const char *section_name(const struct coff_file *file, const uint8_t *field, struct arena *arena)
{
    if (field[0] != '/' || !arena)
        return short_name(field, arena);
    const bool is_decimal = field[1] != '/';
    const char *digits =
        is_decimal ? "0123456789" : "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint64_t offset = 0;
    for (unsigned at = is_decimal ? 1 : 2; at < NAME_SIZE && field[at]; at++) {
        const char *digit = strchr(digits, field[at]);
        if (!digit)
            return NULL;
        offset = offset * (is_decimal ? 10 : 64) + (uint64_t)(digit - digits);
    }
    /* A tool that strips a linked file may take the table and leave the name. */
    return file->kind == COFF_IMAGE && !file->strings.size ? short_name(field, arena)
                                                           : bytes_string(file->strings, offset);
}

/* Past 65,535, the count is in a first entry, which it includes. */
static struct bytes find_relocations(const struct coff_file *file, struct bytes header)
{
    uint64_t offset = word_at(header, 24);
    uint64_t count = file->kind == COFF_IMAGE ? 0 : field_at(header, 32, 2);
    if (count == UINT16_MAX && (word_at(header, 36) & SCN_MANY_RELOCATIONS)) {
        count = (uint32_t)(word_at(file->bytes, offset) - 1);
        offset += COFF_RELOCATION_SIZE;
    }
    return bytes_slice(file->bytes, count ? offset : 0, count * COFF_RELOCATION_SIZE);
}

bool coff_file_section(const struct coff_file *file, uint32_t number, struct arena *arena,
                       struct coff_section *section)
{
    const struct bytes header =
        bytes_slice(file->section_headers, (uint64_t)(number - 1) * SECTION_HEADER_SIZE, SECTION_HEADER_SIZE);
    *section = (struct coff_section){.name = header.data ? section_name(file, header.data, arena) : NULL,
                                     .virtual_size = word_at(header, 8),
                                     .address = word_at(header, 12),
                                     .raw_size = word_at(header, 16),
                                     .offset = word_at(header, 20),
                                     .characteristics = word_at(header, 36),
                                     .relocations = find_relocations(file, header)};
    if (!section->name)
        return coff_file_damaged(file, "section %u has no name", number);
    const bool is_stored = section->offset && section->raw_size &&
                           (file->kind == COFF_IMAGE || !(section->characteristics & SCN_ZEROS));
    if (is_stored)
        section->bytes = bytes_slice(file->bytes, section->offset, section->raw_size);
    return (section->relocations.data && (!is_stored || section->bytes.data)) ||
           coff_file_damaged(file, "section %u lies past the end of the file", number);
}

bool coff_file_symbol(const struct coff_file *file, uint32_t index, struct arena *arena,
                      struct coff_symbol *symbol)
{
    const unsigned size = file->symbol_size;
    const struct bytes record = bytes_slice(file->symbols, (uint64_t)index * size, size);
    *symbol = (struct coff_symbol){.name = ""};
    if (!record.data)
        return coff_file_damaged(file, "symbol %u does not exist", index);
    const unsigned number_bits = size == BIG_SYMBOL_SIZE ? 32 : 16;
    const uint64_t number = field_at(record, 12, number_bits / 8);
    const uint32_t name_offset = word_at(record, 4);
    const char *name = word_at(record, 0) || !name_offset ? short_name(record.data, arena)
                                                          : bytes_string(file->strings, name_offset);
    const struct bytes auxiliary =
        bytes_slice(file->symbols, (uint64_t)(index + 1) * size, (uint64_t)record.data[size - 1] * size);
    if (!name || !auxiliary.data)
        return coff_file_damaged(file, "cannot read symbol %u", index);
    *symbol = (struct coff_symbol){
        .name = name,
        .value = word_at(record, 8),
        .section = (int32_t)(number <= LAST_SMALL_SECTION_NUMBER ? number : sign_extend(number, number_bits)),
        .storage_class = record.data[size - 2],
        .is_function = (record.data[size - 4] & 0x30) == 0x20,
        .auxiliary = auxiliary};
    return true;
}

/* A linked file gives its debug sections addresses, though no loader maps them. The lists for Control Flow
 * Guard are only read by the linker. */
static bool is_never_loaded(const char *name)
{
    static const char *const starts[] = {".debug",  ".zdebug", ".stab",   ".gnu_debug", ".gnu.lto_",
                                         ".gfids$", ".giats$", ".gljmp$", ".gehcont$",  ".sxdata"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (name[0] && name[1] == starts[i][1] && text_starts_with(name, starts[i]))
            return true;
    return false;
}

uint32_t coff_section_flags(const struct coff_section *section)
{
    const uint32_t own = section->characteristics;
    if (own & (SCN_INFO | SCN_REMOVE))
        return FLAG_EXCLUDE;
    if (is_never_loaded(section->name))
        return 0;
    const bool is_tls = text_equals(section->name, ".tls") || text_starts_with(section->name, ".tls$");
    return FLAG_LOADED | (own & SCN_WRITE ? FLAG_WRITABLE : 0U) |
           (own & (SCN_CODE | SCN_EXECUTE) ? FLAG_CODE : 0U) | (is_tls ? FLAG_TLS : 0U);
}

bool coff_symbol_is_table_label(const struct coff_symbol *symbol)
{
    return symbol->storage_class == CLASS_STATIC && text_starts_with(symbol->name, "GCC_except_table");
}
