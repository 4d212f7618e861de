/* The opcodes and immediates of RISC-V instructions. */
#ifndef SECMAP_TARGET_RISCV_H
#define SECMAP_TARGET_RISCV_H

#include "core/target/arch.h"

enum {
    OP_LOAD = 0x03,
    OP_LOAD_FLOAT = 0x07,
    OP_ADDI = 0x13,
    OP_AUIPC = 0x17,
    OP_STORE = 0x23,
    OP_STORE_FLOAT = 0x27,
    OP_LUI = 0x37,
    OP_BRANCH = 0x63,
    OP_JALR = 0x67,
    OP_JAL = 0x6f,
    NOP = OP_ADDI,
    COMPRESSED_NOP = 1,
    REGISTER_ZERO = 0,
    REGISTER_GP = 3,
    REGISTER_TP = 4
};

static inline uint32_t opcode(uint32_t instruction)
{
    return instruction & 0x7f;
}

static inline bool is_compressed_lui(uint32_t instruction)
{
    return (instruction & 0xe003) == 0x6001;
}

static inline uint64_t upper_immediate(uint32_t instruction)
{
    if (is_compressed_lui(instruction))
        return sign_extend(bit_field(instruction, 12, 12) << 17 | bit_field(instruction, 6, 2) << 12, 18);
    return sign_extend(instruction & 0xfffff000, 32);
}

static inline uint64_t low_immediate(uint32_t instruction)
{
    if (opcode(instruction) == OP_STORE || opcode(instruction) == OP_STORE_FLOAT)
        return sign_extend(bit_field(instruction, 31, 25) << 5 | bit_field(instruction, 11, 7), 12);
    return sign_extend(instruction >> 20, 12);
}

static inline uint64_t jump_distance(uint32_t jump)
{
    if (opcode(jump) == OP_JAL)
        return sign_extend(bit_field(jump, 31, 31) << 20 | bit_field(jump, 19, 12) << 12 |
                               bit_field(jump, 20, 20) << 11 | bit_field(jump, 30, 21) << 1,
                           21);
    return sign_extend(bit_field(jump, 12, 12) << 11 | bit_field(jump, 8, 8) << 10 |
                           bit_field(jump, 10, 9) << 8 | bit_field(jump, 6, 6) << 7 |
                           bit_field(jump, 7, 7) << 6 | bit_field(jump, 2, 2) << 5 |
                           bit_field(jump, 11, 11) << 4 | bit_field(jump, 5, 3) << 1,
                       12);
}

static inline uint64_t branch_distance(uint32_t branch)
{
    return sign_extend(bit_field(branch, 31, 31) << 12 | bit_field(branch, 7, 7) << 11 |
                           bit_field(branch, 30, 25) << 5 | bit_field(branch, 11, 8) << 1,
                       13);
}

#endif
