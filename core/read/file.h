/* Whole files, read-only, that last as long as their link. No descriptor stays open. */
#ifndef SECMAP_READ_FILE_H
#define SECMAP_READ_FILE_H

#include "core/model/link.h"

bool file_load(struct link *link, const char *path, struct bytes *bytes, struct error *error);

/* Copies up to `size` bytes from the start of a file. Returns how many, or -1 with errno set. */
long file_peek(const char *path, uint8_t *to, size_t size);

bool file_exists(const char *path);
/* `path` may be null. */
bool file_is_same(const char *path, const char *other_path);

/* The paths of such files in a folder, sorted, in the arena. `folder` is empty, or ends with a slash. */
text_list files_ending_in(struct arena *arena, const char *folder, const char *ending);

/* `name` as seen from the folder that holds `neighbour`. */
const char *path_beside(struct arena *arena, const char *neighbour, const char *name);

#endif
