/* Sorting rows by a number, in linear time. */
#ifndef SECMAP_BASE_SORT_H
#define SECMAP_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

#include "core/base/search.h"
#include "core/base/vector.h"

struct keyed_row {
    uint64_t key;
    uint32_t row;
};

typedef VECTOR(struct keyed_row) keyed_list;

/* Ascending and stable. For largest first, use the key `~size`. */
void sort_keyed_rows(struct keyed_row *rows, size_t count);

/* The index of the first sorted row whose key is at least `key`, or `count`. */
static inline uint32_t first_key_from(const struct keyed_row *rows, uint32_t count, uint64_t key)
{
    return count_below(rows, count, key, key);
}

/* Sorts a vector, stably, so that the largest `key` comes first. `key` is an expression in `item`. */
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared
#define sort_largest_first(item, vector, key)                                                                \
    do {                                                                                                     \
        keyed_list order = {0};                                                                              \
        vector_each (item, vector)                                                                           \
            vector_push(&order, (struct keyed_row){~(uint64_t)(key), (uint32_t)(item - (vector)->items)});   \
        sort_items_by((vector)->items, sizeof *(vector)->items, &order);                                     \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

/* Sorts `order`, puts the items in it, and frees it. */
void sort_items_by(void *items, size_t item_size, keyed_list *order);

/* For qsort callbacks. */
static inline int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

#endif
