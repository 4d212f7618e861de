/* What a section or a symbol is, in terms that every file format can be read into. Where numbers are given,
 * they are those of the JSON report, and a reader may store others beside them, which only reports pass on.
 */
#ifndef SECMAP_MODEL_KINDS_H
#define SECMAP_MODEL_KINDS_H

#include <stdbool.h>

enum section_kind {
    SECTION_NULL, /* a row that stands for nothing */
    SECTION_BYTES,
    SECTION_ZEROS, /* takes memory, and no room in the file */
    SECTION_NOTE,
    SECTION_CONSTRUCTORS,
    SECTION_DESTRUCTORS,
    SECTION_EARLY_CONSTRUCTORS,
    SECTION_OTHER,        /* copied like bytes, with a meaning of its own to some tool */
    SECTION_LOADER_TABLE, /* of dynamic symbols, their hashes and versions, or packed relocations */
    SECTION_RELATIVE_MAP, /* marks the words that the loader adds its base to */
    SECTION_LINKER_HINT,  /* such as the table of symbols whose addresses are significant */
    /* The tables of the format itself. */
    SECTION_GROUP,
    SECTION_SYMBOLS,
    SECTION_NAMES,
    SECTION_RELOCATIONS,
    SECTION_KINDS
};

static inline bool kind_is_format_table(enum section_kind kind)
{
    return kind == SECTION_NULL || kind >= SECTION_GROUP;
}

enum section_flag {
    FLAG_WRITABLE = 1 << 0,
    FLAG_LOADED = 1 << 1,
    FLAG_CODE = 1 << 2,
    FLAG_MERGE = 1 << 4,
    FLAG_STRINGS = 1 << 5,
    FLAG_INFO_LINK = 1 << 6,  /* its header names another section */
    FLAG_LINK_ORDER = 1 << 7, /* it describes another section, and follows that one's order and fate */
    FLAG_GROUP = 1 << 9,
    FLAG_TLS = 1 << 10,
    FLAG_COLLECTABLE = 1 << 12,  /* whatever its name, it may go if nothing refers to it */
    FLAG_COLD = 1 << 13,         /* a function that its symbol, and not its name, marks as unlikely */
    FLAG_LARGEST_WINS = 1 << 16, /* among the copies of its COMDAT group, and not the first */
    FLAG_RETAIN = 1 << 21
};
#define FLAG_EXCLUDE (1U << 31) /* too large for an enumeration */

enum symbol_type {
    SYMBOL_LABEL = 0,
    SYMBOL_VARIABLE = 1,
    SYMBOL_FUNCTION = 2,
    SYMBOL_SECTION = 3,
    SYMBOL_FILE = 4,
    SYMBOL_COMMON = 5,
    SYMBOL_TLS = 6,
    SYMBOL_INDIRECT = 10,     /* a function that picks the one to call */
    SYMBOL_PRIVATE_LABEL = 16 /* the assembler's own, which no linker copies */
};

enum symbol_binding {
    BINDING_LOCAL = 0,
    BINDING_GLOBAL = 1,
    BINDING_WEAK = 2,
    BINDING_UNIQUE = 10
};

enum symbol_visibility {
    VISIBILITY_DEFAULT = 0,
    VISIBILITY_INTERNAL = 1,
    VISIBILITY_HIDDEN = 2,
    VISIBILITY_PROTECTED = 3
};

enum machine {
    MACHINE_NONE = 0,
    MACHINE_SPARC = 2,
    MACHINE_I386 = 3,
    MACHINE_MIPS = 8,
    MACHINE_SPARC32PLUS = 18,
    MACHINE_PPC = 20,
    MACHINE_PPC64 = 21,
    MACHINE_S390 = 22,
    MACHINE_ARM = 40,
    MACHINE_SPARCV9 = 43,
    MACHINE_X86_64 = 62,
    MACHINE_AVR = 83,
    MACHINE_XTENSA = 94,
    MACHINE_AARCH64 = 183,
    MACHINE_RISCV = 243,
    MACHINE_LOONGARCH = 258
};

enum {
    COMMON_INDEX = 0xfff2 /* the index of the section that is made for a common symbol */
};

#endif
