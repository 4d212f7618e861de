/* Memory that is freed all at once. A zeroed arena is empty. One thread at a time may use it. */
#ifndef SECMAP_BASE_ARENA_H
#define SECMAP_BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

#include "core/base/error.h"

struct arena {
    struct arena_block *newest;
    size_t used;
};

/* Zeroed, and aligned for any row. */
void *arena_allocate(struct arena *arena, size_t count, size_t size);
/* A copy of `length` bytes, with a NUL after them. */
char *arena_copy(struct arena *arena, const void *bytes, size_t length);
char *arena_copy_string(struct arena *arena, const char *text);
PRINTF_LIKE(2, 3) char *arena_format(struct arena *arena, const char *format, ...);
PRINTF_LIKE(2, 0) char *arena_format_list(struct arena *arena, const char *format, va_list arguments);
/* Moves all that `donor` holds into `arena`: how a worker thread hands over what it made. */
void arena_adopt(struct arena *arena, struct arena *donor);
void arena_free(struct arena *arena);

#endif
