/* Which symbol holds each byte. Of several names for the same bytes, only one does. */
#ifndef SECMAP_PLACE_CHARGES_HOLDERS_H
#define SECMAP_PLACE_CHARGES_HOLDERS_H

#include "core/model/link.h"
#include "core/place/image/location.h"

/* Without an output, a location is in an input section. */
struct holder {
    uint64_t start, end; /* locations */
    const struct symbol *symbol;
};

typedef VECTOR(struct holder) holder_list;

/* In order, and without overlaps. To be freed. */
holder_list holders_find(const struct link *link);

/* The index of the first that ends after the location. Look-ups mostly run forward, so `hint`, an earlier
 * result, saves the search. */
uint32_t holder_from(const holder_list *holders, uint64_t location, uint32_t hint);

/* Null if no symbol covers the location. */
static inline const struct holder *holder_at(const holder_list *holders, uint64_t location, uint32_t *hint)
{
    *hint = holder_from(holders, location, *hint);
    return *hint < holders->count && holders->items[*hint].start <= location ? &holders->items[*hint] : NULL;
}

#endif
