#include "core/target/avr.h"

#include "core/target/operands/operands.h"

enum {
    LDI = 0xe,
    SUBI = 0x5,
    SBCI = 0x4,
    CPI = 0x3,
    FIRST_UPPER_REGISTER = 16, /* only these take immediates */
    REACH = 8 /* in bytes: how far the instruction for the upper byte may follow that for the lower */
};

/* lds or sts. */
static bool is_direct_access(uint32_t word)
{
    return (word & ~UINT32_C(0x03f0)) == 0x9000;
}

unsigned avr_instruction_size(const struct code *code, uint64_t offset)
{
    const uint32_t word = avr_word(code->bytes, offset);
    return avr_is_long_jump(word) || is_direct_access(word) ? 4 : 2;
}

/* A pair of registers starts at an even one. An address is added by subtracting its negative. */
static void read_pair(const struct code *code, uint64_t offset, uint32_t low, operand_list *operands)
{
    const uint32_t wanted = (uint32_t)(low >> 12 == LDI ? LDI : SBCI) << 12 | (low & 0xf0) | 0x10;
    for (uint64_t at = offset + 2; at <= offset + REACH; at += avr_instruction_size(code, at)) {
        const uint32_t high = avr_word(code->bytes, at);
        if ((high & ~(uint32_t)AVR_IMMEDIATE_MASK) != wanted)
            continue;
        const uint64_t value = avr_immediate(high) << 8 | avr_immediate(low);
        add_operand(operands, offset, OPERAND_NUMBER, (uint16_t)(low >> 12 == LDI ? value : -value),
                    AVR_IMMEDIATE_MASK);
        add_operand(operands, at, OPERAND_NUMBER, (uint16_t)(low >> 12 == LDI ? value : -value),
                    AVR_IMMEDIATE_MASK);
        return;
    }
}

/* No instruction compares with a number and the carry, so the upper byte comes in a register:
 *
 *     ldi r17, hi8(end) ; ... ; cpi r26, lo8(end) ; cpc r27, r17
 *
 * `loads` has the offset of the last ldi of each register, plus 1. */
static void read_comparison(const struct code *code, uint64_t offset, uint32_t cpc, const uint64_t *loads,
                            operand_list *operands)
{
    const uint64_t load = cpc & 0x200 ? loads[cpc & 15] : 0;
    const uint64_t first = offset - (load == offset - 1 ? 4 : 2);
    const uint32_t low = avr_word(code->bytes, first);
    if (!load || low >> 12 != CPI || FIRST_UPPER_REGISTER + bit_field(low, 7, 4) + 1 != bit_field(cpc, 8, 4))
        return;
    const uint64_t value = avr_immediate(avr_word(code->bytes, load - 1)) << 8 | avr_immediate(low);
    add_operand(operands, first, OPERAND_NUMBER, value, AVR_IMMEDIATE_MASK);
    add_operand(operands, load - 1, OPERAND_NUMBER, value, AVR_IMMEDIATE_MASK);
}

void avr_operands(const struct code *code, operand_list *operands)
{
    uint64_t loads[FIRST_UPPER_REGISTER] = {0};
    for (uint64_t offset = 0; offset + 2 <= code->bytes.size; offset += avr_instruction_size(code, offset)) {
        const uint32_t word = avr_word(code->bytes, offset);
        const uint32_t mask = avr_is_long_jump(word)    ? 0xffff01f1
                              : avr_is_short_jump(word) ? 0x0fff
                              : avr_is_branch(word)     ? 0x03f8
                                                        : 0;
        if (mask)
            add_operand(operands, offset, OPERAND_BRANCH,
                        avr_destination(bytes_slice(code->bytes, offset, code->bytes.size - offset),
                                        code->address + offset),
                        mask);
        else if (is_direct_access(word))
            add_operand(operands, offset + 2, OPERAND_ADDRESS,
                        AVR_DATA_SPACE + (avr_word(code->bytes, offset + 2) & UINT16_MAX), UINT16_MAX);
        else if ((word >> 12 == LDI || word >> 12 == SUBI) && !(word & 0x10))
            read_pair(code, offset, word, operands);
        else if (word >> 10 == 1)
            read_comparison(code, offset, word, loads, operands);
        if (word >> 12 == LDI)
            loads[bit_field(word, 7, 4)] = offset + 1;
    }
}
