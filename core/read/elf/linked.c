/* What kind of ELF file it is, and how much of a linked one is read. */
#include "core/base/memory.h"
#include "core/model/bolt.h"
#include "core/model/hotness.h"
#include "core/read/elf/descriptors.h"
#include "core/read/elf/output.h"

static enum file_kind elf_kind_of(struct bytes file, const char **description)
{
    if (!bytes_at(file, 0, SELFMAG) || memcmp(file.data, ELFMAG, SELFMAG) != 0)
        return FILE_OTHER;
    const uint8_t *field = bytes_at(file, offsetof(Elf32_Ehdr, e_type), 2);
    const uint64_t type = field ? load_unsigned(field, 2, file.data[EI_DATA] == ELFDATA2MSB) : ET_NONE;
    if (type == ET_EXEC || type == ET_DYN) {
        *description = "a linked ELF file";
        return FILE_LINKED;
    }
    /* One that is too short to tell goes to the reader of objects, which says so. */
    if (type == ET_REL || file.size < sizeof(Elf32_Ehdr)) {
        *description = "an ELF object";
        return FILE_OBJECT;
    }
    *description = type == ET_CORE ? "a core file" : "an ELF file of an unknown type";
    return FILE_OTHER;
}

static enum linked_role elf_role_of(struct bytes bytes, const char *path)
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

static bool elf_open_output(void **file, struct link *link, struct bytes bytes, const char *path,
                            struct error *error)
{
    *file = memory_zeroed(1, sizeof(struct elf_file));
    return elf_file_open(*file, bytes, path, NULL, error) && output_read_headers(link, *file);
}

static void elf_close_output(void *file)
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

static bool elf_read_output(const void *file, struct link *link, const struct link_request *request,
                            const char *debug_file)
{
    const bool needs_bytes = link->inputs.count || (request->needs & NEED_OUTPUT_POOLS);
    if (needs_bytes && !output_decompress(link, file, request->jobs))
        return false;
    descriptors_pass_entry_points(link);
    link->has_optional_symbols =
        !link->inputs.count && !debug_file && !has_prefixed_section(link) && !link_has_bolt_code(link);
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
    return !(link->inputs.count || needs_contents || (request->needs & NEED_CHARGES)) ||
           output_read_relocations(link, file, first_dynamic_symbol);
}

const struct format elf_format = {.id = BINARY_ELF,
                                  .kind_of = elf_kind_of,
                                  .measure_object = elf_measure_object,
                                  .read_object = elf_read_object,
                                  .read_relocations = elf_read_relocations,
                                  .role_of = elf_role_of,
                                  .program_digest = elf_program_digest,
                                  .open_output = elf_open_output,
                                  .read_output = elf_read_output,
                                  .close_output = elf_close_output,
                                  .has_explicit_addends = elf_has_explicit_addends,
                                  .shows_lto = elf_shows_lto,
                                  .is_other_output = elf_is_other_output};
