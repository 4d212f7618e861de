/* The immediates of Arm and Thumb instructions. The functions take a long Thumb instruction with its first
 * half high. */
#ifndef SECMAP_TARGET_ARM_H
#define SECMAP_TARGET_ARM_H

#include "core/target/arch.h"

/* Their bits, among four bytes that are read as a little-endian number. */
enum {
    ARM_BRANCH_MASK = 0x00ffffff,
    ARM_MOVE_MASK = 0x000f0fff,
    THUMB_BRANCH_MASK = 0x2fff07ff,
    THUMB_CONDITIONAL_MASK = 0x2fff043f,
    THUMB_MOVE_MASK = 0x70ff040f
};

static inline uint64_t arm_branch_distance(uint32_t instruction)
{
    const bool is_blx = instruction >> 28 == 0xf;
    return (sign_extend(instruction, 24) << 2) + (is_blx ? bit_field(instruction, 24, 24) << 1 : 0);
}

static inline uint64_t thumb_branch_distance(uint32_t instruction)
{
    const uint64_t sign = bit_field(instruction, 26, 26);
    const uint64_t i1 = bit_field(instruction, 13, 13) ^ sign ^ 1;
    const uint64_t i2 = bit_field(instruction, 11, 11) ^ sign ^ 1;
    return sign_extend(sign << 24 | i1 << 23 | i2 << 22 | bit_field(instruction, 25, 16) << 12 |
                           bit_field(instruction, 10, 0) << 1,
                       25);
}

static inline uint64_t thumb_conditional_distance(uint32_t instruction)
{
    return sign_extend(bit_field(instruction, 26, 26) << 20 | bit_field(instruction, 11, 11) << 19 |
                           bit_field(instruction, 13, 13) << 18 | bit_field(instruction, 21, 16) << 12 |
                           bit_field(instruction, 10, 0) << 1,
                       21);
}

static inline uint64_t arm_move_immediate(uint32_t instruction)
{
    return bit_field(instruction, 19, 16) << 12 | bit_field(instruction, 11, 0);
}

static inline uint64_t thumb_move_immediate(uint32_t instruction)
{
    return bit_field(instruction, 19, 16) << 12 | bit_field(instruction, 26, 26) << 11 |
           bit_field(instruction, 14, 12) << 8 | bit_field(instruction, 7, 0);
}

#endif
