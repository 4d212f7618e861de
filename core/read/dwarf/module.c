#include "core/read/dwarf/module.h"

#include "core/base/text.h"
#include "core/read/elf/reader.h"
#include "core/read/file.h"
#include "core/read/packed.h"

bool debug_file_load(struct debug_sections *sections, struct link *holder, const char *path, bool is_split,
                     unsigned jobs, struct error *error)
{
    struct debug_request request = {
        .path = path, .arena = &holder->arena, .is_split = is_split, .jobs = jobs};
    if (!file_load(holder, path, &request.bytes, error) || !file_unpack(holder, path, &request.bytes, error))
        return false;
    return format_of_file(request.bytes) == &elf_format
               ? elf_read_debug_sections(sections, request, error)
               : error_set(error, "%s: is %s, not an ELF debug file", path, file_describe(request.bytes));
}

/* False unless the link has them all as they are to be read. */
static bool take_output_sections(struct debug_sections *sections, const struct link *link)
{
    bool is_ready = link->output.kind != OUTPUT_RELOCATABLE;
    sections->big_endian = link->output.big_endian;
    vector_each (section, &link->output_sections) {
        const enum debug_section which = debug_section_named(section->name, false);
        if (which == DEBUG_SECTIONS || !section->stored_size)
            continue;
        sections->of[which] = output_bytes(section);
        is_ready = is_ready && section->data;
    }
    return is_ready;
}

/* .gnu_debugaltlink holds a path, and the build ID of that file. */
static bool open_shared(struct module *module, const char *debug_path, unsigned jobs, struct error *error)
{
    struct arena *arena = &module->holder.arena;
    struct cursor link = {.bytes = module->sections.of[DEBUG_ALTLINK]};
    if (!link.bytes.size)
        return true;
    const char *name = cursor_string(&link);
    const char *id =
        link.failed ? NULL
                    : build_id_in_hex(arena, bytes_slice(link.bytes, link.at, link.bytes.size - link.at));
    if (!id)
        return error_set(error, "%s: its .gnu_debugaltlink is damaged, so build or copy it again",
                         debug_path);
    char *real_path = realpath(debug_path, NULL);
    const char *const paths[] = {path_beside(arena, real_path ? real_path : debug_path, name),
                                 path_beside(arena, debug_path, path_base_name(name)),
                                 build_id_path(arena, id)};
    free(real_path);
    error_set(error, "%s: shares its debug info through %s, which is missing; put it there", debug_path,
              name);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (!file_exists(paths[i]) ||
            !debug_file_load(&module->shared, &module->holder, paths[i], false, jobs, error))
            continue;
        if (module->shared.build_id && text_equals(module->shared.build_id, id))
            return true;
        error_set(error, "%s: does not belong to %s: its build ID is not %s", paths[i], debug_path, id);
    }
    return false;
}

static bool open_package(struct module *module, unsigned jobs, struct error *error)
{
    const char *path = arena_format(&module->holder.arena, "%s.dwp", module->path);
    return !file_exists(path) ||
           (debug_file_load(&module->package.sections, &module->holder, path, true, jobs, error) &&
            (package_index(&module->package) ||
             error_set(error, "%s: its index is damaged, so build or copy it again", path)));
}

bool module_open_output(struct module *module, struct link *link, unsigned jobs, struct error *error)
{
    module->path = link->output.path;
    const bool is_ready = take_output_sections(&module->sections, link);
    if (link->format != BINARY_ELF) {
        module->sections.of[DEBUG_INFO].size *= is_ready;
        return true;
    }
    struct debug_request request = {.bytes = {link->output.data, link->output.file_size},
                                    .path = module->path,
                                    .arena = &module->holder.arena,
                                    .jobs = jobs};
    const bool has_own = module->sections.of[DEBUG_INFO].size;
    if (!has_own && !elf_find_debug_info(link, &request.path, &request.bytes, error))
        return false;
    if (!request.bytes.data)
        return true;
    return ((has_own && is_ready) || elf_read_debug_sections(&module->sections, request, error)) &&
           open_shared(module, request.path, jobs, error) && open_package(module, jobs, error);
}

bool module_open_input(struct module *module, const struct input *input, struct error *error)
{
    module->path = input->file;
    const struct debug_request request = {.bytes = input->bytes,
                                          .path = input_label(&module->holder.arena, input),
                                          .arena = &module->holder.arena,
                                          .jobs = 1};
    return format_of_file(input->bytes) != &elf_format ||
           elf_read_debug_sections(&module->sections, request, error);
}

void module_close(struct module *module)
{
    number_table_free(&module->package.rows);
    link_free(&module->holder);
}
