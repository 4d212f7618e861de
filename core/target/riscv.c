/* RISC-V. Relaxation deletes instructions, so a section is shorter in the output than in its object:
 *
 *     auipc ra, 0 ; jalr ra        ->  jal ra, or c.j
 *     lui a0, 0 ; addi a0, a0, 0   ->  addi a0, gp, offset
 *
 * Which of them a linker deleted is read from the output, one relocation after another. */
#include <elf.h>

#include "core/target/riscv.h"
#include "core/target/shrinking.h"

enum {
    FORM_BRANCH = FORM_OWN,
    FORM_JAL,
    FORM_CALL,
    FORM_UPPER, /* lui or auipc, which may be deleted */
    FORM_LOW,
    FORM_PC_RELATIVE_LOW,
    FORM_TP_LOW,
    FORM_TP_ADD,
    FORM_DESCRIPTOR, /* a TLS descriptor's auipc, and the three that follow it */
    FORM_DESCRIPTOR_LOAD,
    FORM_DESCRIPTOR_ADD,
    FORM_DESCRIPTOR_CALL,
    FORM_ALIGN,
    FORM_ULEB128
};

/* Types that older <elf.h> lack. */
enum {
    GOT32_PCREL = 41,
    PLT32 = 59,
    SET_ULEB128,
    SUB_ULEB128,
    TLSDESC_HI20,
    TLSDESC_LOAD_LO12,
    TLSDESC_ADD_LO12,
    TLSDESC_CALL
};

static const struct relocation_rule rules[] = {
    [R_RISCV_NONE] = {FORM_OPAQUE, 0, 0},
    [R_RISCV_32] = {FORM_ABSOLUTE, 0, 4},
    [R_RISCV_64] = {FORM_ABSOLUTE, 0, 8},
    [R_RISCV_TLS_DTPREL32] = {FORM_OPAQUE, 0, 4},
    [R_RISCV_TLS_DTPREL64] = {FORM_OPAQUE, 0, 8},
    [R_RISCV_BRANCH] = {FORM_BRANCH, 0, 4},
    [R_RISCV_JAL] = {FORM_JAL, 0, 4},
    [R_RISCV_CALL] = {FORM_CALL, 0, 8},
    [R_RISCV_CALL_PLT] = {FORM_CALL, 0, 8},
    [R_RISCV_GOT_HI20] = {FORM_UPPER, 0, 4},
    [R_RISCV_TLS_GOT_HI20] = {FORM_UPPER, 0, 4},
    [R_RISCV_TLS_GD_HI20] = {FORM_OPAQUE, 0, 4},
    [R_RISCV_PCREL_HI20] = {FORM_UPPER, 0, 4},
    [R_RISCV_PCREL_LO12_I] = {FORM_PC_RELATIVE_LOW, 0, 4},
    [R_RISCV_PCREL_LO12_S] = {FORM_PC_RELATIVE_LOW, 0, 4},
    [R_RISCV_HI20] = {FORM_UPPER, 0, 4},
    [R_RISCV_LO12_I] = {FORM_LOW, 0, 4},
    [R_RISCV_LO12_S] = {FORM_LOW, 0, 4},
    [R_RISCV_TPREL_HI20] = {FORM_UPPER, 0, 4},
    [R_RISCV_TPREL_LO12_I] = {FORM_TP_LOW, 0, 4},
    [R_RISCV_TPREL_LO12_S] = {FORM_TP_LOW, 0, 4},
    [R_RISCV_TPREL_ADD] = {FORM_TP_ADD, 0, 4},
    [R_RISCV_ADD8] = {FORM_OPAQUE, 0, 1},
    [R_RISCV_ADD16] = {FORM_OPAQUE, 0, 2},
    [R_RISCV_ADD32] = {FORM_OPAQUE, 0, 4},
    [R_RISCV_ADD64] = {FORM_OPAQUE, 0, 8},
    [R_RISCV_SUB8] = {FORM_OPAQUE, 0, 1},
    [R_RISCV_SUB16] = {FORM_OPAQUE, 0, 2},
    [R_RISCV_SUB32] = {FORM_OPAQUE, 0, 4},
    [R_RISCV_SUB64] = {FORM_OPAQUE, 0, 8},
    [GOT32_PCREL] = {FORM_OPAQUE, 0, 4},
    [R_RISCV_ALIGN] = {FORM_ALIGN, 0, 0},
    [R_RISCV_RVC_BRANCH] = {FORM_OPAQUE, 0, 2},
    [R_RISCV_RVC_JUMP] = {FORM_OPAQUE, 0, 2},
    [R_RISCV_RVC_LUI] = {FORM_OPAQUE, 0, 2},
    [R_RISCV_RELAX] = {FORM_OPAQUE, 0, 0},
    [R_RISCV_SUB6] = {FORM_OPAQUE, 0, 1},
    [R_RISCV_SET6] = {FORM_OPAQUE, 0, 1},
    [R_RISCV_SET8] = {FORM_OPAQUE, 0, 1},
    [R_RISCV_SET16] = {FORM_OPAQUE, 0, 2},
    [R_RISCV_SET32] = {FORM_OPAQUE, 0, 4},
    [R_RISCV_32_PCREL] = {FORM_PC_RELATIVE, 0, 4},
    [PLT32] = {FORM_PC_RELATIVE, 0, 4},
    [SET_ULEB128] = {FORM_ULEB128, 0, 0},
    [SUB_ULEB128] = {FORM_ULEB128, 0, 0},
    [TLSDESC_HI20] = {FORM_DESCRIPTOR, 0, 4},
    [TLSDESC_LOAD_LO12] = {FORM_DESCRIPTOR_LOAD, 0, 4},
    [TLSDESC_ADD_LO12] = {FORM_DESCRIPTOR_ADD, 0, 4},
    [TLSDESC_CALL] = {FORM_DESCRIPTOR_CALL, 0, 4},
};

/* A compressed instruction at the very end reads with zeros above it. */
static uint32_t instruction_in(struct bytes code, uint64_t offset)
{
    const unsigned size = bytes_at(code, offset, 4) ? 4 : 2;
    const uint8_t *at = bytes_at(code, offset, size);
    return at ? (uint32_t)load_unsigned(at, size, false) : 0;
}

static uint32_t instruction_of(const struct relocated_section *section, const struct relocation *relocation)
{
    return instruction_in(section->output, relocated_offset(section, relocation->offset));
}

static bool is_compressed_jump(uint32_t instruction)
{
    return (instruction & 0x6003) == 0x2001;
}

static bool is_compressed_li(uint32_t instruction)
{
    return (instruction & 0xe003) == 0x4001;
}

static unsigned nop_size(struct bytes code)
{
    const uint32_t instruction = instruction_in(code, 0);
    return instruction == NOP ? 4 : (instruction & 0xffff) == COMPRESSED_NOP ? 2 : 0;
}

static uint64_t field_length(const struct relocated_section *section, const struct relocation *relocation,
                             unsigned form)
{
    if (form == FORM_ALIGN)
        return relocation->addend;
    return form == FORM_ULEB128 ? uleb128_length(section, relocation) : 0;
}

/* How many of a relaxable field's bytes remain, given what stands at its place. More than it has, if no
 * linker would have put that there. */
static uint64_t bytes_kept(unsigned form, uint32_t was, uint32_t now)
{
    const bool same_register = bit_field(was, 11, 7) == bit_field(now, 11, 7);
    switch (form) {
    case FORM_CALL:
        if (opcode(now) == OP_AUIPC)
            return 8;
        if (is_compressed_jump(now))
            return 2;
        return opcode(now) == OP_JAL || opcode(now) == OP_JALR ? 4 : UINT64_MAX;
    case FORM_TP_ADD:
        return now == was ? 4 : 0;
    case FORM_PC_RELATIVE_LOW: /* mold loads a small constant in place of its GOT slot */
        return same_register && opcode(was) == OP_LOAD && is_compressed_li(now) ? 2 : 4;
    case FORM_DESCRIPTOR:
        return 0;
    case FORM_DESCRIPTOR_LOAD:
        return now == NOP ? 4 : 0;
    case FORM_DESCRIPTOR_ADD:
        return now == NOP || opcode(now) == OP_LUI || opcode(now) == OP_AUIPC ? 4 : 0;
    default: /* GNU ld turns an auipc of a low address into a lui */
        if (same_register && (opcode(now) == opcode(was) || opcode(now) == OP_LUI))
            return 4;
        return same_register && opcode(was) == OP_LUI && is_compressed_lui(now) ? 2 : 0;
    }
}

static unsigned count_nops(const struct relocated_section *section, uint64_t at)
{
    unsigned count = 0;
    while (count < 3 && instruction_in(section->output, at + 4 * count) == NOP)
        count++;
    return count;
}

/* The last instruction of a descriptor sequence, where it is the only one that does anything. */
static bool is_short_offset(const struct relocated_section *section, uint64_t at)
{
    const uint32_t instruction = instruction_in(section->output, at);
    return opcode(instruction) == OP_ADDI && bit_field(instruction, 19, 15) == REGISTER_ZERO;
}

/* A relaxed descriptor sequence may leave an auipc of the same register, so the next instruction counts too.
 */
static bool descriptor_is_deleted(const struct relocated_section *section, uint64_t offset, uint64_t at)
{
    for (unsigned next = 0; next <= 4; next += 4)
        if (bit_field(instruction_in(section->input, offset + next) ^
                          instruction_in(section->output, at + next),
                      11, 0))
            return count_nops(section, at) < 2 ||
                   (count_nops(section, at) == 2 && is_short_offset(section, at + 8));
    return false;
}

/* The assembler left the most nops that the next power of two could need. mold may drop a pad of two bytes
 * that is needed. */
static uint64_t padding_kept(const struct relocated_section *section, uint64_t length, uint64_t at)
{
    uint64_t alignment = 2;
    while (alignment <= length)
        alignment *= 2;
    if (!nop_size(bytes_slice(section->output, at, section->output.size - at)))
        return 0;
    return -(section->address + at) & (alignment - 1);
}

/* Only the auipc of a descriptor sequence is marked as relaxable, and the load and the add may go with it. */
static bool may_shrink(unsigned form, bool is_marked, bool descriptor_deleted)
{
    if (form == FORM_DESCRIPTOR || form == FORM_DESCRIPTOR_LOAD || form == FORM_DESCRIPTOR_ADD)
        return descriptor_deleted;
    return form == FORM_ALIGN || form == FORM_PC_RELATIVE_LOW ||
           (is_marked && (form == FORM_CALL || form == FORM_UPPER || form == FORM_TP_ADD));
}

static bool find_deletions(const struct relocated_section *section, deletion_list *deletions)
{
    const struct relocation_list *list = section->relocations;
    struct walk walk = {deletions, 0, 0};
    bool descriptor_deleted = false;
    for (uint32_t i = 0; i < list->count; i++) {
        const struct relocation *relocation = &list->items[i];
        const struct relocation_rule rule = arch_rule(&arch_riscv, relocation->type);
        const bool is_marked = i + 1 < list->count && relocation[1].type == R_RISCV_RELAX;
        const uint64_t at = walk_output_offset(&walk, relocation->offset);
        if (rule.form == FORM_DESCRIPTOR)
            descriptor_deleted = is_marked && descriptor_is_deleted(section, relocation->offset, at);
        if (!may_shrink(rule.form, is_marked, descriptor_deleted))
            continue;
        const uint64_t length = rule.form == FORM_ALIGN ? relocation->addend : rule.length;
        if (!bytes_at(section->input, relocation->offset, length))
            return false;
        const uint64_t kept = rule.form == FORM_ALIGN
                                  ? padding_kept(section, length, at)
                                  : bytes_kept(rule.form, instruction_in(section->input, relocation->offset),
                                               instruction_in(section->output, at));
        if (!walk_shorten(&walk, section, relocation->offset, length, kept))
            return false;
    }
    return true;
}

static bool was_deleted(const struct relocated_section *section, const struct relocation *relocation)
{
    return relocated_offset(section, relocation->offset + 4) == relocated_offset(section, relocation->offset);
}

/* The other instructions of a sequence name the label of its auipc, not the symbol, so the sequence is read
 * at the auipc. */
static const struct relocation *find_sequel(const struct relocated_section *section,
                                            const struct relocation *high, unsigned form)
{
    const struct relocation *end = section->relocations->items + section->relocations->count;
    for (const struct relocation *low = high + 1; low < end && low - high <= PARTNER_DISTANCE; low++)
        if (arch_rule(&arch_riscv, low->type).form == form && low->symbol != NO_ROW &&
            section->symbols[low->symbol].value + low->addend == high->offset)
            return low;
    return NULL;
}

/* Relaxed to local-exec, the call has become an addi, from zero or from the lui that was the add. */
static struct target read_descriptor(const struct relocated_section *section,
                                     const struct relocation *relocation)
{
    const struct relocation *add = find_sequel(section, relocation, FORM_DESCRIPTOR_ADD);
    const struct relocation *call = find_sequel(section, relocation, FORM_DESCRIPTOR_CALL);
    if (!add || !call)
        return NO_TARGET;
    const uint32_t high = instruction_of(section, add);
    const uint32_t low = instruction_of(section, call);
    const bool has_high = bit_field(low, 19, 15) != REGISTER_ZERO;
    if (opcode(low) != OP_ADDI || (has_high && opcode(high) != OP_LUI))
        return NO_TARGET;
    return (struct target){TARGET_TP_OFFSET,
                           (has_high ? upper_immediate(high) : 0) + low_immediate(low) - relocation->addend};
}

/* An address whose upper half was deleted, leaving an offset from gp or from zero. */
static struct target read_short_address(const struct relocated_section *section, uint32_t low,
                                        uint64_t addend)
{
    const uint64_t base = bit_field(low, 19, 15);
    if (base == REGISTER_ZERO || (base == REGISTER_GP && section->global_pointer))
        return (struct target){TARGET_ADDRESS,
                               (base ? section->global_pointer : 0) + low_immediate(low) - addend};
    return NO_TARGET;
}

static struct target read_pc_relative_pair(const struct relocated_section *section,
                                           const struct relocation *relocation)
{
    const struct relocation *partner = find_sequel(section, relocation, FORM_PC_RELATIVE_LOW);
    if (!partner || relocation->type == R_RISCV_HI20 || relocation->type == R_RISCV_TPREL_HI20)
        return NO_TARGET;
    const uint32_t high = instruction_of(section, relocation);
    const uint32_t low = instruction_of(section, partner);
    if (is_compressed_li(low))
        return NO_TARGET;
    if (was_deleted(section, relocation))
        return read_short_address(section, low, relocation->addend);
    if (opcode(high) != OP_AUIPC)
        return NO_TARGET;
    const uint64_t address = field_address(section, relocation) + upper_immediate(high) + low_immediate(low);
    if (relocation->type == R_RISCV_TLS_GOT_HI20)
        return (struct target){TARGET_TP_OFFSET_SLOT, address};
    if (relocation->type == R_RISCV_GOT_HI20 && opcode(low) == OP_LOAD)
        return (struct target){TARGET_GOT_SLOT, address};
    return (struct target){TARGET_ADDRESS, address - relocation->addend};
}

static struct target read_absolute_pair(const struct relocated_section *section,
                                        const struct relocation *relocation, bool is_tls)
{
    const uint32_t low = instruction_of(section, relocation);
    const uint64_t base = bit_field(low, 19, 15);
    if (is_tls && base == REGISTER_TP)
        return (struct target){TARGET_TP_OFFSET, low_immediate(low) - relocation->addend};
    if (!is_tls && (base == REGISTER_GP || base == REGISTER_ZERO))
        return read_short_address(section, low, relocation->addend);
    const struct relocation *high =
        find_partner(section, relocation, is_tls ? R_RISCV_TPREL_HI20 : R_RISCV_HI20);
    if (!high || was_deleted(section, high))
        return NO_TARGET;
    return (struct target){is_tls ? TARGET_TP_OFFSET : TARGET_ADDRESS,
                           upper_immediate(instruction_of(section, high)) + low_immediate(low) -
                               relocation->addend};
}

static struct target read_target(const struct relocated_section *section, const struct relocation *relocation,
                                 unsigned form)
{
    const uint32_t instruction = instruction_of(section, relocation);
    const uint64_t base = field_address(section, relocation) - relocation->addend;
    switch (form) {
    case FORM_BRANCH:
        return (struct target){TARGET_ADDRESS, base + branch_distance(instruction)};
    case FORM_CALL:
    case FORM_JAL:
        if (opcode(instruction) == OP_JAL || is_compressed_jump(instruction))
            return (struct target){TARGET_ADDRESS, base + jump_distance(instruction)};
        if (opcode(instruction) != OP_AUIPC)
            return NO_TARGET;
        return (struct target){TARGET_ADDRESS,
                               base + upper_immediate(instruction) +
                                   low_immediate(instruction_in(
                                       section->output, relocated_offset(section, relocation->offset) + 4))};
    case FORM_UPPER:
        return read_pc_relative_pair(section, relocation);
    case FORM_DESCRIPTOR:
        return read_descriptor(section, relocation);
    case FORM_LOW:
    case FORM_TP_LOW:
        return read_absolute_pair(section, relocation, form == FORM_TP_LOW);
    default:
        return NO_TARGET;
    }
}

/* Zeros, nop (13 00 00 00), c.nop (01 00) and mold's c.ebreak (02 90). */
static bool is_code_fill(struct bytes bytes)
{
    for (uint64_t at = 0; at < bytes.size; at += 2) {
        const uint32_t half = instruction_in(bytes, at) & 0xffff;
        if (half > 1 && half != 0x13 && half != 0x9002)
            return false;
    }
    return true;
}

const struct arch arch_riscv = {
    .machine = MACHINE_RISCV,
    .rules = rules,
    .rule_count = COUNT_OF(rules),
    /* A GOT slot takes the plain word relocation. */
    .dynamic = {R_RISCV_64, R_RISCV_32, R_RISCV_JUMP_SLOT, R_RISCV_RELATIVE, R_RISCV_IRELATIVE, R_RISCV_COPY},
    .read_target = read_target,
    .field_length = field_length,
    .find_deletions = find_deletions,
    .nop_size = nop_size,
    .instruction_alignment = 2,
    .is_code_fill = is_code_fill,
};
