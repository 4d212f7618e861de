/* Preloaded into a linker, to keep its LTO temporaries in a folder of secmap's.
 *
 * The plugins of GCC and LLVM write theirs to TMPDIR, and only have to be kept from deleting them. lld has
 * its own in memory. It can save them, but only beside the inputs, where they could replace a file, meet
 * those of another link, or fail the link in a read-only folder. So those writes are diverted. */
#include <dlfcn.h>
#include <fnmatch.h>
#include <limits.h>
#include <linux/fcntl.h> /* the C library's header may define open() itself */
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/record/protocol.h"

int open(const char *path, int flags, ...);
int open64(const char *path, int flags, ...);

/* A script around a static linker does not count. */
__attribute__((constructor)) static void show_presence(int count, char **words)
{
    const char *folder = count && starts_linker(words) ? getenv(KEEP_VARIABLE) : NULL;
    char path[PATH_MAX];
    if (folder && snprintf(path, sizeof path, LOADED_FORMAT, folder) < PATH_MAX)
        (void)mkdir(path, 0700);
}

static int delete_unless_kept(const char *call, const char *path)
{
    const char *folder = getenv(KEEP_VARIABLE);
    const char *rest = folder ? text_after(path, folder) : NULL;
    if (rest && *rest == '/')
        return 0;
    int (*const next)(const char *) = dlsym(RTLD_NEXT, call);
    return next(path);
}

int unlink(const char *name)
{
    return delete_unless_kept("unlink", name);
}

int remove(const char *filename)
{
    return delete_unless_kept("remove", filename);
}

static bool matches(const char *name, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, name, 0) == 0)
            return true;
    return false;
}

/* Before release 16, lld can only save these along with the objects. */
static bool is_other_stage(const char *name)
{
    return matches(
        name, (const char *const[]){"*.[0-9].*.bc", "*.index.bc", "*.index.dot", "*.resolution.txt", NULL});
}

static const char *divert(const char *path, char buffer[PATH_MAX])
{
    static atomic_uint count;
    const char *folder = getenv(KEEP_VARIABLE);
    const char *output = getenv(DIVERT_VARIABLE);
    if (!folder || !output || strcmp(path, output) == 0)
        return path;
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    if (!matches(name, (const char *const[]){"*.lto.o", "*.lto.*.o", "*.lto.obj", "*.lto.*.obj", NULL}))
        return is_other_stage(name) ? "/dev/null" : path;
    const unsigned number = count++;
    const bool is_named = snprintf(buffer, PATH_MAX, DIVERTED_NAME_FORMAT, folder, number) < PATH_MAX &&
                          symlink(path, buffer) == 0;
    return is_named && snprintf(buffer, PATH_MAX, DIVERTED_FORMAT, folder, number) < PATH_MAX ? buffer
                                                                                              : "/dev/null";
}

typedef int opener(const char *path, int flags, ...);

/* For PE, lld has no dependency file, and its map names no archive. */
static void note_opened(opener *next, const char *path)
{
    const char *folder = getenv(KEEP_VARIABLE);
    char list[PATH_MAX];
    const int descriptor = folder && snprintf(list, sizeof list, OPENED_FORMAT, folder) < PATH_MAX
                               ? next(list, O_WRONLY | O_APPEND | O_CLOEXEC)
                               : -1;
    if (descriptor < 0)
        return;
    const size_t size = strlen(path) + 1;
    if (write(descriptor, path, size) != (ssize_t)size) /* a list with a gap would be believed */
        (void)unlinkat(AT_FDCWD, list, 0);
    close(descriptor);
}

static int open_or_divert(const char *call, const char *path, int flags, va_list rest)
{
    char buffer[PATH_MAX];
    const mode_t mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    opener *const next = dlsym(RTLD_NEXT, call);
    if ((flags & O_ACCMODE) == O_RDONLY)
        note_opened(next, path);
    return next(flags & O_CREAT ? divert(path, buffer) : path, flags, mode);
}

int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    const int descriptor = open_or_divert("open", path, flags, rest);
    va_end(rest);
    return descriptor;
}

int open64(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    const int descriptor = open_or_divert("open64", path, flags, rest);
    va_end(rest);
    return descriptor;
}
