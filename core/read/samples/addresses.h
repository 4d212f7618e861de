/* What lies at an address of the linked file. */
#ifndef SECMAP_READ_SAMPLES_ADDRESSES_H
#define SECMAP_READ_SAMPLES_ADDRESSES_H

#include "core/base/sort.h"
#include "core/read/samples/samples.h"

enum {
    CACHE_LINE = 64
};

struct symbol_range {
    const struct symbol *symbol; /* null for a piece of a pool */
    uint64_t address, size;
    uint32_t output;
    uint32_t section; /* of a piece: the hottest that brings it */
};

typedef VECTOR(struct symbol_range) symbol_range_list;

struct address_index {
    const struct link *link;
    keyed_list outputs;       /* those in memory, by address */
    symbol_range_list names;  /* by address, with every alias; a label reaches to the next symbol */
    symbol_range_list ranges; /* one name, or else a piece, for each byte that has any */
};

/* The symbols are the output's and, where it was stripped of them, those of the placed inputs. */
void address_index_make(struct address_index *index, const struct link *link);
void address_index_free(struct address_index *index);

/* The output section, or NO_ROW. */
uint32_t address_index_output(const struct address_index *index, uint64_t address);
/* The symbol there or else, without a name, what the symbols leave of its span. It must have an output. */
struct holder address_index_holder(const struct address_index *index, uint64_t address);
bool holder_is_padding(const struct link *link, const struct holder *holder);

#endif
