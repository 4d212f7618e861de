/* A location is a place in the output: a section and an offset in one number, which sorts by both. Addresses
 * would not do, since debug sections have none and overlays share theirs. */
#ifndef SECMAP_PLACE_IMAGE_LOCATION_H
#define SECMAP_PLACE_IMAGE_LOCATION_H

#include <stdint.h>

#define NO_LOCATION UINT64_C(0)
#define LOCATION_OFFSET_BITS 39
#define LOCATION_OFFSET_MASK ((UINT64_C(1) << LOCATION_OFFSET_BITS) - 1)

static inline uint64_t location_at(uint32_t output, uint64_t offset)
{
    return offset <= LOCATION_OFFSET_MASK ? ((uint64_t)output + 1) << LOCATION_OFFSET_BITS | offset
                                          : NO_LOCATION;
}

static inline uint32_t location_output(uint64_t location)
{
    return (uint32_t)(location >> LOCATION_OFFSET_BITS) - 1;
}

static inline uint64_t location_offset(uint64_t location)
{
    return location & LOCATION_OFFSET_MASK;
}

static inline uint64_t location_after(uint64_t location, uint64_t distance)
{
    return location && distance <= LOCATION_OFFSET_MASK
               ? location_at(location_output(location), location_offset(location) + distance)
               : NO_LOCATION;
}

static inline uint64_t location_before(uint64_t location, uint64_t distance)
{
    return distance <= location_offset(location) ? location - distance : NO_LOCATION;
}

#endif
