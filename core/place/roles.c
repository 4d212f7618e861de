#include "core/place/roles.h"

#include "core/base/text.h"
#include "core/read/relocation_table.h"

/* Types and flags that older <elf.h> lack. */
enum {
    TYPE_LLVM_ADDRSIG = 0x6fff4c03,
    TYPE_LLVM_DEPENDENT_LIBRARIES = 0x6fff4c04,
    FLAG_GNU_RETAIN = 1 << 21
};

static bool has_any_stem(const char *name, const char *const *stems)
{
    for (; *stems; stems++)
        if (name[0] == (*stems)[0] && name[1] == (*stems)[1] && text_has_stem(name, *stems))
            return true;
    return false;
}

static bool is_rebuilt_name(const char *name)
{
    static const char *const stems[] = {".eh_frame",
                                        ".sframe",
                                        ".note.gnu.property",
                                        ".ARM.exidx",
                                        ".ARM.attributes",
                                        ".riscv.attributes",
                                        ".gnu.attributes",
                                        ".MIPS.abiflags",
                                        ".MIPS.options",
                                        ".reginfo",
                                        ".stab",
                                        ".stabstr",
                                        ".ctf",
                                        NULL};
    return name[0] && has_any_stem(name, stems);
}

static bool is_table_type(uint32_t type)
{
    return type == SHT_NULL || type == SHT_SYMTAB || type == SHT_STRTAB || type == SHT_SYMTAB_SHNDX ||
           type == SHT_GROUP || type == SHT_REL || type == SHT_RELA || type == SHT_CREL;
}

enum role section_role(const struct input_section *section)
{
    if (is_table_type(section->type))
        return ROLE_METADATA;
    if (!(section->flags & SHF_ALLOC) &&
        ((section->flags & SHF_EXCLUDE) || section->type == TYPE_LLVM_ADDRSIG ||
         section->type == TYPE_LLVM_DEPENDENT_LIBRARIES || text_starts_with(section->name, ".note.GNU-")))
        return ROLE_METADATA;
    if (!section->size)
        return ROLE_EMPTY;
    if (section_is_mergeable(section))
        return ROLE_MERGE;
    return section->family == FAMILY_NONE && is_rebuilt_name(section->name) ? ROLE_REBUILD : ROLE_COPY;
}

/* A name without a dot may be reached through __start_NAME, or be kept by a script. */
bool section_is_gc_root(const struct input_section *section)
{
    static const char *const collected[] = {".gcc_except_table", ".ARM.extab", ".gnu.linkonce", NULL};
    if (section->flags & SHF_LINK_ORDER) /* it goes with the section that it describes */
        return false;
    return (section->flags & FLAG_GNU_RETAIN) || !(section->flags & SHF_ALLOC) ||
           (section->family == FAMILY_NONE && !(section->name[0] && has_any_stem(section->name, collected)));
}

bool section_is_exception_table(const struct input_section *section)
{
    return !section->family && text_has_stem(section->name, ".gcc_except_table");
}

bool section_outlives_gc(const struct link *link, const struct input_section *section)
{
    return link->output.linker == LINKER_GOLD && section_is_exception_table(section);
}

/* A script may put code and data together, and zeros with either. Nothing else changes kind. */
bool output_can_hold(const struct output_section *output, const struct input_section *section)
{
    if ((output->flags ^ section->flags) & (SHF_ALLOC | SHF_TLS))
        return false;
    if (!(section->flags & SHF_ALLOC))
        return text_has_stem(section->name, output->name);
    return section->type == SHT_NOBITS || output->type != SHT_NOBITS;
}

bool output_is_pure_pool(const struct output_section *output)
{
    if (output->flags & SHF_ALLOC)
        return text_starts_with(output->name, ".rodata.str") || text_starts_with(output->name, ".rodata.cst");
    return (output->flags & SHF_MERGE) || text_equals(output->name, ".comment") ||
           text_equals(output->name, ".debug_str") || text_equals(output->name, ".debug_line_str");
}

bool output_is_plt(const struct output_section *output)
{
    return text_has_stem(output->name, ".plt") || text_equals(output->name, ".iplt");
}

bool output_is_linker_made(const struct output_section *output)
{
    static const char *const stems[] = {".got",
                                        ".igot",
                                        ".interp",
                                        ".eh_frame_hdr",
                                        ".note.gnu.build-id",
                                        ".note.gnu.gold-version",
                                        ".note.package",
                                        ".gnu_debuglink",
                                        ".gnu_debugaltlink",
                                        ".gdb_index",
                                        ".copyrel",
                                        ".dynbss",
                                        ".bss.rel.ro",
                                        ".relro_padding",
                                        ".glink",
                                        ".gnu.sgstubs",
                                        ".branch_lt",
                                        ".MIPS.stubs",
                                        ".rld_map",
                                        NULL};
    switch (output->type) {
    case SHT_DYNSYM:
    case SHT_DYNAMIC:
    case SHT_HASH:
    case SHT_GNU_HASH:
    case SHT_GNU_versym:
    case SHT_GNU_verdef:
    case SHT_GNU_verneed:
    case SHT_RELR:
    case SHT_ANDROID_REL:
    case SHT_ANDROID_RELA:
    case SHT_ANDROID_RELR:
        return true;
    default:
        return is_table_type(output->type) || output_is_plt(output) || is_rebuilt_name(output->name) ||
               (output->name[0] && has_any_stem(output->name, stems));
    }
}
