/* The opcodes and immediates of little-endian Xtensa instructions, which take three bytes or two. */
#ifndef SECMAP_TARGET_XTENSA_H
#define SECMAP_TARGET_XTENSA_H

#include "core/target/arch.h"

enum {
    XTENSA_LITERAL_SIZE = 4
};

static inline unsigned xtensa_size(uint32_t instruction)
{
    return (instruction & 15) >= 8 && (instruction & 15) <= 13 ? 2 : 3;
}

/* UINT32_MAX if the code ends before the instruction does. */
static inline uint32_t xtensa_instruction(struct bytes code, uint64_t offset)
{
    const uint8_t *first = bytes_at(code, offset, 1);
    return first && bytes_at(code, offset, xtensa_size(*first))
               ? (uint32_t)load_unsigned(first, xtensa_size(*first), false)
               : UINT32_MAX;
}

static inline bool xtensa_is_l32r(uint32_t instruction)
{
    return (instruction & 15) == 1;
}

static inline bool xtensa_is_call(uint32_t instruction)
{
    return (instruction & 15) == 5;
}

static inline bool xtensa_is_jump(uint32_t instruction)
{
    return (instruction & 0x3f) == 6;
}

/* Of an l32r, a call or a jump. A literal always lies before its l32r. */
static inline uint64_t xtensa_target(uint32_t instruction, uint64_t address)
{
    if (xtensa_is_l32r(instruction))
        return (uint32_t)(align_up(address, 4) + 4 * (bit_field(instruction, 23, 8) - 0x10000));
    const uint64_t distance = sign_extend(bit_field(instruction, 23, 6), 18);
    return (uint32_t)(xtensa_is_call(instruction) ? (address & ~UINT64_C(3)) + 4 + 4 * distance
                                                  : address + 4 + distance);
}

#endif
