#include "core/target/s390.h"

#include "core/target/operands/operands.h"

unsigned s390_instruction_size(const struct code *code, uint64_t offset)
{
    static const unsigned sizes[4] = {2, 4, 4, 6};
    return sizes[(code_word(code, offset) & 0xff) >> 6];
}

/* lg and its kin, from the register that larl has pointed at the GOT. */
static void read_slot(const struct code *code, uint64_t offset, unsigned got_registers,
                      operand_list *operands)
{
    const uint8_t *at = code->bytes.data + offset;
    if (got_registers & (1U << (at[2] >> 4) | 1U << (at[1] & 15)) && long_displacement(at))
        vector_push(operands, (struct operand){offset + 2, code->got_address + long_displacement(at),
                                               0xffff0f, OPERAND_ADDRESS, .size = 3});
}

void s390_operands(const struct code *code, operand_list *operands)
{
    unsigned got_registers = 0;
    for (uint64_t offset = 0; offset < code->bytes.size; offset += s390_instruction_size(code, offset)) {
        const uint8_t *at = bytes_at(code->bytes, offset, s390_instruction_size(code, offset));
        if (!at)
            return;
        const uint64_t address = code->address + offset;
        const unsigned variant = at[1] & 15;
        const bool is_long_branch = at[0] == 0xc0 && (variant == 4 || variant == 5);
        if (at[0] == 0xa7 && variant >= 4 && variant <= 7) { /* brc, bras, brct and brctg */
            add_operand(operands, offset + 2, OPERAND_BRANCH, address + halfwords_at(at + 2, 2), UINT16_MAX);
        } else if (is_long_branch || is_larl(at) || at[0] == 0xc4 ||
                   at[0] == 0xc6) { /* the last two are all relative */
            const uint64_t target = address + halfwords_at(at + 2, 4);
            add_operand(operands, offset + 2, is_long_branch ? OPERAND_BRANCH : OPERAND_RELATIVE, target,
                        UINT32_MAX);
            if (is_larl(at))
                got_registers = (got_registers & ~(1U << (at[1] >> 4))) |
                                (unsigned)(target && target == code->got_address) << (at[1] >> 4);
        } else if (at[0] == 0xe3 && at[5] == 0x04) {
            read_slot(code, offset, got_registers & ~1U, operands);
            got_registers &= ~(1U << (at[1] >> 4));
        }
    }
}
