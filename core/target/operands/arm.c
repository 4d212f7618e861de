/* An address is built by movw and movt, or loaded from a literal among the code. Position-independent code
 * then adds the pc. */
#include "core/target/arm.h"
#include "core/base/hash.h"
#include "core/target/operands/operands.h"

enum {
    REGISTERS = 16
};

/* The operands that gave a register its value. */
struct loaded {
    uint32_t operands[2];
    unsigned count;
    bool has_lower_half;
};

struct decoding {
    const struct code *code;
    operand_list *operands;
    struct loaded registers[REGISTERS];
    uint64_t offset;
};

unsigned arm_instruction_size(const struct code *code, uint64_t offset)
{
    if (code->modes[offset] == MODE_THUMB)
        return (code_word(code, offset) & 0xf800) >= 0xe800 ? 4 : 2;
    return 4 - (unsigned)((code->address + offset) % 4);
}

static void add(struct decoding *at, enum operand_kind kind, uint64_t target, uint32_t mask)
{
    add_operand(at->operands, at->offset, kind, target, mask);
}

static void load_literal(struct decoding *at, uint64_t result, uint64_t address, uint32_t mask)
{
    const struct code *code = at->code;
    const uint64_t offset = address - code->address;
    add(at, OPERAND_RELATIVE, address, mask);
    at->registers[result] = (struct loaded){0};
    if (!bytes_at(code->bytes, offset, 4))
        return;
    memset(code->modes + offset, MODE_DATA, 4);
    at->registers[result] = (struct loaded){{at->operands->count}, 1, false};
    add_operand(at->operands, offset, OPERAND_NUMBER, code_word(code, offset), UINT32_MAX);
}

static void move_half(struct decoding *at, uint64_t result, bool is_upper, uint64_t half, uint32_t mask)
{
    struct loaded *loaded = &at->registers[result];
    if (!is_upper) {
        *loaded = (struct loaded){{at->operands->count}, 1, true};
        add(at, OPERAND_NUMBER, half, mask);
    } else if (loaded->has_lower_half) {
        const uint64_t whole = at->operands->items[loaded->operands[0]].target |= half << 16;
        *loaded = (struct loaded){{loaded->operands[0], at->operands->count}, 2, false};
        add(at, OPERAND_NUMBER, whole, mask);
    }
}

static void add_pc(struct decoding *at, uint64_t source, uint64_t pc)
{
    struct loaded *loaded = &at->registers[source];
    for (unsigned i = 0; i < loaded->count; i++) {
        struct operand *operand = &at->operands->items[loaded->operands[i]];
        operand->target += pc;
        operand->kind = OPERAND_ADDRESS;
    }
    *loaded = (struct loaded){0};
}

static uint64_t offset_by(uint64_t base, uint32_t instruction)
{
    return bit_field(instruction, 23, 23) ? base + (instruction & 0xfff) : base - (instruction & 0xfff);
}

static void read_arm(struct decoding *at, uint32_t word)
{
    const uint64_t pc = at->code->address + at->offset + 8;
    if ((word & 0x0e000000) == 0x0a000000)
        add(at, OPERAND_BRANCH, pc + arm_branch_distance(word),
            word >> 28 == 15 ? 0x1ffffff : ARM_BRANCH_MASK);
    else if ((word & 0x0fb00000) == 0x03000000)
        move_half(at, bit_field(word, 15, 12), word & 0x400000, arm_move_immediate(word) & UINT16_MAX,
                  ARM_MOVE_MASK);
    else if ((word & 0x0f7f0000) == 0x051f0000)
        load_literal(at, bit_field(word, 15, 12), offset_by(pc, word), 0x800fff);
    else if ((word & 0x0fff0ff0) == 0x008f0000 ||
             (word & 0x0fff0ff0) == 0x079f0000) /* add or ldr, from pc and a register */
        add_pc(at, word & 15, pc);
}

static void read_short_thumb(struct decoding *at, uint32_t half)
{
    const uint64_t pc = at->code->address + at->offset + 4;
    if ((half & 0xf800) == 0xe000)
        add(at, OPERAND_BRANCH, pc + sign_extend((uint64_t)half << 1, 12), 0x7ff);
    else if ((half & 0xf000) == 0xd000 && (half & 0x0e00) != 0x0e00)
        add(at, OPERAND_BRANCH, pc + sign_extend((uint64_t)half << 1, 9), 0xff);
    else if ((half & 0xf500) == 0xb100) /* cbz */
        add(at, OPERAND_BRANCH, pc + (bit_field(half, 9, 9) << 6 | bit_field(half, 7, 3) << 1), 0x2f8);
    else if ((half & 0xf800) == 0x4800)
        load_literal(at, bit_field(half, 10, 8), (pc & ~UINT64_C(3)) + 4 * bit_field(half, 7, 0), 0xff);
    else if ((half & 0xff78) == 0x4478)
        add_pc(at, bit_field(half, 7, 7) << 3 | (half & 7), pc);
}

/* `word` has its first half above its second. */
static void read_long_thumb(struct decoding *at, uint32_t word)
{
    const uint64_t pc = at->code->address + at->offset + 4;
    const bool is_branch = (word & 0xf8008000) == 0xf0008000;
    if (is_branch && (word & 0x5000))
        add(at, OPERAND_BRANCH, (word & 0x1000 ? pc : pc & ~UINT64_C(3)) + thumb_branch_distance(word),
            THUMB_BRANCH_MASK);
    else if (is_branch && (word & 0x03800000) != 0x03800000)
        add(at, OPERAND_BRANCH, pc + thumb_conditional_distance(word), THUMB_CONDITIONAL_MASK);
    else if ((word & 0xfb708000) == 0xf2400000)
        move_half(at, bit_field(word, 11, 8), word & 0x800000, thumb_move_immediate(word) & UINT16_MAX,
                  THUMB_MOVE_MASK);
    else if ((word & 0xff7f0000) == 0xf85f0000)
        load_literal(at, bit_field(word, 15, 12), offset_by(pc & ~UINT64_C(3), word), 0x0fff0080);
}

/* A literal that two instructions load, or that none does, is told of once. */
static void settle_literals(const struct code *code, operand_list *operands)
{
    struct number_table seen = {0};
    uint32_t kept = 0;
    vector_each (operand, operands) {
        uint32_t *first = number_table_slot(&seen, operand->offset);
        if (*first == NO_ROW)
            operands->items[ *first = kept++] = *operand;
    }
    operands->count = kept;
    for (uint64_t offset = -code->address % 4; offset + 4 <= code->bytes.size; offset += 4)
        if (code->modes[offset] == MODE_DATA && number_table_find(&seen, offset) == NO_ROW)
            add_operand(operands, offset, OPERAND_NUMBER, code_word(code, offset), UINT32_MAX);
    number_table_free(&seen);
}

void arm_operands(const struct code *code, operand_list *operands)
{
    struct decoding at = {.code = code, .operands = operands};
    for (unsigned size; at.offset < code->bytes.size; at.offset += size) {
        const uint32_t word = code_word(code, at.offset);
        size = arm_instruction_size(code, at.offset);
        if (code->modes[at.offset] == MODE_ARM)
            read_arm(&at, word);
        else if (code->modes[at.offset] == MODE_THUMB && size == 2)
            read_short_thumb(&at, word & UINT16_MAX);
        else if (code->modes[at.offset] == MODE_THUMB)
            read_long_thumb(&at, word << 16 | word >> 16);
    }
    settle_literals(code, operands);
}
