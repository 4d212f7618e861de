#include "core/read/elf/section_types.h"

#include "core/read/elf/relocation_table.h"

static const struct {
    uint32_t type;
    enum section_kind kind;
} kinds[] = {
    {SHT_PROGBITS, SECTION_BYTES},
    {SHT_RELA, SECTION_RELOCATIONS},
    {SHT_GROUP, SECTION_GROUP},
    {SHT_REL, SECTION_RELOCATIONS},
    {SHT_CREL, SECTION_RELOCATIONS},
    {SHT_NOBITS, SECTION_ZEROS},
    {SHT_NULL, SECTION_NULL},
    {SHT_SYMTAB, SECTION_SYMBOLS},
    {SHT_SYMTAB_SHNDX, SECTION_SYMBOLS},
    {SHT_STRTAB, SECTION_NAMES},
    {SHT_NOTE, SECTION_NOTE},
    {SHT_INIT_ARRAY, SECTION_CONSTRUCTORS},
    {SHT_FINI_ARRAY, SECTION_DESTRUCTORS},
    {SHT_PREINIT_ARRAY, SECTION_EARLY_CONSTRUCTORS},
    {SHT_DYNAMIC, SECTION_LOADER_TABLE},
    {SHT_DYNSYM, SECTION_LOADER_TABLE},
    {SHT_HASH, SECTION_LOADER_TABLE},
    {SHT_GNU_HASH, SECTION_LOADER_TABLE},
    {SHT_GNU_versym, SECTION_LOADER_TABLE},
    {SHT_GNU_verdef, SECTION_LOADER_TABLE},
    {SHT_GNU_verneed, SECTION_LOADER_TABLE},
    {SHT_ANDROID_REL, SECTION_LOADER_TABLE},
    {SHT_ANDROID_RELA, SECTION_LOADER_TABLE},
    {SHT_RELR, SECTION_RELATIVE_MAP},
    {SHT_ANDROID_RELR, SECTION_RELATIVE_MAP},
    {SHT_LLVM_ADDRSIG, SECTION_LINKER_HINT},
    {SHT_LLVM_DEPENDENT_LIBRARIES, SECTION_LINKER_HINT},
};

enum section_kind elf_section_kind(uint32_t type)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].type == type)
            return kinds[i].kind;
    return SECTION_OTHER;
}

uint32_t elf_section_type(enum section_kind kind)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].kind == kind)
            return kinds[i].type;
    return SHT_PROGBITS;
}
