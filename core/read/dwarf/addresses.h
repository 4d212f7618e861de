/* What lies at the addresses that one file's debug info gives. */
#ifndef SECMAP_READ_DWARF_ADDRESSES_H
#define SECMAP_READ_DWARF_ADDRESSES_H

#include "core/base/sort.h"
#include "core/model/link.h"
#include "core/read/debug_sections.h"

/* A loaded section of the output, or of an input. */
struct loaded_section {
    uint64_t address, size;
    uint32_t row;
    bool is_code;
    bool is_overlaid;
};

struct debug_addresses {
    const struct link *link;
    const struct symbol *symbols;
    VECTOR(struct loaded_section) sections; /* by address */
    keyed_list symbols_by_address;
    uint64_t tls_address;
    uint64_t code_mask; /* clears the Thumb bit */
    bool names_statics; /* every variable that has a name has a symbol */
    bool keeps_offsets; /* its linker gives what it discards the offset in the section for an address */
};

/* Of the output or, if `input` is not null, of that. */
void debug_addresses_build(struct debug_addresses *map, const struct link *link, const struct input *input,
                           const struct debug_sections *sections);
void debug_addresses_free(struct debug_addresses *map);

/* The symbol at that address which stands for that name of the source or of the linker, or null. */
const struct symbol *debug_addresses_symbol(const struct debug_addresses *map, uint64_t address,
                                            const char *name, bool is_tls);
/* The one section that holds all of the range, or null. */
const struct loaded_section *debug_addresses_section(const struct debug_addresses *map, uint64_t address,
                                                     uint64_t size);

static inline uint64_t run_section_size(const struct link *link, uint32_t row)
{
    return link->has_output ? link->output_sections.items[row].size : link->sections.items[row].size;
}

#endif
