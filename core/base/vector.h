/* A growable array with 32-bit indexes. A zeroed one is empty. */
#ifndef SECMAP_BASE_VECTOR_H
#define SECMAP_BASE_VECTOR_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* The index that stands for "none". */
#define NO_ROW UINT32_MAX

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): types and declarations as arguments
#define VECTOR(type)                                                                                         \
    struct {                                                                                                 \
        type *items;                                                                                         \
        uint32_t count, capacity;                                                                            \
    }

/* Makes room for `extra` more items. Pointers into the vector do not survive this, nor a push. */
#define vector_reserve(vector, extra)                                                                        \
    ((uint64_t)(vector)->count + (extra) > (vector)->capacity                                                \
         ? (void)((vector)->items =                                                                          \
                      vector_grow((vector)->items, &(vector)->capacity, (uint64_t)(vector)->count + (extra), \
                                  sizeof *(vector)->items))                                                  \
         : (void)0)

/* Variadic so that a compound literal needs no parentheses. The item must not read the vector's count. */
#define vector_push(vector, ...)                                                                             \
    (vector_reserve(vector, 1), (void)((vector)->items[(vector)->count++] = (__VA_ARGS__)))

#define vector_free(vector)                                                                                  \
    (free((vector)->items), (vector)->items = NULL, (void)((vector)->count = (vector)->capacity = 0))

/* Declares `item` as a pointer to each item in turn. The loop must not grow the vector. */
#define vector_each(item, vector)                                                                            \
    for (__typeof__(*(vector)->items) *item = (vector)->items;                                               \
         item && item < (vector)->items + (vector)->count; item++)

#define vector_sort(vector, compare)                                                                         \
    ((vector)->count > 1 ? qsort((vector)->items, (vector)->count, sizeof *(vector)->items, compare)         \
                         : (void)0)
// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)

typedef VECTOR(uint32_t) row_list;
typedef VECTOR(const char *) text_list;

__attribute__((returns_nonnull)) void *vector_grow(void *items, uint32_t *capacity, uint64_t needed,
                                                   size_t item_size);

#endif
