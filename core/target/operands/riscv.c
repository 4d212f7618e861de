#include "core/target/riscv.h"

#include "core/target/operands/halves.h"

#define UPPER_MASK UINT32_C(0xfffff000)
#define I_TYPE_MASK UINT32_C(0xfff00000)
#define S_TYPE_MASK UINT32_C(0xfe000f80)

unsigned riscv_instruction_size(const struct code *code, uint64_t offset)
{
    return (code_word(code, offset) & 3) == 3 ? 4 : 2;
}

static void read_compressed(struct halves *halves, uint64_t offset, uint32_t half)
{
    const uint32_t form = half & 0xe003;
    const uint64_t address = halves->code->address + offset;
    const uint64_t result = bit_field(half, 11, 7);
    if (form == 0xa001 || (form == 0x2001 && !halves->code->is_64)) { /* c.j, c.jal */
        halves_add_branch(halves, offset, address + jump_distance(half), 0x1ffc);
        halves->falls_through = form != 0xa001;
    } else if (form == 0xc001 || form == 0xe001) { /* c.beqz, c.bnez */
        const uint64_t distance = bit_field(half, 12, 12) << 8 | bit_field(half, 6, 5) << 6 |
                                  bit_field(half, 2, 2) << 5 | bit_field(half, 11, 10) << 3 |
                                  bit_field(half, 4, 3) << 1;
        halves_add_branch(halves, offset, address + sign_extend(distance, 9), 0x1c7c);
    } else if (form == 0x6001 && result != 2) { /* c.lui */
        halves_add_upper(halves, offset, result, OPERAND_NUMBER, upper_immediate(half), 0x107c);
    } else if ((half & 0xf07f) == 0x8002) { /* c.jr */
        halves->falls_through = false;
    } else if ((half & 3) == 0 && !(half & 0x8000)) { /* a load, to one of the eight common registers */
        halves->now.setters[8 + bit_field(half, 4, 2)] = 0;
    } else if (!(half & 0x8000) || form == 0x8002) {
        halves->now.setters[result] = 0;
    }
}

static void read_other(struct halves *halves, uint64_t offset, uint32_t word)
{
    const bool is_store = opcode(word) == OP_STORE || opcode(word) == OP_STORE_FLOAT;
    const bool adds_offset = is_store || opcode(word) == OP_LOAD || opcode(word) == OP_LOAD_FLOAT ||
                             opcode(word) == OP_JALR || (opcode(word) == OP_ADDI && !bit_field(word, 14, 12));
    const uint64_t base = bit_field(word, 19, 15);
    const uint64_t global_pointer = halves->code->global_pointer;
    const uint32_t mask = is_store ? S_TYPE_MASK : I_TYPE_MASK;
    if (adds_offset && !halves_add_lower(halves, offset, base, low_immediate(word), mask) &&
        base == REGISTER_GP && global_pointer)
        add_operand(halves->operands, offset, OPERAND_ADDRESS, global_pointer + low_immediate(word), mask);
    if (!is_store && opcode(word) != OP_LOAD_FLOAT)
        halves->now.setters[bit_field(word, 11, 7)] = 0;
}

void riscv_operands(const struct code *code, operand_list *operands)
{
    struct halves halves = {.code = code, .operands = operands};
    for (uint64_t offset = 0; offset < code->bytes.size; offset += riscv_instruction_size(code, offset)) {
        const uint32_t word = code_word(code, offset);
        const uint64_t address = code->address + offset;
        const uint64_t result = bit_field(word, 11, 7);
        halves_reach(&halves, offset);
        if ((word & 3) != 3) {
            read_compressed(&halves, offset, word & UINT16_MAX);
        } else if (opcode(word) == OP_AUIPC) {
            halves_add_upper(&halves, offset, result, OPERAND_ADDRESS, address + upper_immediate(word),
                             UPPER_MASK);
        } else if (opcode(word) == OP_LUI) {
            halves_add_upper(&halves, offset, result, OPERAND_NUMBER, upper_immediate(word), UPPER_MASK);
        } else if (opcode(word) == OP_JAL && result != REGISTER_ZERO) {
            add_operand(operands, offset, OPERAND_BRANCH, address + jump_distance(word), UPPER_MASK);
        } else if (opcode(word) == OP_JAL) {
            halves_add_branch(&halves, offset, address + jump_distance(word), UPPER_MASK);
            halves.falls_through = false;
        } else if (opcode(word) == OP_BRANCH) {
            halves_add_branch(&halves, offset, address + branch_distance(word), S_TYPE_MASK);
        } else {
            read_other(&halves, offset, word);
        }
    }
    halves_free(&halves);
}
