/* The paths of sources, as text: they are those of the machine that compiled them. */
#ifndef SECMAP_READ_DWARF_PATHS_H
#define SECMAP_READ_DWARF_PATHS_H

#include "core/base/arena.h"

/* `name` as seen from `directory`, which may be null, with forward slashes and no needless `.` or `..`. */
const char *source_path(struct arena *arena, const char *directory, const char *name);

/* The top of the tree in which `file` was compiled from `directory`, or null if they do not show it. */
const char *source_root(struct arena *arena, const char *directory, const char *file);

/* A copy that is the same wherever the tree was checked out. `root` may be null. */
const char *source_name(struct arena *arena, const char *root, const char *path);

#endif
