/* Binary search in an array of structs that is sorted by one unsigned member, of 32 or 64 bits. */
#ifndef SECMAP_BASE_SEARCH_H
#define SECMAP_BASE_SEARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How many items have a `member` below the key. That is the index of the first at or above it. */
#define count_below(items, count, member, key) SEARCH(items, count, member, key, false)
/* How many have it at or below the key. The last of those is the one whose range may hold the key. */
#define count_through(items, count, member, key) SEARCH(items, count, member, key, true)

#define SEARCH(items, count, member, key, or_equal)                                                          \
    search_sorted(items, count, sizeof *(items), offsetof(__typeof__(*(items)), member),                     \
                  sizeof(items)->member, key, or_equal)

static inline uint32_t search_sorted(const void *items, uint32_t count, size_t item_size,
                                     size_t member_offset, size_t member_size, uint64_t key, bool or_equal)
{
    uint32_t low = 0;
    while (low < count) {
        const uint32_t middle = low + (count - low) / 2;
        const void *member = (const char *)items + middle * item_size + member_offset;
        const uint64_t value =
            member_size == sizeof(uint64_t) ? *(const uint64_t *)member : *(const uint32_t *)member;
        if (value < key || (or_equal && value == key))
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

#endif
