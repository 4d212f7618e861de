/* Allocation that never returns null. */
#ifndef SECMAP_BASE_MEMORY_H
#define SECMAP_BASE_MEMORY_H

#include <stddef.h>

/* Ends the program, through fatal_exit(). */
_Noreturn void memory_exhausted(void);

/* Zeroed room for `count` items. Release all of these with free(). */
void *memory_zeroed(size_t count, size_t size);
/* Like realloc: new room is not cleared. */
void *memory_resize(void *items, size_t count, size_t size);
char *memory_copy_string(const char *text);

#endif
