/* Where things lie in the output. */
#ifndef SECMAP_ANALYZE_OFFSETS_H
#define SECMAP_ANALYZE_OFFSETS_H

#include "core/model/link.h"

/* One number for an output section and an offset, for tables and for sorting. */
static inline uint64_t offset_key(uint32_t output, uint64_t offset)
{
    return offset ^ (uint64_t)output << 44;
}

static inline bool section_has_offset(const struct input_section *section)
{
    return section->fate == FATE_PLACED || section->fate == FATE_FOLDED;
}

static inline bool output_has_address(const struct link *link, uint32_t output)
{
    return link->output.kind != OUTPUT_RELOCATABLE &&
           (link->output_sections.items[output].flags & FLAG_LOADED);
}

#endif
