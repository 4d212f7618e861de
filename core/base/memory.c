#include "core/base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/base/fatal.h"

enum {
    PAGE = 4096,
    LARGE_BLOCK = 4 << 20
};

void memory_exhausted(void)
{
    fatal_exit("", "out of memory; raise the limit, or try --jobs 1\n");
}

/* Large tables are read at random, so huge pages save both faults and TLB misses. It is only a hint. */
static void *prefer_huge_pages(void *items, size_t size)
{
#ifdef MADV_HUGEPAGE
    const size_t into_page = (uintptr_t)items % PAGE;
    if (size >= LARGE_BLOCK)
        madvise((char *)items - into_page, size + into_page, MADV_HUGEPAGE);
#endif
    return items;
}

void *memory_zeroed(size_t count, size_t size)
{
    void *items = calloc(count ? count : 1, size ? size : 1);
    if (!items)
        memory_exhausted();
    return prefer_huge_pages(items, count * size);
}

void *memory_resize(void *items, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / size)
        memory_exhausted();
    const size_t total = count * size;
    void *resized = realloc(items, total ? total : 1);
    if (!resized)
        memory_exhausted();
    return prefer_huge_pages(resized, total);
}

char *memory_copy_string(const char *text)
{
    const size_t size = strlen(text) + 1;
    return memcpy(memory_resize(NULL, size, 1), text, size);
}
