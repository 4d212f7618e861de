/* One thin Mach-O file in memory: 64-bit and little-endian, as those of arm64 and x86-64 are. */
#ifndef SECMAP_READ_MACHO_FILE_H
#define SECMAP_READ_MACHO_FILE_H

#include "core/read/format.h"

enum macho_file_type {
    MH_OBJECT = 1,
    MH_EXECUTE = 2,
    MH_DYLIB = 6,
    MH_BUNDLE = 8,
    MH_DSYM = 10
};

enum {
    MH_SUBSECTIONS_VIA_SYMBOLS = 0x2000,
    MH_PIE = 0x200000
};

/* Without the high bit, which only says that the loader must understand the command. */
enum macho_command_type {
    LC_SYMTAB = 0x02,
    LC_DYSYMTAB = 0x0b,
    LC_LOAD_DYLIB = 0x0c,
    LC_ID_DYLIB = 0x0d,
    LC_LOAD_DYLINKER = 0x0e,
    LC_LOAD_WEAK_DYLIB = 0x18,
    LC_SEGMENT_64 = 0x19,
    LC_UUID = 0x1b,
    LC_RPATH = 0x1c,
    LC_CODE_SIGNATURE = 0x1d,
    LC_REEXPORT_DYLIB = 0x1f,
    LC_DYLD_INFO = 0x22,
    LC_FUNCTION_STARTS = 0x26,
    LC_MAIN = 0x28,
    LC_DATA_IN_CODE = 0x29,
    LC_LINKER_OPTIMIZATION_HINT = 0x2e,
    LC_BUILD_VERSION = 0x32,
    LC_DYLD_EXPORTS_TRIE = 0x33,
    LC_DYLD_CHAINED_FIXUPS = 0x34
};

enum macho_section_type {
    S_ZEROFILL = 0x01,
    S_CSTRING_LITERALS = 0x02,
    S_4BYTE_LITERALS = 0x03,
    S_8BYTE_LITERALS = 0x04,
    S_MOD_INIT_FUNC_POINTERS = 0x09,
    S_MOD_TERM_FUNC_POINTERS = 0x0a,
    S_GB_ZEROFILL = 0x0c,
    S_16BYTE_LITERALS = 0x0e,
    S_THREAD_LOCAL_REGULAR = 0x11,
    S_THREAD_LOCAL_ZEROFILL = 0x12,
    S_THREAD_LOCAL_VARIABLES = 0x13
};

/* Of a symbol's type, and of its description. */
enum {
    N_EXT = 0x01,
    N_TYPE = 0x0e,
    N_PEXT = 0x10,
    N_STAB = 0xe0,
    N_UNDF = 0x00,
    N_ABS = 0x02,
    N_SECT = 0x0e,

    N_NO_DEAD_STRIP = 0x20,
    N_WEAK_REF = 0x40,
    N_WEAK_DEF = 0x80,
    N_ALT_ENTRY = 0x200,
    N_COLD_FUNC = 0x400
};

enum {
    MACHO_RELOCATION_SIZE = 8,
    MACHO_SYMBOL_SIZE = 16
};

/* The tables that load commands point to, in the order in which lld writes them. */
enum macho_table {
    TABLE_CHAINED_FIXUPS,
    TABLE_REBASES,
    TABLE_BINDS,
    TABLE_WEAK_BINDS,
    TABLE_LAZY_BINDS,
    TABLE_EXPORTS,
    TABLE_FUNCTION_STARTS,
    TABLE_DATA_IN_CODE,
    TABLE_HINTS,
    TABLE_SYMBOLS,
    TABLE_INDIRECT_SYMBOLS,
    TABLE_NAMES,
    TABLE_SIGNATURE,
    MACHO_TABLES
};

struct macho_command {
    enum macho_command_type type;
    struct bytes bytes; /* with its type and size */
};

struct macho_segment {
    char name[17];
    uint64_t address, size, file_offset, file_size;
    uint32_t protection, flags;
};

struct macho_section {
    char name[34];      /* "__TEXT,__text" */
    struct bytes bytes; /* no data for zeros */
    struct bytes relocations;
    uint64_t address, size;
    uint32_t segment;
    uint32_t flags; /* enum section_flag */
    uint32_t entsize;
    enum macho_section_type type;
    enum section_kind kind;
    uint8_t alignment_log2;
};

struct macho_symbol {
    const char *name;
    uint64_t value;
    uint32_t section; /* a row of `sections`, or NO_ROW */
    uint16_t description;
    uint8_t type;
};

struct macho_file {
    struct bytes bytes;
    enum machine machine;
    enum macho_file_type type;
    uint32_t flags;
    VECTOR(struct macho_command) commands;
    VECTOR(struct macho_segment) segments;
    VECTOR(struct macho_section) sections;
    struct bytes tables[MACHO_TABLES];
    uint32_t symbol_count;
    const char *path, *member; /* for errors; `member` may be null */
    struct error *error;
};

enum file_kind macho_kind_of(struct bytes file, const char **description);
/* Such as "arm64", as Apple's tools have it. */
const char *macho_arch_name(uint32_t cpu_type, uint32_t cpu_subtype);

/* Close it whatever the result. Later failures are reported to the same `error`. */
bool macho_file_open(struct macho_file *file, struct bytes bytes, const char *path, const char *member,
                     struct error *error);
void macho_file_close(struct macho_file *file);
/* Reports damage. Always false. */
PRINTF_LIKE(2, 3) bool macho_file_damaged(const struct macho_file *file, const char *format, ...);

/* The first command of that type, or no data. */
struct bytes macho_file_command(const struct macho_file *file, enum macho_command_type type);
bool macho_file_symbol(const struct macho_file *file, uint32_t index, struct macho_symbol *symbol);
/* Its name, type, binding and visibility in the model's terms. It has no place yet. */
struct symbol macho_symbol_row(const struct macho_file *file, const struct macho_symbol *symbol);

/* The little-endian number at that offset, or 0 if it lies outside. */
static inline uint64_t number_at(struct bytes bytes, uint64_t offset, unsigned width)
{
    return bytes_unsigned(bytes, offset, width, false);
}

static inline uint32_t word_at(struct bytes bytes, uint64_t offset)
{
    return (uint32_t)number_at(bytes, offset, 4);
}

#endif
