#include "core/place/operands/operands.h"

enum {
    REGISTERS = 32,
    FIRST_SAVED_REGISTER = 19,
    PAGE_MASK = 0xfff,
    ADR_MASK = 0x60ffffe0,
    LOW_BITS_MASK = 0x3ffc00
};

static bool read_relative(uint32_t word, uint64_t offset, uint64_t address, operand_list *operands)
{
    if ((word & 0x7c000000) == 0x14000000) /* b, bl */
        add_operand(operands, offset, OPERAND_BRANCH, address + sign_extend((uint64_t)word << 2, 28),
                    0x3ffffff);
    else if ((word & 0xff000000) == 0x54000000 || (word & 0x7e000000) == 0x34000000) /* b.cond, cbz */
        add_operand(operands, offset, OPERAND_BRANCH, address + sign_extend(bit_field(word, 23, 5) << 2, 21),
                    0xffffe0);
    else if ((word & 0x7e000000) == 0x36000000) /* tbz */
        add_operand(operands, offset, OPERAND_BRANCH, address + sign_extend(bit_field(word, 18, 5) << 2, 16),
                    0x7ffe0);
    else if ((word & 0x3b000000) == 0x18000000) /* a literal's load */
        add_operand(operands, offset, OPERAND_RELATIVE,
                    address + sign_extend(bit_field(word, 23, 5) << 2, 21), 0xffffe0);
    else
        return false;
    return true;
}

/* Whether the register in the lowest five bits is written: by no branch, store or vector instruction. */
static bool writes_register(uint32_t word)
{
    const bool is_load_or_store = (word & 0x0a000000) == 0x08000000;
    if (is_load_or_store)
        return !(word & 0x04000000) && (word & ((word & 0x30000000) == 0x30000000 ? 0xc00000 : 0x400000));
    return (word & 0x1c000000) == 0x10000000 || (word & 0x0e000000) == 0x0a000000;
}

void aarch64_operands(const struct code *code, operand_list *operands)
{
    struct upper_half pages[REGISTERS] = {0};
    for (uint64_t offset = 0; offset + 4 <= code->bytes.size; offset += 4) {
        const uint32_t word = code_word(code, offset);
        const uint64_t address = code->address + offset;
        struct upper_half *base = &pages[bit_field(word, 9, 5)];
        struct upper_half *result = &pages[bit_field(word, 4, 0)];
        const uint64_t distance = sign_extend(bit_field(word, 23, 5) << 2 | bit_field(word, 30, 29), 21);
        if ((word & 0x9f000000) == 0x90000000) { /* adrp */
            *result = (struct upper_half){(address & ~(uint64_t)PAGE_MASK) + (distance << 12),
                                          operands->count, true, false};
            add_operand(operands, offset, OPERAND_ADDRESS, result->value, ADR_MASK);
            continue;
        }
        if ((word & 0x9f000000) == 0x10000000) {
            add_operand(operands, offset, OPERAND_RELATIVE, address + distance, ADR_MASK);
        } else if (base->is_held && (word & 0xffc00000) == 0x91000000) { /* add */
            add_lower_half(operands, base, offset, bit_field(word, 21, 10), LOW_BITS_MASK);
        } else if (base->is_held &&
                   (word & 0x3b000000) == 0x39000000) { /* a load or a store, with a scaled offset */
            const uint64_t scale = (word & 0x04800000) == 0x04800000 ? 4 : bit_field(word, 31, 30);
            add_lower_half(operands, base, offset, bit_field(word, 21, 10) << scale, LOW_BITS_MASK);
        } else if (read_relative(word, offset, address, operands) && (word & 0xfc000000) == 0x94000000) {
            memset(pages, 0, FIRST_SAVED_REGISTER * sizeof *pages);
        }
        result->is_held &= !writes_register(word);
    }
}
