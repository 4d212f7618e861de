#include "core/target/xtensa.h"

#include "core/base/hash.h"
#include "core/target/operands/operands.h"

enum {
    RET = 0x80,
    JX = 0xa0,
    NARROW_RET = 0xf00d,
    WINDOWED = 0x10 /* makes either return a retw */
};

unsigned xtensa_instruction_size(const struct code *code, uint64_t offset)
{
    return xtensa_size(code_word(code, offset));
}

/* How far past its own offset a conditional branch leads, or 0 for another instruction. */
static uint64_t branch_distance(uint32_t instruction)
{
    if ((instruction & 0x8f) == 0x8c) /* beqz.n and bnez.n */
        return 4 + (bit_field(instruction, 5, 4) << 4 | bit_field(instruction, 15, 12));
    if ((instruction & 0x3f) == 0x16)
        return 4 + sign_extend(bit_field(instruction, 23, 12), 12);
    const bool is_entry = (instruction & 0xff) == 0x36;
    return (instruction & 14) == 6 && !is_entry ? 4 + sign_extend(bit_field(instruction, 23, 16), 8) : 0;
}

static bool ends_block(uint32_t instruction)
{
    const uint32_t plain = instruction & ~(uint32_t)WINDOWED;
    return xtensa_is_jump(instruction) || plain == RET || plain == NARROW_RET ||
           (instruction & ~UINT32_C(0xf00)) == JX;
}

/* Zeros after a jump are fill, up to the next place that is branched to. In an object, l32r has a relocation.
 */
void xtensa_operands(const struct code *code, operand_list *operands)
{
    struct number_table labels = {0};
    for (uint64_t offset = 0; offset < code->bytes.size;) {
        const uint32_t instruction = xtensa_instruction(code->bytes, offset);
        const uint64_t target = xtensa_target(instruction, code->address + offset);
        if (xtensa_is_call(instruction) || xtensa_is_jump(instruction))
            vector_push(operands, (struct operand){offset, target, 0xffffc0, OPERAND_BRANCH, .size = 3});
        else if (xtensa_is_l32r(instruction) && code->space)
            vector_push(operands, (struct operand){offset, space_word(code->space, target), 0xffff00,
                                                   OPERAND_ADDRESS, .size = 3});
        const uint64_t label =
            xtensa_is_jump(instruction) ? target - code->address : offset + branch_distance(instruction);
        if (label > offset && label < code->bytes.size)
            *number_table_slot(&labels, label) = 0;
        offset += xtensa_size(instruction);
        while (ends_block(instruction) && offset < code->bytes.size && !code->bytes.data[offset] &&
               number_table_find(&labels, offset) == NO_ROW)
            offset++;
    }
    number_table_free(&labels);
}
