/* LoongArch. As on RISC-V, relaxation deletes instructions, and the output shows which:
 *
 *     pcalau12i a0, 0 ; addi.d a0, a0, 0  ->  pcaddi a0, distance
 *     pcaddu18i ra, 0 ; jirl ra, ra, 0    ->  bl
 */
#include "core/target/loongarch.h"
#include "core/target/shrinking.h"

enum {
    FORM_BRANCH = FORM_OWN,
    FORM_CALL,
    FORM_UPPER, /* it may be deleted. The relocation of the lower half reads both. */
    FORM_LOWER,
    FORM_GOT_LOWER,
    FORM_TP_LOWER,
    FORM_TP_SLOT_LOWER,
    FORM_TP_ADD,
    FORM_PCADDI,
    FORM_DESCRIPTOR_ADD,
    FORM_DESCRIPTOR_LOAD,
    FORM_ALIGN,
    FORM_ULEB128
};

/* Older <elf.h> have only the relocations of the first ABI, which no compiler makes any more. */
enum {
    NONE,
    WORD_32,
    WORD_64,
    RELATIVE,
    COPY,
    JUMP_SLOT,
    TLS_DTPREL32 = 8,
    TLS_DTPREL64,
    IRELATIVE = 12,
    MARK_LA = 20,
    MARK_PCREL,
    ADD8 = 47,
    ADD16,
    ADD24,
    ADD32,
    ADD64,
    SUB8,
    SUB16,
    SUB24,
    SUB32,
    SUB64,
    B16 = 64,
    B21,
    B26,
    ABS_HI20,
    ABS_LO12,
    ABS64_LO20,
    ABS64_HI12,
    PCALA_HI20,
    PCALA_LO12,
    PCALA64_LO20,
    PCALA64_HI12,
    GOT_PC_HI20,
    GOT_PC_LO12,
    GOT64_PC_LO20,
    GOT64_PC_HI12,
    TLS_LE_HI20 = 83,
    TLS_LE_LO12,
    TLS_IE_PC_HI20 = 87,
    TLS_IE_PC_LO12,
    TLS_LD_PC_HI20 = 95,
    TLS_GD_PC_HI20 = 97,
    PCREL_32 = 99,
    RELAX,
    ALIGN = 102,
    PCREL20_S2,
    ADD6 = 105,
    SUB6,
    ADD_ULEB128,
    SUB_ULEB128,
    PCREL_64,
    CALL36,
    TLS_DESC_PC_HI20,
    TLS_DESC_PC_LO12,
    TLS_DESC_LD = 119,
    TLS_DESC_CALL,
    TLS_LE_HI20_R,
    TLS_LE_ADD_R,
    TLS_LE_LO12_R,
    CALL30 = 127
};

/* The others each fill one instruction of a sequence that is not read, as arch_field() presumes. */
static const struct relocation_rule rules[] = {
    [NONE] = {FORM_OPAQUE, 0, 0},
    [WORD_32] = {FORM_ABSOLUTE, 0, 4},
    [WORD_64] = {FORM_ABSOLUTE, 0, 8},
    [TLS_DTPREL32] = {FORM_OPAQUE, 0, 4},
    [TLS_DTPREL64] = {FORM_OPAQUE, 0, 8},
    [MARK_LA] = {FORM_OPAQUE, 0, 0},
    [MARK_PCREL] = {FORM_OPAQUE, 0, 0},
    [ADD6] = {FORM_OPAQUE, 0, 1},
    [ADD8] = {FORM_OPAQUE, 0, 1},
    [ADD16] = {FORM_OPAQUE, 0, 2},
    [ADD24] = {FORM_OPAQUE, 0, 3},
    [ADD32] = {FORM_OPAQUE, 0, 4},
    [ADD64] = {FORM_OPAQUE, 0, 8},
    [SUB6] = {FORM_OPAQUE, 0, 1},
    [SUB8] = {FORM_OPAQUE, 0, 1},
    [SUB16] = {FORM_OPAQUE, 0, 2},
    [SUB24] = {FORM_OPAQUE, 0, 3},
    [SUB32] = {FORM_OPAQUE, 0, 4},
    [SUB64] = {FORM_OPAQUE, 0, 8},
    [ADD_ULEB128] = {FORM_ULEB128, 0, 0},
    [SUB_ULEB128] = {FORM_ULEB128, 0, 0},
    [B16] = {FORM_BRANCH, 0, 4},
    [B21] = {FORM_BRANCH, 0, 4},
    [B26] = {FORM_BRANCH, 0, 4},
    [CALL30] = {FORM_CALL, 0, 8},
    [CALL36] = {FORM_CALL, 0, 8},
    [ABS_HI20] = {FORM_UPPER, 0, 4},
    [ABS_LO12] = {FORM_LOWER, 0, 4},
    [ABS64_LO20] = {FORM_OPAQUE, 0, 4},
    [ABS64_HI12] = {FORM_OPAQUE, 0, 4},
    [PCALA_HI20] = {FORM_UPPER, 0, 4},
    [PCALA_LO12] = {FORM_LOWER, 0, 4},
    [PCALA64_LO20] = {FORM_OPAQUE, 0, 4},
    [PCALA64_HI12] = {FORM_OPAQUE, 0, 4},
    [GOT_PC_HI20] = {FORM_UPPER, 0, 4},
    [GOT_PC_LO12] = {FORM_GOT_LOWER, 0, 4},
    [GOT64_PC_LO20] = {FORM_OPAQUE, 0, 4},
    [GOT64_PC_HI12] = {FORM_OPAQUE, 0, 4},
    [TLS_LE_HI20] = {FORM_UPPER, 0, 4},
    [TLS_LE_LO12] = {FORM_TP_LOWER, 0, 4},
    [TLS_LE_HI20_R] = {FORM_UPPER, 0, 4},
    [TLS_LE_ADD_R] = {FORM_TP_ADD, 0, 4},
    [TLS_LE_LO12_R] = {FORM_TP_LOWER, 0, 4},
    [TLS_IE_PC_HI20] = {FORM_UPPER, 0, 4},
    [TLS_IE_PC_LO12] = {FORM_TP_SLOT_LOWER, 0, 4},
    [TLS_LD_PC_HI20] = {FORM_UPPER, 0, 4},
    [TLS_GD_PC_HI20] = {FORM_UPPER, 0, 4},
    [TLS_DESC_PC_HI20] = {FORM_UPPER, 0, 4},
    [TLS_DESC_PC_LO12] = {FORM_DESCRIPTOR_ADD, 0, 4},
    [TLS_DESC_LD] = {FORM_DESCRIPTOR_LOAD, 0, 4},
    [TLS_DESC_CALL] = {FORM_OPAQUE, 0, 4},
    [PCREL_32] = {FORM_PC_RELATIVE, 0, 4},
    [PCREL_64] = {FORM_PC_RELATIVE, 0, 8},
    [PCREL20_S2] = {FORM_PCADDI, 0, 4},
    [RELAX] = {FORM_OPAQUE, 0, 0},
    [ALIGN] = {FORM_ALIGN, 0, 0},
};

static uint32_t instruction_in(struct bytes code, uint64_t offset)
{
    return (uint32_t)bytes_unsigned(code, offset, 4, false);
}

static uint32_t instruction_of(const struct relocated_section *section, const struct relocation *relocation)
{
    return instruction_in(section->output, relocated_offset(section, relocation->offset));
}

/* With a symbol, the addend holds the alignment's logarithm, and above it the most bytes to spend on it. */
static uint64_t padding_length(const struct relocation *relocation)
{
    return relocation->symbol == NO_ROW ? relocation->addend : (UINT64_C(1) << (relocation->addend & 63)) - 4;
}

static uint64_t field_length(const struct relocated_section *section, const struct relocation *relocation,
                             unsigned form)
{
    return form == FORM_ALIGN ? padding_length(relocation) : uleb128_length(section, relocation);
}

static uint64_t padding_kept(const struct relocation *relocation, uint64_t address)
{
    const uint64_t needed = -address & (padding_length(relocation) | 3);
    const uint64_t most = relocation->symbol == NO_ROW ? 0 : relocation->addend >> 8;
    return most && needed > most ? 0 : needed;
}

/* Whether what stands at the place of an instruction is something that it may have become. A TLS descriptor's
 * four become two or one, of which the first may be a pcalau12i too, though with a load after it. */
static bool is_kept(const struct relocation *relocation, uint32_t was, uint32_t now, uint32_t next)
{
    const uint32_t opcode = la_opcode(now);
    const bool same_result = la_result(was) == la_result(now);
    if (now == LA_NOP)
        return true;
    switch (rules[relocation->type].form) {
    case FORM_TP_ADD:
        return now == was;
    case FORM_DESCRIPTOR_ADD:
        return same_result && (opcode == la_opcode(was) || opcode == LA_PCADDI);
    case FORM_DESCRIPTOR_LOAD:
        return now == was || opcode == LA_LU12I || opcode == LA_PCALAU12I;
    default:
        if (relocation->type == TLS_DESC_PC_HI20)
            return same_result && opcode == LA_PCALAU12I && la_opcode(next) != LA_LD_D &&
                   la_opcode(next) != LA_LD_W;
        return same_result && (opcode == la_opcode(was) || opcode == LA_LU12I);
    }
}

/* More than the field has, if no linker would have put that there. */
static uint64_t bytes_kept(const struct relocated_section *section, const struct relocation *relocation,
                           uint64_t at)
{
    const uint32_t was = instruction_in(section->input, relocation->offset);
    const uint32_t now = instruction_in(section->output, at);
    if (relocation->type == ALIGN)
        return padding_kept(relocation, section->address + at);
    if (rules[relocation->type].form == FORM_CALL)
        return la_is_jump(now) ? 4 : la_opcode(now) == la_opcode(was) ? 8 : UINT64_MAX;
    return is_kept(relocation, was, now, instruction_in(section->output, at + 4)) ? 4 : 0;
}

static bool may_shrink(const struct relocation_list *list, const struct relocation *relocation)
{
    const unsigned form = arch_rule(&arch_loongarch, relocation->type).form;
    const bool is_marked = relocation + 1 < list->items + list->count && relocation[1].type == RELAX;
    return form == FORM_ALIGN ||
           (is_marked && (form == FORM_CALL || form == FORM_UPPER || form == FORM_TP_ADD ||
                          form == FORM_DESCRIPTOR_ADD || form == FORM_DESCRIPTOR_LOAD));
}

static bool find_deletions(const struct relocated_section *section, deletion_list *deletions)
{
    struct walk walk = {deletions, 0, 0};
    vector_each (relocation, section->relocations)
        if (may_shrink(section->relocations, relocation) &&
            !walk_shorten(&walk, section, relocation->offset,
                          relocation->type == ALIGN ? padding_length(relocation)
                                                    : rules[relocation->type].length,
                          bytes_kept(section, relocation, walk_output_offset(&walk, relocation->offset))))
            return false;
    return true;
}

static uint32_t upper_type_of(uint32_t lower)
{
    return lower == TLS_LE_LO12_R ? TLS_LE_HI20_R : lower - 1;
}

/* General-dynamic TLS has a GOT_PC_LO12 too, and no such partner. */
static struct target read_pair(const struct relocated_section *section, const struct relocation *relocation,
                               unsigned form)
{
    const struct relocation *partner = find_partner(section, relocation, upper_type_of(relocation->type));
    const uint32_t low = instruction_of(section, relocation);
    if (!partner)
        return NO_TARGET;
    if (la_opcode(low) == LA_PCADDI)
        return (struct target){TARGET_ADDRESS,
                               la_upper(low, field_address(section, relocation)) - relocation->addend};
    const bool is_tls = form == FORM_TP_LOWER || form == FORM_TP_SLOT_LOWER;
    const bool stands_alone =
        is_tls && (la_base(low) == LA_REGISTER_TP || (!la_base(low) && la_opcode(low) == LA_ORI));
    const uint32_t high = instruction_of(section, partner);
    if (!stands_alone && la_opcode(high) != LA_LU12I && la_opcode(high) != LA_PCALAU12I)
        return NO_TARGET;
    const uint64_t value =
        (stands_alone ? 0 : la_upper(high, field_address(section, partner))) + la_lower(low);
    const bool is_relaxed = la_opcode(low) != la_opcode(instruction_in(section->input, relocation->offset));
    if (!is_relaxed && (form == FORM_GOT_LOWER || form == FORM_TP_SLOT_LOWER))
        return relocation->addend ? NO_TARGET
                                  : (struct target){is_tls ? TARGET_TP_OFFSET_SLOT : TARGET_GOT_SLOT, value};
    return (struct target){is_tls ? TARGET_TP_OFFSET : TARGET_ADDRESS, value - relocation->addend};
}

static struct target read_target(const struct relocated_section *section, const struct relocation *relocation,
                                 unsigned form)
{
    const uint64_t offset = relocated_offset(section, relocation->offset);
    const uint32_t instruction = instruction_in(section->output, offset);
    const uint64_t address = section->address + offset;
    if (form == FORM_BRANCH || (form == FORM_CALL && la_is_jump(instruction)))
        return (struct target){TARGET_ADDRESS,
                               address + la_branch_distance(instruction) - relocation->addend};
    if (form == FORM_CALL || form == FORM_PCADDI)
        return (struct target){
            TARGET_ADDRESS,
            la_upper(instruction, address) - relocation->addend +
                (form == FORM_CALL ? la_lower(instruction_in(section->output, offset + 4)) : 0)};
    return form >= FORM_LOWER && form <= FORM_TP_SLOT_LOWER ? read_pair(section, relocation, form)
                                                            : NO_TARGET;
}

static uint64_t read_plt_slot(struct bytes code, uint64_t address)
{
    const uint32_t high = instruction_in(code, 0);
    const uint32_t load = instruction_in(code, 4);
    return high >> 28 == 1 && (la_opcode(load) == LA_LD_D || la_opcode(load) == LA_LD_W)
               ? la_upper(high, address) + la_lower(load)
               : 0;
}

static unsigned nop_size(struct bytes code)
{
    return instruction_in(code, 0) == LA_NOP ? 4 : 0;
}

/* Zeros, nop and break 0. */
static bool is_code_fill(struct bytes bytes)
{
    for (uint64_t at = 0; at < bytes.size; at += 4) {
        const uint32_t word = instruction_in(bytes, at);
        if (word && word != LA_NOP && word != 0x002a0000)
            return false;
    }
    return bytes.size % 4 == 0;
}

const struct arch arch_loongarch = {
    .machine = MACHINE_LOONGARCH,
    .rules = rules,
    .rule_count = COUNT_OF(rules),
    /* A GOT slot takes the plain word relocation. */
    .dynamic = {WORD_64, WORD_32, JUMP_SLOT, RELATIVE, IRELATIVE, COPY},
    .read_target = read_target,
    .field_length = field_length,
    .find_deletions = find_deletions,
    .nop_size = nop_size,
    .instruction_alignment = 4,
    .read_plt_slot = read_plt_slot,
    .is_code_fill = is_code_fill,
};
