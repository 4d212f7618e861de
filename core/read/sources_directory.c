/* The objects and archives below a directory, in an order that does not depend on the file system. */
#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "core/base/text.h"
#include "core/read/file.h"
#include "core/read/file_kind.h"
#include "core/read/limits.h"
#include "core/read/macho/universal.h"
#include "core/read/packed.h"
#include "core/read/sources.h"

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool cannot_read(struct sources *sources, const char *path)
{
    return error_set(sources->error,
                     "%s: cannot read it: %s; make it readable, or name the inputs one by one", path,
                     strerror(errno));
}

/* The directory is closed before any below it is opened, so depth costs no descriptors. */
static bool list_directory(struct sources *sources, const char *path, struct arena *arena, text_list *paths)
{
    DIR *directory = opendir(path);
    if (!directory)
        return cannot_read(sources, path);
    const char *separator = text_ends_with(path, "/") ? "" : "/";
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (!text_equals(entry->d_name, ".") && !text_equals(entry->d_name, ".."))
            vector_push(paths, arena_format(arena, "%s%s%s", path, separator, entry->d_name));
    closedir(directory);
    vector_sort(paths, compare_paths);
    return true;
}

static enum file_kind kind_inside(const char *path)
{
    struct link holder = {0};
    struct bytes file;
    struct error ignored;
    uint8_t head[FILE_HEAD_SIZE];
    const size_t size =
        file_load(&holder, path, &file, &ignored) ? file_unpack_head(file, head, sizeof head) : 0;
    link_free(&holder);
    return file_kind_of((struct bytes){head, size});
}

static bool add_if_input(struct sources *sources, const char *path)
{
    uint8_t head[FILE_HEAD_SIZE];
    const long size = file_peek(path, head, sizeof head);
    if (size < 0)
        return !(text_ends_with(path, ".o") || text_ends_with(path, ".a")) || cannot_read(sources, path);
    const struct bytes start = {head, (uint64_t)size};
    const enum file_kind kind = file_is_packed(start) ? kind_inside(path) : file_kind_of(start);
    if (kind != FILE_OBJECT && kind != FILE_ARCHIVE && kind != FILE_BITCODE && !file_is_universal(start))
        return request_goes_on(sources->request, "finding inputs", 0, sources->error);
    return sources_add_path(sources, path, path, ORIGIN_DIRECTORY);
}

static bool walk(struct sources *sources, const char *path, unsigned depth);

static bool add_entry(struct sources *sources, const char *path, unsigned depth)
{
    struct stat status;
    if (stat(path, &status) != 0) /* a symbolic link may lead nowhere, or in a circle */
        return errno == ENOENT || errno == ELOOP || errno == ENOTDIR || cannot_read(sources, path);
    if (S_ISDIR(status.st_mode))
        return walk(sources, path, depth + 1);
    return !S_ISREG(status.st_mode) || add_if_input(sources, path);
}

static bool is_symbolic_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

static bool walk(struct sources *sources, const char *path, unsigned depth)
{
    uint32_t file = NO_ROW;
    if (!sources_identify(sources, path, &file))
        return false;
    if (sources->files.items[file].added)
        return true;
    sources->files.items[file].added = true;
    if (depth > MAX_DIRECTORY_DEPTH)
        return error_set(sources->error, "directories are nested past the limit of %d: %s",
                         MAX_DIRECTORY_DEPTH, path);
    struct arena arena = {0};
    text_list paths = {0};
    bool done = list_directory(sources, path, &arena, &paths);
    /* Links come second, so that a file is shown under its own name. */
    for (int links = 0; links < 2; links++)
        vector_each (entry, &paths)
            done = done && (is_symbolic_link(*entry) != links || add_entry(sources, *entry, depth));
    vector_free(&paths);
    arena_free(&arena);
    return done;
}

bool sources_add_directory(struct sources *sources, const char *path)
{
    const uint32_t earlier = sources->objects.count;
    if (!walk(sources, path, 0))
        return false;
    if (!earlier && !sources->objects.count)
        link_warn(sources->link, "%s: found no objects below this directory", path);
    return true;
}
