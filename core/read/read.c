#include "core/read/read.h"

#include "core/base/text.h"
#include "core/read/file_kind.h"
#include "core/read/inputs.h"
#include "core/read/lto.h"
#include "core/read/macho/universal.h"
#include "core/read/map/map.h"
#include "core/read/record.h"
#include "core/read/regions.h"
#include "core/read/report/report.h"
#include "core/read/snapshot/snapshot.h"

static bool reserve_linked(struct sources *sources, uint32_t *output)
{
    const char *path = sources->request->linked;
    if (!sources_reserve(sources, path, output))
        return false;
    const struct bytes bytes = sources->files.items[*output].bytes;
    return file_kind_of(bytes) == FILE_OBJECT || file_kind_of(bytes) == FILE_LINKED ||
           error_set(sources->error, "%s: is %s; --linked takes the file that the link wrote", path,
                     file_describe(bytes));
}

static enum linked_role role_of(const struct known_file *file)
{
    return format_of_file(file->bytes)->role_of(file->bytes, file->name);
}

/* Shared libraries among the inputs bring no bytes. A second program is a mistake that must not pass. */
static bool check_other_linked_files(struct sources *sources, uint32_t *output)
{
    const struct known_file *files = sources->files.items;
    vector_each (file, &sources->linked_files) {
        if (format_of_file(files[*file].bytes) != format_of_file(files[*output].bytes))
            return sources_refuse_format(sources, files[*file].name, files[*file].bytes, files[*output].name,
                                         format_of_file(files[*output].bytes));
        const enum linked_role role = *file == *output ? LINKED_LIBRARY : role_of(&files[*file]);
        if (role == LINKED_DEBUG_FILE && !sources->debug_file) {
            sources->debug_file = files[*file].path;
        } else if (role == LINKED_PROGRAM && !sources->debug_file &&
                   role_of(&files[*output]) == LINKED_DEBUG_FILE) {
            sources->debug_file = files[*output].path;
            *output = *file;
        } else if (role == LINKED_PROGRAM) {
            return error_set(sources->error,
                             "%s: is a program, and %s is the output already; give one link at a time, with "
                             "its output first, or compare two with 'secmap diff'",
                             files[*file].name, files[*output].name);
        } else if (role == LINKED_LIBRARY && *file != *output) {
            vector_push(&sources->link->other_libraries,
                        (struct other_library){.path = files[*file].name,
                                               .is_listed = files[*file].origin == ORIGIN_LIST});
        }
    }
    return true;
}

static bool choose_output(struct sources *sources, uint32_t *output)
{
    const struct known_file *files = sources->files.items;
    vector_each (file, &sources->linked_files)
        if (*output == NO_ROW || files[*file].origin < files[*output].origin)
            *output = *file;
    return check_other_linked_files(sources, output);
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

static bool read_inputs_with_map(struct sources *sources)
{
    struct link *link = sources->link;
    link->map_path = arena_copy_string(&link->arena, sources->request->map);
    struct map map;
    const bool done =
        map_parse(&map, link->map_path, sources->error) &&
        (link->has_output ? map_match_outputs(&map, link, sources->error) : map_make_outputs(&map, link)) &&
        map_add_inputs(&map, sources) && lto_add_originals(sources) && inputs_read(sources);
    if (done)
        map_make_rows(&map, sources);
    if (done && !link->has_output)
        map_finish_outputs(&map, link);
    if (done)
        map_add_memory(&map, link);
    map_free(&map);
    return done;
}

static bool add_moved_files(struct sources *sources)
{
    const struct link_request *request = sources->request;
    for (size_t i = 0; i < request->moved_file_count; i++) {
        const struct moved_file *file = &request->moved_files[i];
        if (!sources_add_path(sources, file->path, file->name, ORIGIN_RECORD))
            return false;
        *text_table_slot(&sources->moved_files, 0, file->name, strlen(file->name)) =
            sources_find(sources, file->path);
    }
    return true;
}

static bool read_inputs(struct sources *sources)
{
    const struct link_request *request = sources->request;
    if ((request->deps && !sources_add_dependencies(sources, request->deps)) || !add_moved_files(sources) ||
        !(request->map ? read_inputs_with_map(sources) : lto_add_originals(sources) && inputs_read(sources)))
        return false;
    sources->link->linker_named_inputs = request->deps || request->map;
    lto_warn(sources->link);
    return true;
}

static bool read_with_output(struct sources *sources, struct known_file output)
{
    struct link *link = sources->link;
    const char *wanted = sources->request->arch;
    const char *arch = thin_file_arch(output.bytes);
    if (wanted && !(arch && text_equals(arch, wanted)))
        return error_set(sources->error,
                         "%s: is no universal file, and no Mach-O file for %s; leave --arch out", output.name,
                         wanted);
    const struct format *format = format_of_file(output.bytes);
    struct link_request request = *sources->request;
    request.needs |= sources->scripts.count ? NEED_OUTPUT_SYMBOLS : 0;
    link->format = format->id;
    const bool done =
        format->open_output(&sources->output, link, output.bytes, output.name, sources->error) &&
        read_inputs(sources) && format->read_output(sources->output, link, &request, sources->debug_file);
    format->close_output(sources->output);
    sources->output = NULL;
    return done;
}

static bool read_without_output(struct sources *sources)
{
    const struct link_request *request = sources->request;
    if (request->debug_file)
        return error_set(sources->error, "%s: a debug file needs its output; give that too",
                         request->debug_file);
    return read_inputs(sources) &&
           (sources->link->inputs.count ||
            error_set(sources->error, "found no program, library or object in what was given"));
}

static bool read_saved(struct sources *sources, uint32_t output)
{
    const struct link_request *request = sources->request;
    const struct known_file *report = &sources->files.items[sources->report];
    const bool is_snapshot = file_kind_of(report->bytes) == FILE_SNAPSHOT;
    if (output != NO_ROW || sources->objects.count || request->map || request->deps || request->debug_file)
        return error_set(sources->error,
                         "%s: is a %s, which stands for a whole link; give it alone, or compare it "
                         "with a build as 'secmap diff %s --vs FILE...'",
                         report->name, is_snapshot ? "snapshot" : "saved report", report->name);
    return is_snapshot
               ? snapshot_read(sources->link, report->name, report->bytes, request, sources->error)
               : report_read(sources->link, report->name, report->bytes, request->jobs, sources->error);
}

static bool read_sources(struct sources *sources)
{
    uint32_t output = NO_ROW;
    if (!gather(sources, &output))
        return false;
    if (sources->report != NO_ROW)
        return read_saved(sources, output);
    return output == NO_ROW ? read_without_output(sources)
                            : read_with_output(sources, sources->files.items[output]);
}

bool link_read(struct link *link, const struct link_request *request, struct error *error)
{
    formats_start();
    const bool is_recorded = request->uses_record && record_read(link, request);
    struct sources sources = {.link = link,
                              .request = request,
                              .error = error,
                              .debug_file = request->debug_file,
                              .arch = request->arch,
                              .report = NO_ROW};
    const bool done = is_recorded || read_sources(&sources);
    if (done)
        regions_read(link, &request->regions, &sources.scripts);
    sources_free(&sources);
    return done;
}
