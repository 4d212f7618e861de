#include "core/base/vector.h"

#include "core/base/memory.h"

void *vector_grow(void *items, uint32_t *capacity, uint64_t needed, size_t item_size)
{
    if (needed >= NO_ROW)
        memory_exhausted();
    uint64_t grown = *capacity ? (uint64_t)*capacity * 2 : 8;
    if (grown < needed || grown >= NO_ROW)
        grown = needed;
    *capacity = (uint32_t)grown;
    return memory_resize(items, (size_t)grown, item_size);
}
