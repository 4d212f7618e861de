#include "cmd/record/analysis.h"

#include <errno.h>
#include <fnmatch.h>
#include <unistd.h>

#include "cmd/record/protocol.h"
#include "core/base/bytes.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/place/load.h"
#include "core/place/saving.h"
#include "core/read/file.h"
#include "core/read/format.h"
#include "core/read/record.h"

#define HEX "[0-9a-f]"

/* Null for what cannot be read back, such as /dev/stdout. Given a folder, GNU ld names the map itself. */
static const char *written_file(struct arena *arena, const char *path, const char *output)
{
    struct stat status;
    if (!path || text_starts_with(path, "/dev/std") || stat(path, &status) != 0)
        return NULL;
    if (S_ISDIR(status.st_mode))
        return written_file(arena, arena_format(arena, "%s/%s.map", path, path_base_name(output)), output);
    return S_ISREG(status.st_mode) ? path : NULL;
}

static void add_diverted_objects(struct link_request *request, struct arena *arena, const char *folder)
{
    static VECTOR(struct moved_file) files;
    for (;;) {
        char name[PATH_MAX];
        const ssize_t size =
            readlink(arena_format(arena, DIVERTED_NAME_FORMAT, folder, files.count), name, sizeof name);
        if (size < 0)
            break;
        const struct moved_file file = {.name = arena_copy(arena, name, (size_t)size),
                                        .path = arena_format(arena, DIVERTED_FORMAT, folder, files.count)};
        vector_push(&files, file);
    }
    request->moved_files = files.items;
    request->moved_file_count = files.count;
}

static bool add_opened_inputs(struct link_request *request, const char *list, struct error *error)
{
    static struct link holder;
    static text_list inputs;
    struct bytes paths;
    if (!file_load(&holder, list, &paths, error))
        return false;
    for (struct cursor cursor = {.bytes = paths}; cursor.at < paths.size && !cursor.failed;) {
        const char *path = cursor_string(&cursor);
        if (path && file_is_linker_input(path))
            vector_push(&inputs, path);
    }
    request->files = inputs.items;
    request->file_count = inputs.count;
    return true;
}

/* gcc and clang make up a name for the object of a source that they compile and link in one command. */
static const char *steady_name(const struct input *input, struct arena *arena)
{
    const char *name = path_base_name(input->file);
    const char *folder = getenv("TMPDIR");
    const bool is_clangs = fnmatch("*-" HEX HEX HEX HEX HEX HEX ".o", name, 0) == 0;
    if (input->member || !input->source || input->file[0] != '/' ||
        !(is_clangs || fnmatch("cc??????.o", name, 0) == 0) ||
        !file_is_same(folder && *folder ? folder : "/tmp", path_beside(arena, input->file, ".")))
        return input->file;
    return input->source;
}

/* Random names would mean nothing to a reader, and two builds would share none. */
static void name_temporaries(struct link *link, const char *folder)
{
    struct arena *arena = &link->arena;
    unsigned count = 0;
    vector_each (input, &link->inputs) {
        const char *partition = strstr(path_base_name(input->file), ".ltrans");
        if (!text_starts_with(input->file, folder))
            input->file = steady_name(input, arena);
        else if (partition)
            input->file = arena_format(arena, "%s%s", link->output.path, partition);
        else
            input->file = arena_format(arena, "%s.lto.%u.o", link->output.path, count++);
    }
    vector_each (warning, &link->warnings)
        if (text_starts_with(*warning, folder))
            *warning = arena_format(arena, "the linker's %s", *warning + strlen(folder) + 1);
    if (link->map_path && text_starts_with(link->map_path, folder))
        link->map_path = "(recorded)";
}

/* Whether the map names an object that the dependency file does not. */
static bool lists_disagree(const struct link *link)
{
    bool disagree = false;
    vector_each (input, &link->inputs)
        disagree |= input->bytes.data && !input->member && !input->rank && !input->made_by_lto;
    return disagree;
}

static bool load(struct link *link, struct link_request request, const char *folder, struct error *error)
{
    uint8_t head[FILE_HEAD_SIZE];
    const ssize_t size = file_peek(request.linked, head, sizeof head);
    if (size > 0 && !format_of_file((struct bytes){head, (uint64_t)size}))
        return error_set(error, "it is not an ELF, PE or Mach-O file");
    if (!request.map && !request.deps && !request.file_count)
        return error_set(error, "this linker cannot list its inputs, and the build sends its map elsewhere");
    const bool is_loaded = link_load(link, &request, error);
    if (!request.map || !request.deps)
        return is_loaded;
    /* A file that the build asks for may be shared with a link that runs beside this one. */
    const bool owns_map = text_starts_with(request.map, folder);
    const bool owns_both = owns_map && text_starts_with(request.deps, folder);
    if (is_loaded && (owns_both || !lists_disagree(link)))
        return true;
    struct link_request by_map = request;
    by_map.deps = request.map = NULL;
    link_free(link);
    if ((!owns_map || owns_both) && link_load(link, &request, error))
        return true;
    link_free(link);
    return owns_map && link_load(link, &by_map, error);
}

bool analyse_link(const struct caught_link *caught, struct arena *arena, struct error *error)
{
    static struct link link;
    const char *output = caught->line.output;
    struct link_request request = {.linked = output,
                                   .map = written_file(arena, caught->map, output),
                                   .deps = written_file(arena, caught->deps, output),
                                   .needs = NEED_ALL,
                                   .jobs = (unsigned)smaller_of(parallel_available_jobs(), MAX_JOBS)};
    add_diverted_objects(&request, arena, caught->folder);
    if ((caught->opened && !add_opened_inputs(&request, caught->opened, error)) ||
        !load(&link, request, caught->folder, error))
        return false;
    record_complete(&link, &caught->line.words);
    name_temporaries(&link, caught->folder);
    return write_whole_file(arena, caught->snapshot, link_save(arena, &link, request.jobs), 0600) ||
           error_set(error, "cannot write %s: %s", caught->snapshot, strerror(errno));
}
