/* Questions about C strings. */
#ifndef SECMAP_BASE_TEXT_H
#define SECMAP_BASE_TEXT_H

#include <stdbool.h>
#include <string.h>

static inline bool text_equals(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool text_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static inline bool text_ends_with(const char *text, const char *end)
{
    const size_t length = strlen(text);
    const size_t end_length = strlen(end);
    return length >= end_length && text_equals(text + length - end_length, end);
}

/* True for `stem` itself and for `stem.anything`. */
static inline bool text_has_stem(const char *text, const char *stem)
{
    const size_t length = strlen(stem);
    return strncmp(text, stem, length) == 0 && (text[length] == '\0' || text[length] == '.');
}

static inline const char *path_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

#endif
