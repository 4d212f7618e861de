#include "core/read/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/memory.h"
#include "core/base/text.h"

/* Linux allows a process 65,530 mappings, and a diff holds two links. Files past this count are copied. */
enum {
    MAX_MAPPINGS = 24000
};

/* Without O_NONBLOCK, opening a FIFO waits for a writer. */
static int open_for_reading(const char *path)
{
    return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
}

static long read_fully(int descriptor, uint8_t *to, size_t size)
{
    size_t done = 0;
    while (done < size) {
        const ssize_t got = read(descriptor, to + done, size - done);
        if (got < 0 && errno != EINTR)
            return -1;
        if (!got)
            break;
        done += got > 0 ? (size_t)got : 0;
    }
    return (long)done;
}

static bool load_contents(struct link *link, const char *path, int descriptor, struct bytes *bytes,
                          struct error *error)
{
    const size_t size = (size_t)bytes->size;
    if (size != bytes->size)
        memory_exhausted();
    if (size && link->mapped_files.count < MAX_MAPPINGS) {
        void *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (start != MAP_FAILED) {
            vector_push(&link->mapped_files,
                        (struct mapped_file){start, size, arena_copy_string(&link->arena, path)});
            bytes->data = start;
            return true;
        }
    }
    uint8_t *copy = arena_allocate(&link->arena, size, 1);
    const long got = read_fully(descriptor, copy, size);
    if (got < 0)
        return error_set(error, "%s: cannot read it: %s", path, strerror(errno));
    *bytes = (struct bytes){copy, (uint64_t)got};
    return true;
}

static const char *describe_special(mode_t mode)
{
    if (S_ISDIR(mode))
        return "a directory";
    if (S_ISFIFO(mode))
        return "a FIFO (a pipe)";
    return S_ISSOCK(mode) ? "a socket" : "a device";
}

bool file_load(struct link *link, const char *path, struct bytes *bytes, struct error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return error_set(error, "%s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return error_set(error, "%s: is %s; give a regular file", path, describe_special(status.st_mode));
    const int descriptor = open_for_reading(path);
    if (descriptor < 0)
        return error_set(error, "%s: cannot open it: %s", path, strerror(errno));
    (void)fstat(descriptor, &status);
    bytes->size = (uint64_t)status.st_size;
    const bool loaded = load_contents(link, path, descriptor, bytes, error);
    close(descriptor);
    return loaded;
}

long file_peek(const char *path, uint8_t *to, size_t size)
{
    const int descriptor = open_for_reading(path);
    if (descriptor < 0)
        return -1;
    const long got = read_fully(descriptor, to, size);
    const int cause = errno;
    close(descriptor);
    errno = cause;
    return got;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_is_same(const char *path, const char *other_path)
{
    struct stat one;
    struct stat other;
    return path && stat(path, &one) == 0 && stat(other_path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

text_list files_ending_in(struct arena *arena, const char *folder, const char *ending)
{
    struct dirent **entries = NULL;
    const int count = scandir(*folder ? folder : ".", &entries, NULL, alphasort);
    text_list paths = {.items = arena_allocate(arena, count > 0 ? (size_t)count : 1, sizeof(char *))};
    for (int i = 0; i < count; i++) {
        if (text_ends_with(entries[i]->d_name, ending))
            paths.items[paths.count++] = arena_format(arena, "%s%s", folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return paths;
}

const char *path_beside(struct arena *arena, const char *neighbour, const char *name)
{
    const int folder_length = name[0] == '/' ? 0 : (int)(path_base_name(neighbour) - neighbour);
    return arena_format(arena, "%.*s%s", folder_length, neighbour, name);
}
