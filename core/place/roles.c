#include "core/place/roles.h"

#include "core/base/text.h"
#include "core/model/section_name.h"

static bool has_any_stem(const char *name, const char *const *stems)
{
    for (; *stems; stems++)
        if (name[0] == (*stems)[0] && name[1] == (*stems)[1] && section_name_has_stem(name, *stems))
            return true;
    return false;
}

static bool is_rebuilt_name(const char *name)
{
    static const char *const stems[] = {".eh_frame",
                                        ".pdata",
                                        ".rsrc",
                                        ".sframe",
                                        ".note.gnu.property",
                                        ".ARM.exidx",
                                        ".ARM.attributes",
                                        ".riscv.attributes",
                                        ".gnu.attributes",
                                        ".xtensa.info",
                                        ".xt.prop",
                                        ".xt.lit",
                                        ".xt.insn",
                                        ".MIPS.abiflags",
                                        ".MIPS.options",
                                        ".reginfo",
                                        ".stab",
                                        ".stabstr",
                                        ".ctf",
                                        "__LD,__compact_unwind",
                                        "__TEXT,__eh_frame",
                                        "__DATA,__objc_imageinfo",
                                        NULL};
    return name[0] && has_any_stem(name, stems);
}

enum role section_role(const struct input_section *section)
{
    if (kind_is_format_table(section->kind))
        return ROLE_METADATA;
    if (!(section->flags & FLAG_LOADED) &&
        ((section->flags & FLAG_EXCLUDE) || section->kind == SECTION_LINKER_HINT ||
         text_starts_with(section->name, ".note.GNU-")))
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
    if (section->flags & FLAG_LINK_ORDER) /* it goes with the section that it describes */
        return false;
    return (section->flags & FLAG_RETAIN) || !(section->flags & FLAG_LOADED) ||
           (section->family == FAMILY_NONE && !(section->flags & FLAG_COLLECTABLE) &&
            !(section->name[0] && has_any_stem(section->name, collected)));
}

bool section_is_exception_table(const struct input_section *section)
{
    return !section->family && (text_has_stem(section->name, ".gcc_except_table") ||
                                text_equals(section->name, "__TEXT,__gcc_except_tab"));
}

bool section_is_import_part(const struct input_section *section)
{
    return text_starts_with(section->name, ".idata$");
}

bool section_outlives_gc(const struct link *link, const struct input_section *section)
{
    return traits_of(link)->keeps_exception_tables && section_is_exception_table(section);
}

/* A script may put code and data together, and zeros with either. Nothing else changes kind. */
bool output_can_hold(const struct output_section *output, const struct input_section *section)
{
    if ((output->flags ^ section->flags) & (FLAG_LOADED | FLAG_TLS))
        return false;
    if (!(section->flags & FLAG_LOADED))
        return section_name_has_stem(section->name, output->name);
    return section->kind == SECTION_ZEROS || output->kind != SECTION_ZEROS;
}

bool output_is_pure_pool(const struct output_section *output)
{
    if (output->flags & FLAG_LOADED)
        return text_starts_with(output->name, ".rodata.str") ||
               text_starts_with(output->name, ".rodata.cst") ||
               (text_starts_with(output->name, "__TEXT,") && (output->flags & FLAG_STRINGS));
    return (output->flags & FLAG_MERGE) || text_equals(output->name, ".comment") ||
           text_equals(output->name, ".debug_str") || text_equals(output->name, ".debug_line_str");
}

bool output_is_got(const struct output_section *section)
{
    return text_has_stem(section->name, ".got") || text_ends_with(section->name, ",__got") ||
           text_ends_with(section->name, ",__la_symbol_ptr") ||
           text_ends_with(section->name, ",__thread_ptrs");
}

bool output_is_plt(const struct output_section *output)
{
    return text_has_stem(output->name, ".plt") || text_equals(output->name, ".iplt") ||
           text_equals(output->name, "__TEXT,__stubs");
}

bool output_is_linker_made(const struct output_section *output)
{
    static const char *const stems[] = {".igot",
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
                                        "__TEXT,__stub_helper",
                                        "__TEXT,__objc_stubs",
                                        "__TEXT,__unwind_info",
                                        "__TEXT,__init_offsets",
                                        "__DATA_CONST,__objc_imageinfo",
                                        NULL};
    return output->kind == SECTION_LOADER_TABLE || output->kind == SECTION_RELATIVE_MAP ||
           kind_is_format_table(output->kind) || output_is_plt(output) || output_is_got(output) ||
           is_rebuilt_name(output->name) || (output->name[0] && has_any_stem(output->name, stems));
}
