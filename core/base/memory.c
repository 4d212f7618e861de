#include "core/base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void *memory_zeroed(size_t count, size_t size)
{
    void *items = calloc(count ? count : 1, size ? size : 1);
    if (!items)
        memory_exhausted();
    return items;
}

void *memory_resize(void *items, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / size)
        memory_exhausted();
    const size_t total = count * size;
    void *resized = realloc(items, total ? total : 1);
    if (!resized)
        memory_exhausted();
    return resized;
}

char *memory_copy_string(const char *text)
{
    const size_t size = strlen(text) + 1;
    return memcpy(memory_resize(NULL, size, 1), text, size);
}
