/* AArch64's instructions, for the relocation tables of every format. */
#ifndef SECMAP_TARGET_AARCH64_H
#define SECMAP_TARGET_AARCH64_H

#include "core/target/arch.h"

#define NOP UINT32_C(0xd503201f)
#define PAGE_MASK (~UINT64_C(0xfff))
#define BR_X16 UINT32_C(0xd61f0200)

static inline uint32_t instruction_in(struct bytes code, uint64_t offset)
{
    return (uint32_t)bytes_unsigned(code, offset, 4, false);
}

static inline uint32_t instruction_of(const struct relocated_section *section,
                                      const struct relocation *relocation)
{
    return relocation ? instruction_in(section->output, relocation->offset) : 0;
}

static inline bool is_adr(uint32_t instruction)
{
    return (instruction & 0x9f000000) == 0x10000000;
}

static inline bool is_adrp(uint32_t instruction)
{
    return (instruction & 0x9f000000) == 0x90000000;
}

static inline bool is_add_immediate(uint32_t instruction)
{
    return (instruction & 0x7f800000) == 0x11000000;
}

static inline bool is_load_or_store(uint32_t instruction)
{
    return (instruction & 0x3b000000) == 0x39000000;
}

static inline bool is_jump(uint32_t instruction)
{
    return (instruction & 0xfc000000) == 0x14000000;
}

static inline uint64_t branch_destination(uint32_t instruction, uint64_t address)
{
    return address + (sign_extend(instruction, 26) << 2);
}

static inline uint64_t literal_address(uint32_t instruction, uint64_t address)
{
    return address + (sign_extend(instruction >> 5, 19) << 2);
}

static inline uint64_t adr_result(uint32_t instruction, uint64_t address)
{
    const uint64_t distance =
        sign_extend(bit_field(instruction, 23, 5) << 2 | bit_field(instruction, 30, 29), 21);
    return is_adrp(instruction) ? (address & PAGE_MASK) + (distance << 12) : address + distance;
}

static inline uint64_t low_bits(uint32_t instruction)
{
    const uint64_t immediate = bit_field(instruction, 21, 10);
    if (is_add_immediate(instruction))
        return immediate;
    const bool is_128_bit = (instruction & 0x04800000) == 0x04800000;
    return immediate << (is_128_bit ? 4 : bit_field(instruction, 31, 30));
}

/* `relocation` is of the low 12 bits of an address, and its adrp has `page_type`. */
bool aarch64_read_pair(const struct relocated_section *section, const struct relocation *relocation,
                       uint32_t page_type, uint64_t *address);
struct thunk aarch64_read_thunk(struct bytes code, uint64_t address);
uint64_t aarch64_read_plt_slot(struct bytes code, uint64_t address);
unsigned aarch64_nop_size(struct bytes code);
bool aarch64_is_code_fill(struct bytes bytes);

#endif
