#include "core/read/dwarf/paths.h"

#include <ctype.h>

#include "core/base/text.h"

static bool has_drive(const char *path)
{
    return path && isalpha((unsigned char)path[0]) && path[1] == ':' && (path[2] == '\\' || path[2] == '/');
}

static bool is_absolute(const char *path)
{
    return path[0] == '/' || has_drive(path);
}

/* In place. `floor` is the end of what a `..` cannot take back. */
static void tidy(char *path)
{
    char *const start = path + (path[0] == '/');
    char *floor = start;
    char *to = start;
    for (const char *from = start; *from;) {
        const size_t length = strcspn(from, "/");
        const bool goes_up = length == 2 && from[0] == '.' && from[1] == '.';
        const char *const next = from + length + (from[length] == '/');
        if (goes_up && to > floor) {
            while (--to > floor && *to != '/') {
            }
        } else if (length && !(length == 1 && from[0] == '.') && !(goes_up && start > path)) {
            if (to > start)
                *to++ = '/';
            memmove(to, from, length);
            to += length;
            floor = goes_up ? to : floor;
        }
        from = next;
    }
    *to = '\0';
}

const char *source_path(struct arena *arena, const char *directory, const char *name)
{
    char *path = is_absolute(name) || !directory || !*directory
                     ? arena_copy_string(arena, name)
                     : arena_format(arena, "%s/%s", directory, name);
    for (char *at = has_drive(path) ? strchr(path, '\\') : NULL; at; at = strchr(at, '\\'))
        *at = '/';
    tidy(path);
    return path;
}

/* The length of the longest leading part of `directory` that `path` lies below. */
static size_t shared_length(const char *directory, const char *path)
{
    size_t shared = 0;
    for (size_t at = 0; path[at]; at++) {
        if (path[at] == '/' && (directory[at] == '/' || !directory[at]))
            shared = at;
        if (directory[at] != path[at])
            break;
    }
    return shared;
}

/* Whether two paths that share only so much have nothing to do with each other. */
static bool is_shallow(const char *path, size_t length)
{
    static const char *const tops[] = {"/usr", "/home", "/opt", "/Users"};
    for (size_t i = 0; i < sizeof tops / sizeof *tops; i++)
        if (length == strlen(tops[i]) && text_starts_with(path, tops[i]))
            return true;
    return length <= (has_drive(path) ? strlen("C:") : 0);
}

const char *source_root(struct arena *arena, const char *directory, const char *file)
{
    if (!is_absolute(file))
        return NULL;
    size_t length = directory ? shared_length(source_path(arena, NULL, directory), file) : 0;
    if (is_shallow(file, length))
        length = (size_t)(path_base_name(file) - file) - 1;
    return is_shallow(file, length) ? NULL : arena_copy(arena, file, length);
}

const char *source_name(struct arena *arena, const char *root, const char *path)
{
    const size_t shared = root ? shared_length(root, path) : 0;
    if (!root || is_shallow(path, shared))
        return arena_copy_string(arena, path);
    size_t steps = 0;
    for (const char *at = root + shared; *at; at++)
        steps += *at == '/';
    const char *rest = path + shared + 1;
    char *name = arena_allocate(arena, 3 * steps + strlen(rest) + 1, 1);
    for (size_t at = 0; at < 3 * steps; at++)
        name[at] = "../"[at % 3];
    memcpy(name + 3 * steps, rest, strlen(rest) + 1);
    return name;
}
