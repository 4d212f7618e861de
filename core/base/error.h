/* An error is data: the function that fails fills one in and returns false. */
#ifndef SECMAP_BASE_ERROR_H
#define SECMAP_BASE_ERROR_H

#include <stdarg.h>
#include <stdbool.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

struct error {
    /* Names the file, the cause and the way out. It may quote raw bytes of a file: escape it to show it. */
    char message[4096];
};

/* Always returns false, so that a failure reads `return error_set(...)`. */
PRINTF_LIKE(2, 3) bool error_set(struct error *error, const char *format, ...);
/* For a file, or a member of it, whose tables do not hold together. `member` may be null. */
PRINTF_LIKE(4, 0)
void error_set_damaged(struct error *error, const char *path, const char *member, const char *format,
                       va_list arguments);

#endif
