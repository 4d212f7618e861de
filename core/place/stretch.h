/* Bytes of the output that belong to a pool, from spot to spot. */
#ifndef SECMAP_PLACE_STRETCH_H
#define SECMAP_PLACE_STRETCH_H

#include "core/base/vector.h"

struct stretch {
    uint64_t start, end;
    uint32_t pool;
};

typedef VECTOR(struct stretch) stretch_list;

#endif
