/* Which of the files that the processes mapped is the linked file. A build ID decides, under any name.
 * Without one, the name does, and the size of the code and the time of the file may still refute it. */
#include <limits.h>
#include <sys/stat.h>

#include "core/base/text.h"
#include "core/read/samples/perf/processes.h"

enum {
    SMALLEST_PAGE = 4096,
    LARGEST_PAGE = 64 * 1024,
    NAMES_SHOWN = 5
};

struct search {
    struct processes *processes;
    struct recording *recording;
    const struct link *link;
    const char *path, *real_path; /* of the linked file */
};

static void take_listed_ids(const struct search *search)
{
    vector_each (listed, &search->recording->build_ids) {
        const uint32_t row =
            text_table_find(&search->processes->file_rows, 0, listed->path, strlen(listed->path));
        if (row != NO_ROW)
            search->processes->files.items[row].name.build_id = listed->build_id;
    }
}

/* perf cuts a long one, and used to fill a short one with zeros. */
static bool is_same_id(const char *recorded, const char *own)
{
    if (!recorded || !own)
        return false;
    const size_t length = strnlen(own, (size_t)BUILD_ID_BYTES * 2);
    return strncmp(recorded, own, length) == 0 && !recorded[length + strspn(recorded + length, "0")];
}

static bool has_link_name(const struct search *search, const struct code_file *file)
{
    const char *name = path_base_name(file->name.path);
    return text_equals(name, path_base_name(search->path)) ||
           text_equals(name, path_base_name(search->real_path));
}

static bool refuse_absence(const struct search *search)
{
    struct recording *recording = search->recording;
    const char *names = "";
    unsigned count = 0;
    vector_each (file, &search->processes->files)
        if (file->name.path[0] == '/' && file->name.path[1] != '/' && count++ < NAMES_SHOWN)
            names = arena_format(&recording->arena, "%s%s%s", names, *names ? ", " : "",
                                 path_base_name(file->name.path));
    if (!count)
        return recording_fail(recording, "it does not say which files were mapped, as in a recording of the "
                                         "kernel alone; record the program itself");
    return recording_fail(recording, "no process ran %s: no file has its name%s; this is a profile of %s%s",
                          search->path, search->link->output.build_id ? " or its build ID" : "", names,
                          count > NAMES_SHOWN ? " and others" : "");
}

/* Null, with the error set, if there is none or no telling which. */
static struct code_file *find_by_name(const struct search *search)
{
    struct code_file *found = NULL;
    const struct code_file *rival = NULL;
    vector_each (file, &search->processes->files) {
        if (text_equals(file->name.path, search->real_path))
            return file;
        if (!has_link_name(search, file))
            continue;
        rival = found;
        found = file;
    }
    if (!found)
        refuse_absence(search);
    else if (rival && !found->name.build_id)
        recording_fail(
            search->recording,
            "both %s and %s ran, and no build ID tells which is %s; link with --build-id, and record "
            "with --buildid-mmap",
            rival->name.path, found->name.path, search->path);
    return search->recording->failed ? NULL : found;
}

/* A loader first maps the whole file with the rights of its first segment. */
static bool fits_segment(const struct link *link, const struct process_change *mapping)
{
    const struct segment *segment = segment_of_mapping(link, mapping);
    for (uint64_t page = SMALLEST_PAGE; segment && page <= LARGEST_PAGE; page *= 2) {
        const uint64_t size = align_up(segment->file_offset % page + segment->stored_size, page);
        if (mapping->file_offset == segment->file_offset - segment->file_offset % page &&
            (mapping->size == size || (segment == link->segments.items && mapping->size > size)))
            return true;
    }
    return false;
}

static bool has_fitting_mapping(const struct search *search, const struct code_file *file)
{
    vector_each (change, &search->processes->changes)
        if (change->file == (uint32_t)(file - search->processes->files.items) &&
            fits_segment(search->link, change))
            return true;
    return false;
}

static bool accept_by_name(const struct search *search, struct code_file *file, struct samples *samples)
{
    static const char way_out[] = "record this build, or give the one that was recorded";
    struct recording *recording = search->recording;
    const char *own_id = search->link->output.build_id;
    if (file->name.build_id)
        return recording_fail(
            recording, "this is a profile of another build: %s had the build ID %s, and %s has %s; %s",
            file->name.path, file->name.build_id, search->path, own_id ? own_id : "none", way_out);
    if (!has_fitting_mapping(search, file))
        return recording_fail(recording,
                              "this is a profile of another build: the code of %s had another size or place "
                              "than that of %s; %s",
                              file->name.path, search->path, way_out);
    const char *advice = own_id ? "record with --buildid-mmap" : "link with --build-id";
    struct stat status;
    const bool has_times = recording->file->modified_at && !search->link->is_saved &&
                           text_equals(file->name.path, search->real_path) &&
                           stat(search->real_path, &status) == 0;
    if (has_times && status.st_mtime > recording->file->modified_at)
        return recording_fail(recording,
                              "%s was written after this profile, and no build ID shows that it is the same "
                              "build; %s, and record again",
                              search->path, advice);
    if (!has_times)
        vector_push(
            &samples->warnings,
            arena_format(&samples->arena,
                         "%s: it has no build ID for %s, so only the name and the size of the code say "
                         "that this is %s; %s",
                         samples->path, file->name.path, search->path, advice));
    file->is_the_link = true;
    return true;
}

bool processes_find_link(struct processes *processes, struct recording *recording, struct samples *samples)
{
    const struct link *link = samples->link;
    char resolved[PATH_MAX];
    const struct search search = {processes, recording, link, link->output.path,
                                  realpath(link->output.path, resolved) ? resolved : link->output.path};
    take_listed_ids(&search);
    bool is_found = false;
    vector_each (file, &processes->files) {
        file->is_the_link = is_same_id(file->name.build_id, link->output.build_id);
        is_found |= file->is_the_link;
    }
    if (is_found)
        return true;
    struct code_file *file = find_by_name(&search);
    return file && accept_by_name(&search, file, samples);
}
