/* Bytes of the output that belong to a pool, from location to location. */
#ifndef SECMAP_PLACE_POOLS_STRETCH_H
#define SECMAP_PLACE_POOLS_STRETCH_H

#include "core/base/vector.h"

struct stretch {
    uint64_t start, end;
    uint32_t pool;
};

typedef VECTOR(struct stretch) stretch_list;

#endif
