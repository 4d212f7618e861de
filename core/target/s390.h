/* The fields of s390 instructions. */
#ifndef SECMAP_TARGET_S390_H
#define SECMAP_TARGET_S390_H

#include "core/target/arch.h"

static inline uint64_t halfwords_at(const uint8_t *field, unsigned size)
{
    return 2 * sign_extend(load_unsigned(field, size, true), 8 * size);
}

/* Of an instruction of six bytes, which has the low twelve bits before the high eight. */
static inline uint64_t long_displacement(const uint8_t *instruction)
{
    return sign_extend((uint64_t)instruction[4] << 12 | (load_unsigned(instruction + 2, 2, true) & 0xfff),
                       20);
}

static inline bool is_larl(const uint8_t *instruction)
{
    return instruction[0] == 0xc0 && !(instruction[1] & 15);
}

#endif
