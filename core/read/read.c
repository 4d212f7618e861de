#include "core/read/read.h"

#include "core/model/hotness.h"
#include "core/read/format.h"
#include "core/read/inputs.h"
#include "core/read/output.h"

static bool reserve_linked(struct sources *sources, uint32_t *output)
{
    const char *path = sources->request->linked;
    if (!sources_reserve(sources, path, output))
        return false;
    const struct bytes bytes = sources->files.items[*output].bytes;
    return format_of(bytes) == FORMAT_OBJECT || format_of(bytes) == FORMAT_LINKED ||
           error_set(sources->error, "%s: is %s; --linked takes the ELF file that the link wrote", path,
                     format_describe(bytes));
}

static bool is_program(const struct known_file *known)
{
    struct error ignored;
    struct elf_file file;
    const bool program = elf_file_open(&file, known->bytes, known->name, NULL, &ignored) &&
                         output_kind_of(&file) != OUTPUT_SHARED;
    elf_file_close(&file);
    return program;
}

/* Shared libraries among the inputs bring no bytes. A second program is a mistake that must not pass. */
static bool choose_output(struct sources *sources, uint32_t *output)
{
    const struct known_file *files = sources->files.items;
    vector_each (file, &sources->linked_files)
        if (*output == NO_ROW || files[*file].origin < files[*output].origin)
            *output = *file;
    vector_each (file, &sources->linked_files)
        if (*file != *output && is_program(&files[*file]))
            return error_set(sources->error,
                             "%s: is a program, and %s is the output already; give one link at a time, with "
                             "its output first, or compare two with 'secmap diff'",
                             files[*file].name, files[*output].name);
    return true;
}

static bool gather(struct sources *sources, uint32_t *output)
{
    const struct link_request *request = sources->request;
    if (request->linked && !reserve_linked(sources, output))
        return false;
    for (size_t i = 0; i < request->file_count; i++)
        if (!sources_add_argument(sources, request->files[i], ORIGIN_ARGUMENT))
            return false;
    return choose_output(sources, output);
}

static bool needs_symbols(struct link *link, const struct link_request *request)
{
    if (link->inputs.count || (request->needs & NEED_OUTPUT_SYMBOLS))
        return true;
    vector_each (section, &link->output_sections)
        if (section_name_has_prefix(section->name))
            return true;
    return false;
}

static bool read_output_contents(struct link *link, const struct link_request *request,
                                 const struct elf_file *file)
{
    const bool needs_bytes = link->inputs.count || (request->needs & NEED_OUTPUT_POOLS);
    if (needs_bytes && !output_decompress(link, file, request->jobs))
        return false;
    if (!needs_symbols(link, request))
        return true;
    if (!output_read_symbols(link, file, SHT_SYMTAB))
        return false;
    const uint32_t first_dynamic_symbol = link->output_symbols.count;
    return output_read_symbols(link, file, SHT_DYNSYM) &&
           (!link->inputs.count || output_read_relocations(link, file, first_dynamic_symbol));
}

static bool read_with_output(struct sources *sources, const struct known_file *output)
{
    struct link *link = sources->link;
    struct elf_file file;
    const bool done = elf_file_open(&file, output->bytes, output->name, NULL, sources->error) &&
                      output_read_headers(link, &file) && inputs_read(sources) &&
                      read_output_contents(link, sources->request, &file);
    elf_file_close(&file);
    return done;
}

static bool read_sources(struct sources *sources)
{
    uint32_t output = NO_ROW;
    if (!gather(sources, &output))
        return false;
    if (output != NO_ROW)
        return read_with_output(sources, &sources->files.items[output]);
    if (!sources->objects.count)
        return error_set(sources->error, "found no ELF program, library or object in what was given");
    return inputs_read(sources);
}

bool link_read(struct link *link, const struct link_request *request, struct error *error)
{
    elf_library_start();
    struct sources sources = {.link = link, .request = request, .error = error, .report = NO_ROW};
    const bool done = read_sources(&sources);
    sources_free(&sources);
    return done;
}
