/* Whether the addis of an address is left or becomes a nop depends on how far from r2 that lies. So each is
 * read as a nop, and the instructions that use it as if they counted from r2. */
#include "core/target/ppc64.h"

#include "core/target/operands/halves.h"

#define BASE_MASK UINT32_C(0x001f0000)
#define BLR UINT32_C(0x4e800020)

static uint32_t as_stored(const struct code *code, uint32_t mask)
{
    return code->big_endian ? __builtin_bswap32(mask) : mask;
}

static void add_field(const struct code *code, operand_list *operands, uint64_t offset,
                      enum operand_kind kind, uint64_t target, uint32_t mask)
{
    vector_push(operands, (struct operand){offset, target, as_stored(code, mask), kind, .size = 4});
}

static void rewrite(const struct code *code, uint64_t offset, uint32_t word)
{
    if (code->rewritable && code->space)
        store_unsigned(code->rewritable + offset, 4, code->big_endian, word);
}

static void read_branch(struct halves *halves, uint64_t offset, uint32_t word)
{
    const struct code *code = halves->code;
    const uint64_t target = ppc_branch_target(word, code->address + offset);
    if (target - code->address < code->bytes.size && !(word & 1)) {
        halves_add_branch(halves, offset, target, as_stored(code, ppc_branch_mask(word)));
        halves->operands->items[halves->operands->count - 1].size = 4;
    } else {
        const struct ppc_callee callee = code->space ? ppc_callee_at(code->space, target, code->got_address)
                                                     : (struct ppc_callee){TARGET_NONE, 0};
        add_field(code, halves->operands, offset, OPERAND_BRANCH,
                  callee.kind == TARGET_NONE ? target : callee.address, ppc_branch_mask(word));
    }
    halves->falls_through = ppc_opcode(word) != PPC_BRANCH || (word & 1);
}

static void read_offset(struct halves *halves, uint64_t offset, uint32_t word)
{
    const struct code *code = halves->code;
    const uint32_t setter = ppc_base(word) ? halves->now.setters[ppc_base(word)] : 0;
    const uint32_t mask = ppc_offset_mask(word);
    if (ppc_base(word) == PPC_REGISTER_TOC && code->got_address) {
        add_field(code, halves->operands, offset, OPERAND_ADDRESS, code->got_address + ppc_immediate(word),
                  mask | BASE_MASK);
    } else if (setter) {
        const bool is_from_toc = halves->operands->items[setter - 1].kind == OPERAND_ADDRESS;
        halves_add_lower(halves, offset, ppc_base(word), ppc_immediate(word),
                         as_stored(code, mask | (is_from_toc ? BASE_MASK : 0)));
        halves->operands->items[halves->operands->count - 1].size = 4;
    }
}

static void read_upper(struct halves *halves, uint64_t offset, uint32_t word)
{
    const struct code *code = halves->code;
    const bool is_from_toc = ppc_base(word) == PPC_REGISTER_TOC && code->got_address;
    halves->now.setters[ppc_result(word)] = 0;
    if (!is_from_toc && ppc_base(word))
        return;
    halves_add_upper(halves, offset, ppc_result(word), is_from_toc ? OPERAND_ADDRESS : OPERAND_NUMBER,
                     (is_from_toc ? code->got_address : 0) + ppc_immediate(word),
                     is_from_toc ? 0 : as_stored(code, 0xffff));
    halves->operands->items[halves->operands->count - 1].size = 4;
    if (is_from_toc)
        rewrite(code, offset, PPC_NOP);
}

/* Logic and shifts leave their result in the second register, and stores and floats in none that matters. */
static void forget_result(struct halves *halves, uint32_t word)
{
    const uint32_t opcode = ppc_opcode(word);
    const uint64_t extended = bit_field(word, 5, 1);
    if ((opcode >= 20 && opcode <= 30) || (opcode == 31 && extended >= 24 && extended <= 28))
        halves->now.setters[ppc_base(word)] = 0;
    else if (opcode == 31
                 ? extended && !((extended == 21 || extended == 23) && (word & 0x100))
                 : opcode == PPC_LD || (opcode >= 7 && opcode <= PPC_ADDI && opcode != 10 && opcode != 11) ||
                       (opcode >= PPC_FIRST_ACCESS && opcode <= 43 && (opcode & 4) == 0))
        halves->now.setters[ppc_result(word)] = 0;
}

/* Returns how many bytes it took. */
static unsigned read_instruction(struct halves *halves, uint64_t offset)
{
    const struct code *code = halves->code;
    const uint32_t word = ppc_word(code->bytes, offset, code->big_endian);
    const uint32_t next = ppc_word(code->bytes, offset + 4, code->big_endian);
    const uint32_t opcode = ppc_opcode(word);
    if (opcode == PPC_ADDIS && ppc_sets_toc(word, next)) {
        rewrite(code, offset, word & ~UINT32_C(0xffff));
        rewrite(code, offset + 4, next & ~UINT32_C(0xffff));
        return 8;
    }
    if (opcode == PPC_PREFIX && next) {
        const uint64_t target = code->address + offset + ppc_prefixed_immediate(word, next);
        if (ppc_is_pc_relative(word))
            vector_push(halves->operands,
                        (struct operand){offset, target,
                                         as_stored(code, 0x3ffff) | (uint64_t)as_stored(code, 0xffff) << 32,
                                         OPERAND_RELATIVE, .size = 8});
        return 8;
    }
    if (opcode == PPC_BRANCH || opcode == PPC_CONDITIONAL)
        read_branch(halves, offset, word);
    else if (opcode == PPC_ADDIS)
        read_upper(halves, offset, word);
    else if (opcode == PPC_ADDI || (opcode >= PPC_FIRST_ACCESS && opcode <= PPC_LAST_ACCESS &&
                                    opcode != PPC_FLOAT_SINGLE && opcode != PPC_VECTOR))
        read_offset(halves, offset, word);
    else
        halves->falls_through = word != BLR && word != PPC_BCTR;
    forget_result(halves, word);
    return 4;
}

void ppc64_operands(const struct code *code, operand_list *operands)
{
    struct halves halves = {.code = code, .operands = operands};
    for (uint64_t offset = 0; offset + 4 <= code->bytes.size; offset += read_instruction(&halves, offset))
        halves_reach(&halves, offset);
    halves_free(&halves);
    uint32_t kept = 0;
    vector_each (operand, operands)
        if (operand->mask)
            operands->items[kept++] = *operand;
    operands->count = kept;
}
