/* Finds the origin of each symbol in the temporaries that mix objects: full LTO's, and GCC's partitions. */
#ifndef SECMAP_PLACE_ORIGINS_MIXED_H
#define SECMAP_PLACE_ORIGINS_MIXED_H

#include "core/base/text.h"
#include "core/place/origins/originals.h"

struct traced_symbol {
    uint32_t symbol;
    uint32_t origin; /* or NO_ROW */
};

struct tracing {
    struct originals *originals;
    VECTOR(struct traced_symbol) symbols; /* sorted by section, then by offset */
    /* No original seems to be missing. Otherwise a static may be the namesake of one that was not given. */
    bool knows_all_names;
};

/* Lists the symbols of one more temporary, in the order of the inputs, before the originals are read. */
void tracing_add(struct tracing *tracing, const struct input *temporary);
void tracing_run(struct tracing *tracing);

/* As -ffunction-sections and -fdata-sections name it. */
static inline bool section_is_named_after(const struct input_section *section, const char *name)
{
    const size_t length = strlen(section->name);
    return length > strlen(name) + 1 && text_ends_with(section->name, name) &&
           section->name[length - strlen(name) - 1] == '.';
}

#endif
