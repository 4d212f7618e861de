/* The opcodes and immediates of PowerPC instructions. */
#ifndef SECMAP_TARGET_PPC64_H
#define SECMAP_TARGET_PPC64_H

#include "core/target/arch.h"

enum {
    PPC_PREFIX = 1,
    PPC_ADDI = 14,
    PPC_ADDIS = 15,
    PPC_CONDITIONAL = 16,
    PPC_BRANCH = 18,
    PPC_FIRST_ACCESS = 32, /* from here to PPC_LAST_ACCESS, loads and stores with an offset */
    PPC_LQ = 56,
    PPC_LD = 58,
    PPC_FLOAT_SINGLE = 59, /* but this one and the next */
    PPC_VECTOR = 60,
    PPC_VECTOR_ACCESS = 61,
    PPC_LAST_ACCESS = 62,
    PPC_REGISTER_TOC = 2,
    PPC_REGISTER_ENTRY = 12,
    PPC_REGISTER_TP = 13,
    PPC_NOP = 0x60000000,
    PPC_BCTR = 0x4e800420,
    PPC_LOCAL_ENTRY = 8 /* ELFv2: a call within a module passes over the two instructions that set r2 */
};

static inline uint32_t ppc_word(struct bytes code, uint64_t offset, bool big_endian)
{
    return (uint32_t)bytes_unsigned(code, offset, 4, big_endian);
}

static inline uint32_t ppc_opcode(uint32_t instruction)
{
    return instruction >> 26;
}

static inline uint64_t ppc_result(uint32_t instruction)
{
    return bit_field(instruction, 25, 21);
}

static inline uint64_t ppc_base(uint32_t instruction)
{
    return bit_field(instruction, 20, 16);
}

/* Some loads and stores keep a part of their opcode in the lowest two or four bits. */
static inline uint32_t ppc_offset_mask(uint32_t instruction)
{
    const uint32_t opcode = ppc_opcode(instruction);
    if (opcode == PPC_LQ || (opcode == PPC_VECTOR_ACCESS && (instruction & 3) == 1))
        return 0xfff0;
    return opcode > PPC_LQ ? 0xfffc : 0xffff;
}

static inline uint64_t ppc_immediate(uint32_t instruction)
{
    return sign_extend(instruction & ppc_offset_mask(instruction), 16)
           << (ppc_opcode(instruction) == PPC_ADDIS ? 16 : 0);
}

static inline uint32_t ppc_branch_mask(uint32_t branch)
{
    return ppc_opcode(branch) == PPC_BRANCH ? 0x03fffffc : 0xfffc;
}

static inline uint64_t ppc_branch_target(uint32_t branch, uint64_t address)
{
    return (branch & 2 ? 0 : address) +
           sign_extend(branch & ppc_branch_mask(branch), ppc_opcode(branch) == PPC_BRANCH ? 26 : 16);
}

static inline bool ppc_is_pc_relative(uint32_t prefix)
{
    return ppc_opcode(prefix) == PPC_PREFIX && !(prefix >> 24 & 1) && (prefix >> 20 & 1);
}

static inline uint64_t ppc_prefixed_immediate(uint32_t prefix, uint32_t instruction)
{
    return sign_extend(bit_field(prefix, 17, 0) << 16 | bit_field(instruction, 15, 0), 34);
}

/* The two instructions at an ELFv2 function's global entry. */
static inline bool ppc_sets_toc(uint32_t first, uint32_t second)
{
    const bool loads = ppc_opcode(first) == PPC_LD && ppc_base(first) == PPC_REGISTER_ENTRY;
    return ppc_result(first) == PPC_REGISTER_TOC && ppc_result(second) == PPC_REGISTER_TOC &&
           ppc_base(second) == PPC_REGISTER_TOC &&
           (loads || (ppc_opcode(first) == PPC_ADDIS && ppc_opcode(second) == PPC_ADDI));
}

/* What a branch to an address stands for. */
struct ppc_callee {
    enum target_kind kind; /* a function, the PLT slot that a stub jumps through, or none for another stub */
    uint64_t address;
};

/* `toc` may be 0. */
struct ppc_callee ppc_callee_at(const struct address_space *space, uint64_t address, uint64_t toc);

#endif
