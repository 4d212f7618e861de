/* The libraries are loaded through symbolic links, whose names do two jobs:
 *
 * - They end in $PLATFORM, for which each loader puts its processor. So a 32-bit tool gets a 32-bit library,
 *   where it would complain of ours.
 * - AddressSanitizer ends a program unless the first library has "libasan.so" in its name, lest that library
 *   take the place of malloc(). Ours defines nothing. The file itself must not have that name, or a program
 * with the static runtime would take it for a second one. */
#include "cmd/record/hooks.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "cmd/record/protocol.h"
#include "core/base/text.h"
#include "core/read/file.h"

static const char *own_path(struct arena *arena)
{
    char path[PATH_MAX];
    return arena_copy_string(arena, realpath("/proc/self/exe", path) ? path : "/proc/self/exe");
}

/* In the build tree, or else as installed. LD_PRELOAD has no way to quote a space or a colon. */
static const char *hook_folder(struct arena *arena)
{
    const char *program = own_path(arena);
    const bool is_in_tree = file_exists(path_beside(arena, program, "hooks/catch.so"));
    const char *folder = path_beside(arena, program, is_in_tree ? "hooks" : "../lib/secmap");
    const int descriptor = strpbrk(folder, " :$") ? open(folder, O_PATH) : -1;
    return descriptor < 0 ? folder : arena_format(arena, "/proc/%d/fd/%d", getpid(), descriptor);
}

static bool can_load(const char *path)
{
    void *library = dlopen(path, RTLD_LAZY);
    return library && dlclose(library) == 0;
}

static bool preload(struct arena *arena, const char *name)
{
    const char *folder = hook_folder(arena);
    const char *library = arena_format(arena, "%s/%s.$PLATFORM", folder, name);
    library = can_load(library) ? library : arena_format(arena, "%s/%s.any", folder, name);
    if (!can_load(library))
        return false;
    const char *list = getenv("LD_PRELOAD");
    if (!list || !strstr(list, library))
        setenv("LD_PRELOAD", list && *list ? arena_format(arena, "%s:%s", list, library) : library, 1);
    return true;
}

bool hooks_catch_linkers(struct arena *arena, struct error *error)
{
    if (!preload(arena, "before-libasan.so"))
        return error_set(
            error,
            "the libraries in %s cannot be loaded; install secmap with 'make install', or run it "
            "from its build folder",
            hook_folder(arena));
    setenv(RECORDER_VARIABLE, own_path(arena), 1);
    const char *libraries = getenv("LD_LIBRARY_PATH");
    if (libraries)
        setenv(OWN_PREFIX "LD_LIBRARY_PATH", libraries, 1);
    return true;
}

void hooks_keep_temporaries(struct arena *arena, const char *folder)
{
    if (preload(arena, "keep.so"))
        setenv(KEEP_VARIABLE, folder, 1);
}

void hooks_restore_environment(void)
{
    unsetenv("LD_LIBRARY_PATH");
    for (char **variable = environ; *variable; variable++)
        if (text_starts_with(*variable, "LD") && (*variable)[2] == HIDDEN_MARK)
            (*variable)[2] = '_';
}
