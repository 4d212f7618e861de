/* A place in the output as one number, for tables and for sorting. */
#ifndef SECMAP_ANALYZE_PLACE_KEY_H
#define SECMAP_ANALYZE_PLACE_KEY_H

#include "core/model/link.h"

static inline uint64_t place_key(uint32_t output, uint64_t offset)
{
    return offset ^ (uint64_t)output << 44;
}

static inline bool section_has_offset(const struct input_section *section)
{
    return section->fate == FATE_PLACED || section->fate == FATE_FOLDED;
}

#endif
