/* Short names for inputs, for tables in which /usr/lib/gcc/x86_64-linux-gnu/12/ would be most of each row. */
#ifndef SECMAP_UI_TEXT_PATHS_H
#define SECMAP_UI_TEXT_PATHS_H

#include "core/base/hash.h"
#include "core/model/link.h"

struct short_paths {
    struct text_table counts; /* by base name: the files that have it */
};

void short_paths_make(struct short_paths *paths, const struct link *link);
void short_paths_free(struct short_paths *paths);

/* The base name of an absolute path, if no other input has it. Otherwise the path, as the user typed it. */
const char *short_path(const struct short_paths *paths, const char *path);

#endif
