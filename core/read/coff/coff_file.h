/* The headers and the symbol table, which objects and linked files share. All numbers are little-endian. */
#ifndef SECMAP_READ_COFF_COFF_FILE_H
#define SECMAP_READ_COFF_COFF_FILE_H

#include "core/read/format.h"

enum coff_kind {
    COFF_NONE,
    COFF_OBJECT,
    COFF_BIG_OBJECT, /* with 32-bit section numbers */
    COFF_IMPORT,     /* a short member of an import library: two names, and no sections */
    COFF_IMAGE
};

/* IMAGE_SCN_ */
#define SCN_CODE 0x20U
#define SCN_ZEROS 0x80U
#define SCN_INFO 0x200U
#define SCN_REMOVE 0x800U
#define SCN_COMDAT 0x1000U
#define SCN_MANY_RELOCATIONS 0x01000000U
#define SCN_EXECUTE 0x20000000U
#define SCN_READ 0x40000000U
#define SCN_WRITE 0x80000000U

/* IMAGE_SYM_CLASS_ */
enum {
    CLASS_EXTERNAL = 2,
    CLASS_STATIC = 3,
    CLASS_FILE = 103,
    CLASS_WEAK_EXTERNAL = 105
};

enum {
    SECTION_UNDEFINED = 0,
    SECTION_ABSOLUTE = -1,
    COFF_RELOCATION_SIZE = 10
};

struct coff_file {
    struct bytes bytes;
    const char *path, *member; /* for errors; `member` may be null */
    struct error *error;
    enum coff_kind kind;
    enum machine machine;
    uint32_t characteristics;
    uint32_t section_count, symbol_count; /* auxiliary records count as symbols */
    unsigned symbol_size;
    struct bytes optional_header, section_headers, symbols, strings;
};

struct coff_section {
    const char *name;
    uint32_t address, virtual_size; /* in a linked file, counted from the image's base */
    uint32_t offset, raw_size;
    uint32_t characteristics;
    struct bytes bytes; /* `raw_size` of them; no data if the file holds none */
    struct bytes relocations;
};

struct coff_symbol {
    const char *name;
    uint32_t value;
    int32_t section; /* from 1 */
    uint8_t storage_class;
    bool is_function;
    struct bytes auxiliary; /* the records that follow it */
};

/* The little-endian field of a structure, or 0 if that is too short to have it. */
static inline uint64_t field_at(struct bytes structure, uint64_t offset, unsigned width)
{
    return bytes_unsigned(structure, offset, width, false);
}

static inline uint32_t word_at(struct bytes structure, uint64_t offset)
{
    return (uint32_t)field_at(structure, offset, 4);
}

enum file_kind coff_kind_of(struct bytes file, const char **description);

/* It holds nothing, so there is nothing to close. */
bool coff_file_open(struct coff_file *file, struct bytes bytes, const char *path, const char *member,
                    struct error *error);
/* Always false. */
PRINTF_LIKE(2, 3) bool coff_file_damaged(const struct coff_file *file, const char *format, ...);

/* A name of eight characters has no NUL in the file, and is copied. Without an arena it is left empty. */

/* `number` is from 1. */
bool coff_file_section(const struct coff_file *file, uint32_t number, struct arena *arena,
                       struct coff_section *section);
bool coff_file_symbol(const struct coff_file *file, uint32_t index, struct arena *arena,
                      struct coff_symbol *symbol);

static inline uint32_t coff_next_symbol(const struct coff_file *file, uint32_t index,
                                        const struct coff_symbol *symbol)
{
    return index + 1 + (uint32_t)(symbol->auxiliary.size / file->symbol_size);
}

/* In the model's terms: enum section_flag. */
uint32_t coff_section_flags(const struct coff_section *section);

/* clang numbers these anew in each object, so the name of one in a linked file tells nothing. */
bool coff_symbol_is_table_label(const struct coff_symbol *symbol);

#endif
