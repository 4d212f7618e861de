/* With -g, GCC describes each source file when it compiles it. The debug info of an LTO partition adds only
 * the addresses, and points back into that description through a symbol of the original object. */
#ifndef SECMAP_READ_BYTECODE_LATE_DEBUG_H
#define SECMAP_READ_BYTECODE_LATE_DEBUG_H

#include "core/model/link.h"

struct described_place {
    uint32_t section;
    uint32_t anchor; /* the row of the undefined symbol that the original defines */
    uint64_t offset;
};

typedef VECTOR(struct described_place) described_place_list;

/* Adds the start of each function and variable of the partition, as far as its debug info can be read. */
void late_debug_read(const struct link *link, const struct input *partition, described_place_list *places);

#endif
