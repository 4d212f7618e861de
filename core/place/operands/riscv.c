#include "core/place/arch/riscv.h"
#include "core/place/operands/operands.h"

enum {
    REGISTERS = 32
};

#define UPPER_MASK UINT32_C(0xfffff000)
#define I_TYPE_MASK UINT32_C(0xfff00000)
#define S_TYPE_MASK UINT32_C(0xfe000f80)

unsigned riscv_instruction_size(const struct code *code, uint64_t offset)
{
    return (code_word(code, offset) & 3) == 3 ? 4 : 2;
}

static void read_compressed(const struct code *code, uint64_t offset, struct upper_half *uppers,
                            operand_list *operands)
{
    const uint32_t half = code_word(code, offset) & UINT16_MAX;
    const uint32_t form = half & 0xe003;
    const uint64_t address = code->address + offset;
    struct upper_half *result = &uppers[bit_field(half, 11, 7)];
    if (form == 0xa001 || (form == 0x2001 && !code->is_64)) { /* c.j, c.jal */
        add_operand(operands, offset, OPERAND_BRANCH, address + jump_distance(half), 0x1ffc);
    } else if (form == 0xc001 || form == 0xe001) { /* c.beqz, c.bnez */
        const uint64_t distance = bit_field(half, 12, 12) << 8 | bit_field(half, 6, 5) << 6 |
                                  bit_field(half, 2, 2) << 5 | bit_field(half, 11, 10) << 3 |
                                  bit_field(half, 4, 3) << 1;
        add_operand(operands, offset, OPERAND_BRANCH, address + sign_extend(distance, 9), 0x1c7c);
    } else if (form == 0x6001 && bit_field(half, 11, 7) != 2) { /* c.lui */
        *result = (struct upper_half){upper_immediate(half), operands->count, true, false};
        add_operand(operands, offset, OPERAND_NUMBER, result->value, 0x107c);
    } else if ((half & 3) == 0 && !(half & 0x8000)) { /* a load, to one of the eight common registers */
        uppers[8 + bit_field(half, 4, 2)].is_held = false;
    } else if (!(half & 0x8000) || form == 0x8002) {
        result->is_held = false;
    }
}

static void read_lower_half(const struct code *code, uint64_t offset, struct upper_half *uppers,
                            operand_list *operands)
{
    const uint32_t word = code_word(code, offset);
    const bool is_store = opcode(word) == OP_STORE || opcode(word) == OP_STORE_FLOAT;
    const uint64_t base = bit_field(word, 19, 15);
    const uint32_t mask = is_store ? S_TYPE_MASK : I_TYPE_MASK;
    if (!is_store && opcode(word) != OP_LOAD && opcode(word) != OP_LOAD_FLOAT && opcode(word) != OP_JALR &&
        (opcode(word) != OP_ADDI || bit_field(word, 14, 12)))
        return;
    if (uppers[base].is_held)
        add_lower_half(operands, &uppers[base], offset, low_immediate(word), mask);
    else if (base == REGISTER_GP && code->global_pointer)
        add_operand(operands, offset, OPERAND_ADDRESS, code->global_pointer + low_immediate(word), mask);
}

void riscv_operands(const struct code *code, operand_list *operands)
{
    struct upper_half uppers[REGISTERS] = {0};
    for (uint64_t offset = 0; offset < code->bytes.size; offset += riscv_instruction_size(code, offset)) {
        const uint32_t word = code_word(code, offset);
        const uint64_t address = code->address + offset;
        struct upper_half *result = &uppers[bit_field(word, 11, 7)];
        if ((word & 3) != 3) {
            read_compressed(code, offset, uppers, operands);
        } else if (opcode(word) == OP_AUIPC || opcode(word) == OP_LUI) {
            *result = (struct upper_half){upper_immediate(word) + (opcode(word) == OP_AUIPC ? address : 0),
                                          operands->count, true, false};
            add_operand(operands, offset, opcode(word) == OP_AUIPC ? OPERAND_ADDRESS : OPERAND_NUMBER,
                        result->value, UPPER_MASK);
        } else if (opcode(word) == OP_JAL) {
            add_operand(operands, offset, OPERAND_BRANCH, address + jump_distance(word), UPPER_MASK);
        } else if (opcode(word) == OP_BRANCH) {
            add_operand(operands, offset, OPERAND_BRANCH, address + branch_distance(word), S_TYPE_MASK);
        } else {
            read_lower_half(code, offset, uppers, operands);
            result->is_held &=
                opcode(word) == OP_STORE || opcode(word) == OP_STORE_FLOAT || opcode(word) == OP_LOAD_FLOAT;
        }
    }
}
