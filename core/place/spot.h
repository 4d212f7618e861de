/* A spot is a place in the output: a section and an offset in one number, which sorts by both. Addresses
 * would not do, since debug sections have none and overlays share theirs. */
#ifndef SECMAP_PLACE_SPOT_H
#define SECMAP_PLACE_SPOT_H

#include <stdint.h>

#define NO_SPOT UINT64_C(0)
#define SPOT_OFFSET_BITS 39
#define SPOT_OFFSET_MASK ((UINT64_C(1) << SPOT_OFFSET_BITS) - 1)

static inline uint64_t spot_at(uint32_t output, uint64_t offset)
{
    return offset <= SPOT_OFFSET_MASK ? ((uint64_t)output + 1) << SPOT_OFFSET_BITS | offset : NO_SPOT;
}

static inline uint32_t spot_output(uint64_t spot)
{
    return (uint32_t)(spot >> SPOT_OFFSET_BITS) - 1;
}

static inline uint64_t spot_offset(uint64_t spot)
{
    return spot & SPOT_OFFSET_MASK;
}

static inline uint64_t spot_after(uint64_t spot, uint64_t distance)
{
    return spot && distance <= SPOT_OFFSET_MASK ? spot_at(spot_output(spot), spot_offset(spot) + distance)
                                                : NO_SPOT;
}

static inline uint64_t spot_before(uint64_t spot, uint64_t distance)
{
    return distance <= spot_offset(spot) ? spot - distance : NO_SPOT;
}

#endif
