/* One ELF file in memory, through libelf. libelf has no locks: one thread at a time may use an open file.
 * Names and bytes point into the memory, not into libelf, and so outlast the handle. */
#ifndef SECMAP_READ_ELF_FILE_H
#define SECMAP_READ_ELF_FILE_H

#include <gelf.h>

#include "core/read/elf/reader.h"

struct elf_file {
    Elf *elf;
    GElf_Ehdr header;
    struct bytes bytes, section_names;
    uint32_t section_count;                                        /* with the null one */
    uint32_t symbol_table, dynamic_symbol_table, extended_indexes; /* sections, or 0 */
    enum input_kind lto_kind; /* of the bytecode that it has beside any machine code; else INPUT_OBJECT */
    bool embeds_bitcode;
    bool is_64, big_endian;
    const char *path, *member; /* for errors; `member` may be null */
    struct error *error;
};

struct elf_section {
    GElf_Shdr header;
    const char *name;
    struct bytes bytes; /* as stored, past any compression header; no data for SHT_NOBITS */
    uint64_t size;      /* decompressed */
    uint64_t alignment; /* a power of two */
    enum compression compression;
};

struct elf_symbols {
    Elf_Data *entries, *extended_indexes;
    struct bytes names;
    uint32_t count;
    bool is_dynamic;
};

struct elf_symbol {
    /* `section` is an ELF index or NO_ROW, and `value` is st_value without the Thumb bit. strip leaves the
     * old indexes in .dynsym, so there one may be wrong or past the last. */
    struct symbol row;
    bool common;
};

/* Close it whatever the result. Later failures are reported to the same `error`. */
bool elf_file_open(struct elf_file *file, struct bytes bytes, const char *path, const char *member,
                   struct error *error);
void elf_file_close(struct elf_file *file);
/* Reports damage. Always false. */
PRINTF_LIKE(2, 3) bool elf_file_damaged(const struct elf_file *file, const char *format, ...);

bool elf_file_section(const struct elf_file *file, uint32_t index, struct elf_section *section);
/* The name with .zdebug_ turned into .debug_, which takes memory from `arena`. */
const char *elf_section_plain_name(const struct elf_section *section, struct arena *arena);
/* The index of the first section of that name; 0 if there is none. */
uint32_t elf_file_find_name(const struct elf_file *file, const char *name);
/* The bytes of the first section of that name, unless it is missing, compressed or damaged. */
struct bytes elf_file_named_bytes(const struct elf_file *file, const char *name);

/* Opens the SHT_SYMTAB or SHT_DYNSYM table. It is empty if the file has none. */
bool elf_file_symbols(const struct elf_file *file, uint32_t type, struct elf_symbols *symbols);
bool elf_file_symbol(const struct elf_file *file, const struct elf_symbols *symbols, uint32_t index,
                     struct elf_symbol *symbol);

/* Without reading the symbol's name. False too if the symbol cannot be read. */
bool elf_file_symbol_is_common(const struct elf_file *file, const struct elf_symbols *symbols,
                               uint32_t index);

#endif
