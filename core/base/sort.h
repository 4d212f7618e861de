/* Sorting rows by a number, in linear time. */
#ifndef SECMAP_BASE_SORT_H
#define SECMAP_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

#include "core/base/vector.h"

struct keyed_row {
    uint64_t key;
    uint32_t row;
};

typedef VECTOR(struct keyed_row) keyed_list;

/* Ascending and stable. For largest first, use the key `~size`. */
void sort_keyed_rows(struct keyed_row *rows, size_t count);
/* The index of the first sorted row whose key is at least `key`, or `count`. */
uint32_t first_key_from(const struct keyed_row *rows, uint32_t count, uint64_t key);

/* For qsort callbacks. */
static inline int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

#endif
