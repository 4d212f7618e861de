#include "core/read/elf/elf_file.h"

#include <pthread.h>

#include <stdio.h>

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/read/compression.h"
#include "core/read/limits.h"

/* Older copies of elf.h lack these. */
enum {
    COMPRESS_ZSTD = 2,
    X86_64_LARGE_COMMON = 0xff02
};

/* A .zdebug section opens with "ZLIB" and its true size, big-endian. */
enum {
    ZDEBUG_HEADER_SIZE = 12
};

static void set_version(void)
{
    elf_version(EV_CURRENT);
}

void elf_library_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_version);
}

static bool refuse(const struct elf_file *file, const char *cause, const char *advice)
{
    if (file->member)
        return error_set(file->error, "%s(%s): %s%s", file->path, file->member, cause, advice);
    return error_set(file->error, "%s: %s%s", file->path, cause, advice);
}

bool elf_file_damaged(const struct elf_file *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set_damaged(file->error, file->path, file->member, format, arguments);
    va_end(arguments);
    return false;
}

static bool refuse_size(const struct elf_file *file, uint32_t index, int limit, const char *unit)
{
    char cause[128];
    (void)snprintf(cause, sizeof cause, "section %u claims a size over the limit of %d %s", index, limit,
                   unit);
    return refuse(file, cause, "");
}

/* libelf reports a failed allocation like any other error. */
static bool library_failed(const struct elf_file *file, const char *what)
{
    const char *cause = elf_errmsg(-1);
    if (cause && text_equals(cause, "out of memory"))
        memory_exhausted();
    return elf_file_damaged(file, "cannot read %s", what);
}

static bool read_header(const struct elf_file *file, uint64_t index, GElf_Shdr *header)
{
    return index < file->section_count && gelf_getshdr(elf_getscn(file->elf, (size_t)index), header);
}

static struct bytes string_table(const struct elf_file *file, uint64_t index)
{
    GElf_Shdr header;
    if (!read_header(file, index, &header) || header.sh_type != SHT_STRTAB)
        return (struct bytes){0};
    /* Cut after the last NUL, so that no look-up has to search for one. */
    struct bytes table = bytes_slice(file->bytes, header.sh_offset, header.sh_size);
    while (table.size && table.data[table.size - 1])
        table.size--;
    return table;
}

static const char *name_at(struct bytes table, uint64_t offset)
{
    return offset ? (const char *)bytes_at(table, offset, 1) : "";
}

/* libelf allocates for every section as it opens a file, so the limit has to be checked before that. */
static bool has_too_many_sections(struct bytes bytes)
{
    if (bytes.size < sizeof(Elf64_Ehdr))
        return false;
    const bool is_64 = bytes.data[EI_CLASS] == ELFCLASS64;
    const bool big_endian = bytes.data[EI_DATA] == ELFDATA2MSB;
    const unsigned width = is_64 ? 8 : 4;
    const size_t table_field = is_64 ? offsetof(Elf64_Ehdr, e_shoff) : offsetof(Elf32_Ehdr, e_shoff);
    const size_t count_field = is_64 ? offsetof(Elf64_Shdr, sh_size) : offsetof(Elf32_Shdr, sh_size);
    const uint64_t table = load_unsigned(bytes.data + table_field, width, big_endian);
    const uint8_t *first = table ? bytes_at(bytes, table, count_field + width) : NULL;
    return first && load_unsigned(first + count_field, width, big_endian) > MAX_FILE_SECTIONS;
}

static void note_bytecode(struct elf_file *file, const char *name)
{
    if (name && text_equals(name, ".gnu.lto_.opts"))
        file->lto_kind = INPUT_SLIM_LTO;
    else if (name && text_equals(name, ".llvm.lto") && file->lto_kind == INPUT_OBJECT)
        file->lto_kind = INPUT_BITCODE;
    else if (name && text_equals(name, ".llvmbc"))
        file->embeds_bitcode = true;
}

/* Returns how many bytes the sections claim. elf_scnshndx() does not find the extended indexes. */
static uint64_t find_tables(struct elf_file *file)
{
    uint64_t total = 0;
    GElf_Shdr header;
    for (uint32_t index = file->section_count; --index && read_header(file, index, &header);) {
        if (header.sh_type != SHT_NOBITS && bytes_at(file->bytes, header.sh_offset, header.sh_size))
            total += header.sh_size;
        if (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM)
            *(header.sh_type == SHT_SYMTAB ? &file->symbol_table : &file->dynamic_symbol_table) = index;
        else if (header.sh_type == SHT_SYMTAB_SHNDX)
            file->extended_indexes = index;
        else if (!(header.sh_flags & SHF_ALLOC) && header.sh_type != SHT_GROUP &&
                 !(header.sh_flags & SHF_INFO_LINK))
            note_bytecode(file, name_at(file->section_names, header.sh_name));
    }
    return total;
}

static bool open_sections(struct elf_file *file)
{
    if (!file->header.e_shoff)
        return refuse(file, "has no section headers",
                      "; give the file as it was before sstrip or --strip-sections removed them");
    size_t count = 0;
    const size_t entry_size = file->is_64 ? sizeof(Elf64_Shdr) : sizeof(Elf32_Shdr);
    if (elf_getshdrnum(file->elf, &count) != 0 || !count ||
        !bytes_at(file->bytes, file->header.e_shoff, (uint64_t)count * entry_size))
        return elf_file_damaged(file, "its section headers are missing or lie past its end");
    if (file->header.e_shentsize != entry_size)
        return elf_file_damaged(file, "its section headers have the wrong size");
    file->section_count = (uint32_t)count;
    GElf_Shdr first;
    if (!read_header(file, 0, &first))
        return library_failed(file, "its section headers");
    const bool extended = file->header.e_shstrndx == SHN_XINDEX;
    file->section_names = string_table(file, extended ? first.sh_link : file->header.e_shstrndx);
    /* Sections that all claim the same bytes would make a small file cost as much as a huge one. */
    if (find_tables(file) / MAX_OVERLAP > file->bytes.size)
        return elf_file_damaged(file, "its sections overlap, and claim over %d times its size", MAX_OVERLAP);
    return file->section_names.data || elf_file_damaged(file, "its table of section names is missing");
}

bool elf_file_open(struct elf_file *file, struct bytes bytes, const char *path, const char *member,
                   struct error *error)
{
    *file = (struct elf_file){.bytes = bytes, .path = path, .member = member, .error = error};
    if (has_too_many_sections(bytes))
        return elf_file_damaged(file, "it claims more sections than the limit of %d", MAX_FILE_SECTIONS);
    file->elf = elf_memory((char *)bytes.data, (size_t)bytes.size); /* only read, whatever its type says */
    if (!file->elf || elf_kind(file->elf) != ELF_K_ELF || !gelf_getehdr(file->elf, &file->header))
        return library_failed(file, "its ELF header");
    file->is_64 = file->header.e_ident[EI_CLASS] == ELFCLASS64;
    file->big_endian = file->header.e_ident[EI_DATA] == ELFDATA2MSB;
    return open_sections(file);
}

void elf_file_close(struct elf_file *file)
{
    elf_end(file->elf);
    file->elf = NULL;
}

static uint64_t lowest_bit(uint64_t alignment)
{
    return alignment ? alignment & -alignment : 1;
}

static bool is_zdebug(const struct elf_section *section)
{
    return section->name[0] && section->name[1] == 'z' && text_starts_with(section->name, ".zdebug") &&
           bytes_at(section->bytes, 0, ZDEBUG_HEADER_SIZE) && memcmp(section->bytes.data, "ZLIB", 4) == 0;
}

static bool open_stream(const struct elf_file *file, uint32_t index, struct elf_section *section)
{
    struct cursor header = {.bytes = section->bytes, .big_endian = file->big_endian};
    uint64_t type = ELFCOMPRESS_ZLIB;
    if (section->header.sh_flags & SHF_COMPRESSED) {
        const unsigned width = file->is_64 ? 8 : 4;
        type = cursor_unsigned(&header, 4);
        header.at = width;
        section->size = cursor_unsigned(&header, width);
        section->alignment = lowest_bit(cursor_unsigned(&header, width));
    } else {
        header = (struct cursor){.bytes = section->bytes, .at = 4, .big_endian = true};
        section->size = cursor_unsigned(&header, 8);
    }
    if (header.failed || (type != ELFCOMPRESS_ZLIB && type != COMPRESS_ZSTD))
        return elf_file_damaged(file, "section %u is compressed with neither zlib nor zstd", index);
    if (section->size > (uint64_t)MAX_DECOMPRESSED_GIB << 30)
        return refuse_size(file, index, MAX_DECOMPRESSED_GIB, "GiB decompressed");
    section->compression = type == ELFCOMPRESS_ZLIB ? COMPRESSION_ZLIB : COMPRESSION_ZSTD;
    section->bytes = bytes_slice(section->bytes, header.at, section->bytes.size - header.at);
    return compressed_size_is_plausible(section->compression, section->bytes, section->size) ||
           elf_file_damaged(file, "section %u does not decompress to the size that it claims", index);
}

bool elf_file_section(const struct elf_file *file, uint32_t index, struct elf_section *section)
{
    const GElf_Shdr *header = &section->header;
    if (!read_header(file, index, &section->header))
        return library_failed(file, "its section headers");
    if (!index || header->sh_type == SHT_NULL) {
        *section = (struct elf_section){.name = "", .alignment = 1};
        return true;
    }
    section->name = name_at(file->section_names, header->sh_name);
    if (!section->name)
        return elf_file_damaged(file, "the name of section %u lies outside the table of names", index);
    section->size = header->sh_size;
    section->alignment = lowest_bit(header->sh_addralign);
    section->compression = COMPRESSION_NONE;
    section->bytes = (struct bytes){0};
    if (header->sh_type == SHT_NOBITS)
        return section->size <= (uint64_t)MAX_SECTION_TIB << 40 ||
               refuse_size(file, index, MAX_SECTION_TIB, "TiB");
    /* An empty section may have any offset. */
    section->bytes = bytes_slice(file->bytes, section->size ? header->sh_offset : 0, section->size);
    if (!section->bytes.data)
        return elf_file_damaged(file, "section %u (%.200s) lies past its end", index, section->name);
    const bool compressed = section->size && ((header->sh_flags & SHF_COMPRESSED) || is_zdebug(section));
    return !compressed || open_stream(file, index, section);
}

const char *elf_section_plain_name(const struct elf_section *section, struct arena *arena)
{
    if (section->compression && text_starts_with(section->name, ".zdebug"))
        return arena_format(arena, ".%s", section->name + 2);
    return section->name;
}

uint32_t elf_file_find_name(const struct elf_file *file, const char *name)
{
    GElf_Shdr header;
    for (uint32_t index = 1; read_header(file, index, &header); index++) {
        const char *own = name_at(file->section_names, header.sh_name);
        if (own && text_equals(own, name))
            return index;
    }
    return 0;
}

struct bytes elf_file_named_bytes(const struct elf_file *file, const char *name)
{
    GElf_Shdr header;
    const uint32_t index = elf_file_find_name(file, name);
    if (!index || !read_header(file, index, &header) || header.sh_type == SHT_NOBITS ||
        (header.sh_flags & SHF_COMPRESSED))
        return (struct bytes){0};
    return bytes_slice(file->bytes, header.sh_offset, header.sh_size);
}

bool elf_file_symbols(const struct elf_file *file, uint32_t type, struct elf_symbols *symbols)
{
    *symbols = (struct elf_symbols){.is_dynamic = type == SHT_DYNSYM};
    GElf_Shdr header;
    const uint32_t table = type == SHT_SYMTAB ? file->symbol_table : file->dynamic_symbol_table;
    if (!table || !read_header(file, table, &header) || !header.sh_size)
        return true;
    symbols->entries = elf_getdata(elf_getscn(file->elf, table), NULL);
    if (!symbols->entries || symbols->entries->d_type != ELF_T_SYM)
        return library_failed(file, "its symbol table");
    const size_t count = symbols->entries->d_size / (file->is_64 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym));
    if (count > MAX_LINK_SYMBOLS)
        return elf_file_damaged(file, "it has more symbols than the limit of %d", MAX_LINK_SYMBOLS);
    symbols->count = (uint32_t)count;
    symbols->names = string_table(file, header.sh_link);
    if (file->extended_indexes && read_header(file, file->extended_indexes, &header) &&
        header.sh_link == table)
        symbols->extended_indexes = elf_getdata(elf_getscn(file->elf, file->extended_indexes), NULL);
    return true;
}

static bool is_common(enum machine machine, uint16_t index)
{
    return index == SHN_COMMON || (machine == EM_X86_64 && index == X86_64_LARGE_COMMON) ||
           (machine == EM_MIPS && index == SHN_MIPS_SCOMMON);
}

bool elf_file_symbol_is_common(const struct elf_file *file, const struct elf_symbols *symbols, uint32_t index)
{
    GElf_Sym entry;
    return gelf_getsym(symbols->entries, (int)index, &entry) &&
           is_common(file->header.e_machine, entry.st_shndx);
}

bool elf_file_symbol(const struct elf_file *file, const struct elf_symbols *symbols, uint32_t index,
                     struct elf_symbol *symbol)
{
    GElf_Sym entry;
    Elf32_Word section = 0;
    if (!gelf_getsymshndx(symbols->entries, symbols->extended_indexes, (int)index, &entry, &section))
        return library_failed(file, "its symbol table");
    if (entry.st_shndx != SHN_XINDEX)
        section = entry.st_shndx < SHN_LORESERVE ? entry.st_shndx : 0;
    if ((section >= file->section_count && !symbols->is_dynamic) ||
        (entry.st_shndx == SHN_XINDEX && !section))
        return elf_file_damaged(file, "symbol %u is in a section that does not exist", index);
    const char *name = name_at(symbols->names, entry.st_name);
    if (!name)
        return elf_file_damaged(file, "the name of symbol %u lies outside the table of names", index);
    const uint8_t type = GELF_ST_TYPE(entry.st_info);
    const bool may_be_thumb = file->header.e_machine == EM_ARM && (type == STT_FUNC || type == STT_GNU_IFUNC);
    symbol->common = is_common(file->header.e_machine, entry.st_shndx);
    symbol->row =
        (struct symbol){.name = name,
                        .value = may_be_thumb && section ? entry.st_value & ~UINT64_C(1) : entry.st_value,
                        .size = entry.st_size,
                        .section = section ? section : NO_ROW,
                        .next_in_section = NO_ROW,
                        .type = type,
                        .binding = GELF_ST_BIND(entry.st_info),
                        .visibility = GELF_ST_VISIBILITY(entry.st_other),
                        .absolute = entry.st_shndx == SHN_ABS,
                        .undefined = entry.st_shndx == SHN_UNDEF};
    return true;
}
