/* Which symbol holds each byte. Of several names for the same bytes, only one does. */
#ifndef SECMAP_PLACE_CHARGES_HOLDERS_H
#define SECMAP_PLACE_CHARGES_HOLDERS_H

#include "core/base/search.h"
#include "core/model/link.h"
#include "core/place/image/location.h"

/* Without an output, a location is in an input section. */
struct symbol_holder {
    uint64_t start, end; /* locations */
    const struct symbol *symbol;
};

typedef VECTOR(struct symbol_holder) holder_list;

/* In order, and without overlaps. To be freed. */
holder_list holders_find(const struct link *link);

/* In a list of ranges that are in order, the index of the first that ends after the location. Look-ups mostly
 * run forward, so `hint`, an earlier result, saves the search. */
#define range_from(list, location, hint)                                                                     \
    search_near((list)->items, (list)->count, sizeof *(list)->items,                                         \
                offsetof(__typeof__(*(list)->items), end), location, hint)

static inline uint32_t search_near(const void *items, uint32_t count, size_t item_size, size_t end_offset,
                                   uint64_t location, uint32_t hint)
{
    enum {
        NEAR = 4
    };
    const uint32_t first = hint && hint <= count ? hint - 1 : 0;
    const uint32_t window = (uint32_t)smaller_of(NEAR, count - first);
    const uint32_t found = window ? search_sorted((const char *)items + first * item_size, window, item_size,
                                                  end_offset, sizeof location, location, true)
                                  : 0;
    return (found || !first) && (found < window || first + window == count)
               ? first + found
               : search_sorted(items, count, item_size, end_offset, sizeof location, location, true);
}

/* Null if no symbol covers the location. */
static inline const struct symbol_holder *holder_at(const holder_list *holders, uint64_t location,
                                                    uint32_t *hint)
{
    *hint = range_from(holders, location, *hint);
    return *hint < holders->count && holders->items[*hint].start <= location ? &holders->items[*hint] : NULL;
}

#endif
