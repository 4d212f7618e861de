/* The opcodes and immediates of LoongArch instructions. */
#ifndef SECMAP_TARGET_LOONGARCH_H
#define SECMAP_TARGET_LOONGARCH_H

#include "core/target/arch.h"

/* Each with its operands clear. */
enum loongarch_opcode {
    LA_ADDI_W = 0x02800000,
    LA_ADDI_D = 0x02c00000,
    LA_NOP = 0x03400000,
    LA_ORI = 0x03800000,
    LA_LU12I = 0x14000000,
    LA_PCADDI = 0x18000000,
    LA_PCALAU12I = 0x1a000000,
    LA_PCADDU12I = 0x1c000000,
    LA_PCADDU18I = 0x1e000000,
    LA_LD_B = 0x28000000, /* the first of the loads and stores that have twelve bits of offset */
    LA_LD_W = 0x28800000,
    LA_LD_D = 0x28c00000,
    LA_BEQZ = 0x40000000,
    LA_JIRL = 0x4c000000,
    LA_B = 0x50000000,
    LA_BL = 0x54000000,
    LA_BGEU = 0x6c000000,
    LA_REGISTER_TP = 2
};

static inline uint32_t la_opcode(uint32_t instruction)
{
    const unsigned operand_bits = instruction >= LA_BEQZ ? 26 : instruction >> 28 == 1 ? 25 : 22;
    return instruction >> operand_bits << operand_bits;
}

static inline uint64_t la_result(uint32_t instruction)
{
    return bit_field(instruction, 4, 0);
}

static inline uint64_t la_base(uint32_t instruction)
{
    return bit_field(instruction, 9, 5);
}

/* What lu12i.w or one of the four that add to the pc leaves in its register. */
static inline uint64_t la_upper(uint32_t instruction, uint64_t address)
{
    const uint64_t immediate = sign_extend(bit_field(instruction, 24, 5), 20);
    switch (la_opcode(instruction)) {
    case LA_PCADDI:
        return address + (immediate << 2);
    case LA_PCALAU12I:
        return (address & ~UINT64_C(0xfff)) + (immediate << 12);
    case LA_PCADDU12I:
        return address + (immediate << 12);
    case LA_PCADDU18I:
        return address + (immediate << 18);
    default:
        return immediate << 12;
    }
}

static inline uint64_t la_lower(uint32_t instruction)
{
    if (la_opcode(instruction) == LA_JIRL)
        return sign_extend(bit_field(instruction, 25, 10), 16) << 2;
    return la_opcode(instruction) == LA_ORI ? bit_field(instruction, 21, 10)
                                            : sign_extend(bit_field(instruction, 21, 10), 12);
}

static inline bool la_is_jump(uint32_t instruction)
{
    return la_opcode(instruction) == LA_B || la_opcode(instruction) == LA_BL;
}

/* A branch has sixteen bits of distance in the middle, and any further ones at the bottom. */
static inline unsigned la_further_bits(uint32_t branch)
{
    return la_is_jump(branch) ? 10 : branch < LA_JIRL ? 5 : 0;
}

static inline uint64_t la_branch_distance(uint32_t branch)
{
    const unsigned further = la_further_bits(branch);
    return sign_extend((uint64_t)(branch & ((1U << further) - 1)) << 16 | bit_field(branch, 25, 10),
                       16 + further)
           << 2;
}

#endif
