/* What kind of ELF file it is, and how much of a linked one is read. */
#include "core/base/memory.h"
#include "core/model/hotness.h"
#include "core/read/elf/output.h"

enum format elf_format_of(struct bytes file, const char **other)
{
    const uint8_t *field = bytes_at(file, offsetof(Elf32_Ehdr, e_type), 2);
    const uint64_t type = field ? load_unsigned(field, 2, file.data[EI_DATA] == ELFDATA2MSB) : ET_NONE;
    *other = type == ET_CORE ? "a core file" : "an ELF file of an unknown type";
    if (type == ET_EXEC || type == ET_DYN)
        return FORMAT_LINKED;
    /* One that is too short to tell goes to the reader of objects, which says so. */
    return type == ET_REL || file.size < sizeof(Elf32_Ehdr) ? FORMAT_OBJECT : FORMAT_OTHER;
}

enum linked_role elf_role_of(struct bytes bytes, const char *path)
{
    struct error ignored;
    struct elf_file file;
    enum linked_role role = LINKED_LIBRARY;
    if (elf_file_open(&file, bytes, path, NULL, &ignored)) {
        if (output_is_debug_only(&file))
            role = LINKED_DEBUG_FILE;
        else if (output_kind_of(&file) != OUTPUT_SHARED)
            role = LINKED_PROGRAM;
    }
    elf_file_close(&file);
    return role;
}

bool elf_open_output(struct elf_file **file, struct link *link, struct bytes bytes, const char *path,
                     struct error *error)
{
    *file = memory_zeroed(1, sizeof **file);
    return elf_file_open(*file, bytes, path, NULL, error) && output_read_headers(link, *file);
}

void elf_close_output(struct elf_file *file)
{
    elf_file_close(file);
    free(file);
}

static bool has_prefixed_section(const struct link *link)
{
    vector_each (section, &link->output_sections)
        if (section_name_has_prefix(section->name))
            return true;
    return false;
}

static bool read_static_symbols(struct link *link, const struct elf_file *file, const char *debug_file)
{
    if (debug_file)
        return debug_file_read(link, file, debug_file);
    if (link->output.has_symbol_table)
        return output_read_symbols(link, file, SHT_SYMTAB);
    debug_file_search(link, file);
    return true;
}

bool elf_read_output(const struct elf_file *file, struct link *link, const struct link_request *request,
                     const char *debug_file)
{
    const bool needs_bytes = link->inputs.count || (request->needs & NEED_OUTPUT_POOLS);
    if (needs_bytes && !output_decompress(link, file, request->jobs))
        return false;
    link->has_optional_symbols = !link->inputs.count && !debug_file && !has_prefixed_section(link);
    if (link->has_optional_symbols && !(request->needs & NEED_OUTPUT_SYMBOLS))
        return true;
    const uint32_t earlier_warnings = link->warnings.count;
    if (!read_static_symbols(link, file, debug_file))
        return false;
    link->symbol_warning_count = link->warnings.count - earlier_warnings;
    const uint32_t first_dynamic_symbol = link->output_symbols.count;
    if (!output_read_symbols(link, file, SHT_DYNSYM))
        return false;
    const bool needs_contents = request->needs & NEED_CONTENTS;
    if (needs_contents)
        headers_read(link, file, first_dynamic_symbol);
    return !(link->inputs.count || needs_contents) ||
           output_read_relocations(link, file, first_dynamic_symbol);
}
