#include "core/base/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/memory.h"

enum {
    BLOCK_SIZE = 64 * 1024,
    ROW_ALIGNMENT = 8
};

struct arena_block {
    struct arena_block *older;
    size_t size;
    _Alignas(ROW_ALIGNMENT) char bytes[];
};

static void *take(struct arena *arena, size_t size, size_t alignment)
{
    size_t start = (arena->used + alignment - 1) & ~(alignment - 1);
    if (!arena->newest || start > arena->newest->size || size > arena->newest->size - start) {
        const size_t room = size > BLOCK_SIZE ? size : BLOCK_SIZE;
        struct arena_block *block = memory_zeroed(1, sizeof *block + room);
        block->older = arena->newest;
        block->size = room;
        arena->newest = block;
        start = 0;
    }
    arena->used = start + size;
    return arena->newest->bytes + start;
}

void *arena_allocate(struct arena *arena, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 2 / size)
        memory_exhausted();
    return take(arena, count * size, ROW_ALIGNMENT);
}

char *arena_copy(struct arena *arena, const void *bytes, size_t length)
{
    char *copy = take(arena, length + 1, 1);
    return length ? memcpy(copy, bytes, length) : copy;
}

char *arena_copy_string(struct arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text));
}

char *arena_format_list(struct arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        memory_exhausted();
    char *text = take(arena, (size_t)length + 1, 1);
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_adopt(struct arena *arena, struct arena *donor)
{
    if (!donor->newest)
        return;
    struct arena_block *oldest = donor->newest;
    while (oldest->older)
        oldest = oldest->older;
    oldest->older = arena->newest;
    *arena = *donor;
    *donor = (struct arena){0};
}

void arena_free(struct arena *arena)
{
    while (arena->newest) {
        struct arena_block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    arena->used = 0;
}
