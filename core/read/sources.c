#include "core/read/sources.h"

#include <errno.h>
#include <sys/stat.h>

#include "core/read/file.h"
#include "core/read/file_kind.h"
#include "core/read/limits.h"
#include "core/read/macho/universal.h"
#include "core/read/packed.h"

static uint32_t find(const struct sources *sources, const struct stat *status)
{
    const uint64_t identity[] = {status->st_dev, status->st_ino};
    return text_table_find(&sources->files_by_identity, 0, identity, sizeof identity);
}

uint32_t sources_find(const struct sources *sources, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? find(sources, &status) : NO_ROW;
}

static bool identify(struct sources *sources, const char *path, struct stat *status, uint32_t *file)
{
    if (stat(path, status) != 0)
        return error_set(sources->error, "%s: %s", path, strerror(errno));
    *file = find(sources, status);
    if (*file != NO_ROW)
        return true;
    const uint64_t identity[] = {status->st_dev, status->st_ino};
    *file = sources->files.count;
    const char *key = arena_copy(&sources->scratch, identity, sizeof identity);
    *text_table_slot(&sources->files_by_identity, 0, key, sizeof identity) = *file;
    path = arena_copy_string(&sources->link->arena, path);
    const uint64_t changed =
        hash_combine((uint64_t)status->st_ctim.tv_sec, (uint64_t)status->st_ctim.tv_nsec);
    vector_push(&sources->files, (struct known_file){.path = path,
                                                     .name = path,
                                                     .identity = hash_combine(
                                                         hash_bytes(identity, sizeof identity), changed)});
    vector_push(&sources->link->read_paths, path);
    return true;
}

bool sources_identify(struct sources *sources, const char *path, uint32_t *file)
{
    struct stat status;
    return identify(sources, path, &status, file);
}

/* A universal file that was only found, and has no slice to take, stays whole and is passed over. */
static bool load(struct sources *sources, const char *path, uint32_t file, bool was_only_found)
{
    struct bytes *bytes = &sources->files.items[file].bytes;
    if (!bytes->data && !file_load(sources->link, path, bytes, sources->error))
        return false;
    if (file_is_universal(*bytes) && !universal_take_slice(bytes, sources->arch, path, sources->error))
        return was_only_found;
    if (!sources->arch && !was_only_found)
        sources->arch = thin_file_arch(*bytes);
    return true;
}

bool sources_load(struct sources *sources, const char *path, uint32_t *file)
{
    return sources_identify(sources, path, file) && load(sources, path, *file, false);
}

bool sources_reserve(struct sources *sources, const char *path, uint32_t *file)
{
    if (!sources_load(sources, path, file) ||
        !file_unpack(sources->link, path, &sources->files.items[*file].bytes, sources->error))
        return false;
    sources->files.items[*file].added = true;
    return true;
}

bool sources_descend(struct sources *sources, uint32_t file, bool add(struct sources *, uint32_t file))
{
    struct known_file *known = &sources->files.items[file];
    if (known->being_added)
        return error_set(sources->error, "%s: names itself, directly or through another file", known->path);
    if (known->added)
        return true;
    if (sources->nesting == MAX_NESTING)
        return error_set(sources->error,
                         "%s: lists, thin archives and scripts are nested past the limit of %d", known->path,
                         MAX_NESTING);
    known->added = known->being_added = true;
    sources->nesting++;
    const bool added = add(sources, file);
    sources->nesting--;
    sources->files.items[file].being_added = false;
    return added;
}

void sources_add_object(struct sources *sources, struct source source)
{
    source.input.kind = file_kind_of(source.bytes) == FILE_BITCODE ? INPUT_BITCODE : INPUT_OBJECT;
    source.row = NO_ROW;
    vector_push(&sources->objects, source);
}

/* Naming an object says more than finding it in a directory or a thin archive did, so that entry goes.
 * But mold's dependency file names every member of a thin archive, whether it was used or not. */
static void add_plain_object(struct sources *sources, uint32_t file, const char *name, enum origin origin)
{
    struct known_file *known = &sources->files.items[file];
    const bool optional = origin == ORIGIN_DIRECTORY;
    if (known->added) {
        struct source *earlier = known->source_count ? &sources->objects.items[known->first_source] : NULL;
        if (optional || !earlier || !earlier->input.optional ||
            (origin == ORIGIN_RECORD && earlier->input.member))
            return;
        earlier->left_out = true;
    }
    known->added = true;
    known->first_source = sources->objects.count;
    known->source_count = 1;
    const struct input input = {.file = name, .optional = optional};
    sources_add_object(sources, (struct source){.input = input, .bytes = known->bytes, .file = file});
}

static bool add_report(struct sources *sources, uint32_t file)
{
    if (sources->report != NO_ROW && sources->report != file)
        return error_set(
            sources->error,
            "%s: is a second saved report or snapshot; give one, or compare two with 'secmap diff'",
            sources->files.items[file].path);
    sources->report = file;
    return true;
}

static bool add_file(struct sources *sources, uint32_t file, const char *name, enum origin origin)
{
    struct known_file *known = &sources->files.items[file];
    const bool by_user = origin <= ORIGIN_LIST;
    if (!known->added) {
        known->name = name;
        known->origin = origin;
    }
    switch (file_kind_of(known->bytes)) {
    case FILE_OBJECT:
    case FILE_BITCODE:
        add_plain_object(sources, file, name, origin);
        return true;
    case FILE_ARCHIVE:
        return sources_descend(sources, file, sources_add_archive);
    case FILE_LINKED:
        if (by_user && !known->added)
            vector_push(&sources->linked_files, file);
        known->added |= by_user;
        known->origin = origin < known->origin ? origin : known->origin;
        return true;
    case FILE_REPORT:
    case FILE_SNAPSHOT:
        return !by_user || add_report(sources, file);
    case FILE_TEXT:
        if (!known->added)
            sources_note_script(sources, file);
        return origin == ORIGIN_RECORD || sources_descend(sources, file, sources_add_text);
    case FILE_OTHER:
        break;
    }
    return !by_user || error_set(sources->error,
                                 "%s: is %s; secmap reads ELF, PE/COFF and Mach-O programs, libraries and "
                                 "objects, archives, and its own snapshots and reports",
                                 name, file_describe(known->bytes));
}

bool sources_add_path(struct sources *sources, const char *path, const char *name, enum origin origin)
{
    struct stat status;
    uint32_t row = NO_ROW;
    if (!request_goes_on(sources->request, "finding inputs", 0, sources->error) ||
        !identify(sources, path, &status, &row))
        return false;
    if (S_ISDIR(status.st_mode) && origin <= ORIGIN_LIST)
        return sources_add_directory(sources, path);
    if (!S_ISREG(status.st_mode) && origin > ORIGIN_LIST) /* such as /dev/null */
        return true;
    /* A compressed file that a linker read was raw data to it. */
    const bool may_be_packed = origin != ORIGIN_SCRIPT && origin != ORIGIN_RECORD;
    return load(sources, path, row, origin == ORIGIN_DIRECTORY) &&
           (!may_be_packed ||
            file_unpack(sources->link, path, &sources->files.items[row].bytes, sources->error)) &&
           add_file(sources, row, arena_copy_string(&sources->link->arena, name), origin);
}

bool sources_add_argument(struct sources *sources, const char *argument, enum origin origin)
{
    if (argument[0] == '@' && (file_exists(argument + 1) || !file_exists(argument)))
        return sources_add_list(sources, argument + 1);
    return sources_add_path(sources, argument, argument, origin);
}

bool sources_refuse_format(const struct sources *sources, const char *name, struct bytes bytes,
                           const char *other, const struct format *others)
{
    return error_set(sources->error,
                     "%s: is %s, but %s is %s, and one link cannot mix formats; give the files of one link",
                     name, file_describe(bytes), other, binary_format_names[others->id]);
}

void sources_free(struct sources *sources)
{
    vector_free(&sources->objects);
    vector_free(&sources->files);
    vector_free(&sources->linked_files);
    vector_free(&sources->scripts);
    text_table_free(&sources->files_by_identity);
    text_table_free(&sources->moved_files);
    arena_free(&sources->scratch);
}
