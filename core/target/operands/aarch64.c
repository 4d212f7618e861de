#include "core/target/operands/halves.h"

#define NOP UINT32_C(0xd503201f)

enum {
    FIRST_SAVED_REGISTER = 19,
    PAGE_MASK = 0xfff,
    ADR_MASK = 0x60ffffe0,
    LOW_BITS_MASK = 0x3ffc00,
    LITERAL_MASK = 0xffffe0
};

static void read_relative(struct halves *halves, uint32_t word, uint64_t offset)
{
    const uint64_t address = halves->code->address + offset;
    const uint64_t near = address + sign_extend(bit_field(word, 23, 5) << 2, 21);
    if ((word & 0xfc000000) == 0x94000000) /* bl */
        add_operand(halves->operands, offset, OPERAND_BRANCH, address + sign_extend((uint64_t)word << 2, 28),
                    0x3ffffff);
    else if ((word & 0xfc000000) == 0x14000000) /* b */
        halves_add_branch(halves, offset, address + sign_extend((uint64_t)word << 2, 28), 0x3ffffff);
    else if ((word & 0xff000000) == 0x54000000 || (word & 0x7e000000) == 0x34000000) /* b.cond, cbz */
        halves_add_branch(halves, offset, near, LITERAL_MASK);
    else if ((word & 0x7e000000) == 0x36000000) /* tbz */
        halves_add_branch(halves, offset, address + sign_extend(bit_field(word, 18, 5) << 2, 16), 0x7ffe0);
    else if ((word & 0x3b000000) == 0x18000000) /* a literal's load */
        add_operand(halves->operands, offset, OPERAND_RELATIVE, near, LITERAL_MASK);
}

/* lld makes `nop; adr` of `adrp; add`, where it can. */
static void read_adr(const struct code *code, uint64_t offset, uint64_t target, operand_list *operands)
{
    if (!code->rewritable || !offset || code_word(code, offset - 4) != NOP) {
        add_operand(operands, offset, OPERAND_RELATIVE, target, ADR_MASK);
        return;
    }
    const uint64_t result = bit_field(code_word(code, offset), 4, 0);
    store_unsigned(code->rewritable + offset - 4, 4, false, 0x90000000 | result);
    store_unsigned(code->rewritable + offset, 4, false, 0x91000000 | result << 5 | result);
    add_operand(operands, offset - 4, OPERAND_ADDRESS, target, ADR_MASK);
    add_operand(operands, offset, OPERAND_ADDRESS, target, LOW_BITS_MASK);
}

/* Whether the register in the lowest five bits is written: by no branch, store or vector instruction. */
static bool writes_register(uint32_t word)
{
    const bool is_load_or_store = (word & 0x0a000000) == 0x08000000;
    if (is_load_or_store)
        return !(word & 0x04000000) && (word & ((word & 0x30000000) == 0x30000000 ? 0xc00000 : 0x400000));
    return (word & 0x1c000000) == 0x10000000 || (word & 0x0e000000) == 0x0a000000;
}

static void follow_registers(struct halves *halves, uint32_t word)
{
    uint32_t *setters = halves->now.setters;
    if ((word & 0xffe0ffe0) == 0xaa0003e0) /* mov */
        setters[bit_field(word, 4, 0)] = setters[bit_field(word, 20, 16)];
    else if (writes_register(word))
        setters[bit_field(word, 4, 0)] = 0;
    if ((word & 0x3c400000) == 0x28400000) /* ldp */
        setters[bit_field(word, 14, 10)] = 0;
    if ((word & 0xfc000000) == 0x94000000 || (word & 0xfffffc1f) == 0xd63f0000) /* bl, blr */
        memset(setters, 0, FIRST_SAVED_REGISTER * sizeof *setters);
    halves->falls_through =
        (word & 0xfc000000) != 0x14000000 && (word & 0xffbffc1f) != 0xd61f0000; /* b, br, ret */
}

void aarch64_operands(const struct code *code, operand_list *operands)
{
    struct halves halves = {.code = code, .operands = operands};
    for (uint64_t offset = 0; offset + 4 <= code->bytes.size; offset += 4) {
        const uint32_t word = code_word(code, offset);
        const uint64_t address = code->address + offset;
        const uint64_t distance = sign_extend(bit_field(word, 23, 5) << 2 | bit_field(word, 30, 29), 21);
        const uint64_t scale = (word & 0x04800000) == 0x04800000 ? 4 : bit_field(word, 31, 30);
        halves_reach(&halves, offset);
        if ((word & 0x9f000000) == 0x90000000) { /* adrp */
            halves_add_upper(&halves, offset, bit_field(word, 4, 0), OPERAND_ADDRESS,
                             (address & ~(uint64_t)PAGE_MASK) + (distance << 12), ADR_MASK);
            continue;
        }
        if ((word & 0x9f000000) == 0x10000000)
            read_adr(code, offset, address + distance, operands);
        else if ((word & 0xffc00000) == 0x91000000) /* add */
            halves_add_lower(&halves, offset, bit_field(word, 9, 5), bit_field(word, 21, 10), LOW_BITS_MASK);
        else if ((word & 0x3b000000) == 0x39000000) /* a load or a store */
            halves_add_lower(&halves, offset, bit_field(word, 9, 5), bit_field(word, 21, 10) << scale,
                             LOW_BITS_MASK);
        else
            read_relative(&halves, word, offset);
        follow_registers(&halves, word);
    }
    halves_free(&halves);
}
