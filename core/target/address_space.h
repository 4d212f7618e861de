/* The output by address, for a target that has to look at what a field leads to. */
#ifndef SECMAP_TARGET_ADDRESS_SPACE_H
#define SECMAP_TARGET_ADDRESS_SPACE_H

#include "core/base/bytes.h"

struct address_space {
    /* From the address to the end of its section; nothing if it is in none. */
    struct bytes (*read)(const void *context, uint64_t address);
    const void *context;
    uint64_t descriptors, descriptors_size; /* .opd, on PowerPC64 ELFv1 */
    bool is_64, big_endian;
};

static inline struct bytes space_bytes(const struct address_space *space, uint64_t address)
{
    return space->read(space->context, address);
}

/* 0 where there is none. */
static inline uint64_t space_word(const struct address_space *space, uint64_t address)
{
    const unsigned size = space->is_64 ? 8 : 4;
    const uint8_t *word = bytes_at(space_bytes(space, address), 0, size);
    return word ? load_unsigned(word, size, space->big_endian) : 0;
}

/* The address of a function's descriptor stands for that of its code. */
static inline uint64_t space_past_descriptor(const struct address_space *space, uint64_t address)
{
    return address - space->descriptors < space->descriptors_size ? space_word(space, address) : address;
}

#endif
