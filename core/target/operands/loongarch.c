#include "core/target/loongarch.h"

#include "core/target/operands/halves.h"

#define UPPER_MASK UINT32_C(0x01ffffe0)
#define LOWER_MASK UINT32_C(0x003ffc00)
#define DISTANCE_MASK UINT32_C(0x03fffc00)

static void read_branch(struct halves *halves, uint64_t offset, uint32_t word)
{
    const uint64_t target = halves->code->address + offset + la_branch_distance(word);
    const uint32_t mask = DISTANCE_MASK | ((1U << la_further_bits(word)) - 1);
    if (la_opcode(word) == LA_JIRL) {
        halves_add_lower(halves, offset, la_base(word), la_lower(word), DISTANCE_MASK);
        halves->falls_through = la_result(word);
        halves->now.setters[la_result(word)] = 0;
    } else if (la_opcode(word) == LA_BL) {
        add_operand(halves->operands, offset, OPERAND_BRANCH, target, mask);
    } else {
        halves_add_branch(halves, offset, target, mask);
        halves->falls_through = la_opcode(word) != LA_B;
    }
}

/* Stores, and the loads of floats, leave the register of that number as it is. */
static void read_other(struct halves *halves, uint64_t offset, uint32_t word)
{
    const uint32_t opcode = la_opcode(word);
    const bool is_access = opcode >> 26 == LA_LD_B >> 26 || opcode >> 24 == 0x2c;
    const bool keeps_result = opcode >> 24 == 0x29 || opcode >> 24 == 0x2b || opcode >> 24 == 0x2c;
    if (is_access || opcode == LA_ADDI_D || opcode == LA_ADDI_W || opcode == LA_ORI)
        halves_add_lower(halves, offset, la_base(word), la_lower(word), LOWER_MASK);
    if (!keeps_result)
        halves->now.setters[la_result(word)] = 0;
}

void loongarch_operands(const struct code *code, operand_list *operands)
{
    struct halves halves = {.code = code, .operands = operands};
    for (uint64_t offset = 0; offset + 4 <= code->bytes.size; offset += 4) {
        const uint32_t word = code_word(code, offset);
        const uint32_t opcode = la_opcode(word);
        const uint64_t upper = la_upper(word, code->address + offset);
        halves_reach(&halves, offset);
        if (opcode == LA_PCADDI) {
            add_operand(operands, offset, OPERAND_RELATIVE, upper, UPPER_MASK);
            halves.now.setters[la_result(word)] = 0;
        } else if (opcode == LA_LU12I || (opcode >= LA_PCALAU12I && opcode <= LA_PCADDU18I)) {
            halves_add_upper(&halves, offset, la_result(word),
                             opcode == LA_LU12I ? OPERAND_NUMBER : OPERAND_ADDRESS, upper, UPPER_MASK);
        } else if (opcode >= LA_BEQZ && opcode <= LA_BGEU) {
            read_branch(&halves, offset, word);
        } else {
            read_other(&halves, offset, word);
        }
    }
    halves_free(&halves);
}
