/* 32-bit Arm and Thumb. Addends are kept in the instructions. An address takes a movw and a movt, and is read
 * at the movw. A 32-bit Thumb instruction is two halfwords, the first one high. */
#include <elf.h>

#include "core/target/arm.h"

enum {
    FORM_ARM_BRANCH = FORM_OWN,
    FORM_THUMB_BRANCH,
    FORM_THUMB_CONDITIONAL,
    FORM_ARM_MOVW,
    FORM_ARM_MOVT,
    FORM_THUMB_MOVW,
    FORM_THUMB_MOVT,
    FORM_PREL31,
    FORM_GOT_PC_RELATIVE,
    FORM_GOT_INDEX,
    FORM_INITIAL_EXEC
};

/* The ABI's names for types that <elf.h> knows by older ones, or not at all. */
enum {
    THM_CALL = 10,
    GOTOFF32 = 24,
    BASE_PREL = 25,
    GOT_BREL = 26,
    THM_JUMP11 = 102,
    THM_JUMP8 = 103,
    THM_ALU_ABS_G0_NC = 132,
    THM_ALU_ABS_G1_NC,
    THM_ALU_ABS_G2_NC,
    THM_ALU_ABS_G3
};

/* An unlisted type is presumed to change its instruction and the next one, or a word of data. */
static const struct relocation_rule rules[] = {
    [R_ARM_NONE] = {FORM_OPAQUE, 0, 0},
    [R_ARM_PC24] = {FORM_ARM_BRANCH, 0, 4},
    [R_ARM_ABS32] = {FORM_ABSOLUTE, 0, 4},
    [R_ARM_REL32] = {FORM_PC_RELATIVE, 0, 4},
    [R_ARM_ABS16] = {FORM_OPAQUE, 0, 2},
    [R_ARM_THM_ABS5] = {FORM_OPAQUE, 0, 2},
    [R_ARM_ABS8] = {FORM_OPAQUE, 0, 1},
    [THM_CALL] = {FORM_THUMB_BRANCH, 0, 4},
    [R_ARM_THM_PC8] = {FORM_OPAQUE, 0, 2},
    [GOTOFF32] = {FORM_GOT_RELATIVE, 0, 4},
    [BASE_PREL] = {FORM_GOT_BASE, 0, 4},
    [GOT_BREL] = {FORM_GOT_INDEX, 0, 4},
    [R_ARM_PLT32] = {FORM_ARM_BRANCH, 0, 4},
    [R_ARM_CALL] = {FORM_ARM_BRANCH, 0, 4},
    [R_ARM_JUMP24] = {FORM_ARM_BRANCH, 0, 4},
    [R_ARM_THM_JUMP24] = {FORM_THUMB_BRANCH, 0, 4},
    [R_ARM_TARGET1] = {FORM_ABSOLUTE, 0, 4},
    [R_ARM_V4BX] = {FORM_OPAQUE, 0, 4},
    [R_ARM_TARGET2] = {FORM_OPAQUE, 0, 4},
    [R_ARM_PREL31] = {FORM_PREL31, 0, 4},
    [R_ARM_MOVW_ABS_NC] = {FORM_ARM_MOVW, 0, 4},
    [R_ARM_MOVT_ABS] = {FORM_ARM_MOVT, 0, 4},
    [R_ARM_MOVW_PREL_NC] = {FORM_ARM_MOVW, 0, 4},
    [R_ARM_MOVT_PREL] = {FORM_ARM_MOVT, 0, 4},
    [R_ARM_THM_MOVW_ABS_NC] = {FORM_THUMB_MOVW, 0, 4},
    [R_ARM_THM_MOVT_ABS] = {FORM_THUMB_MOVT, 0, 4},
    [R_ARM_THM_MOVW_PREL_NC] = {FORM_THUMB_MOVW, 0, 4},
    [R_ARM_THM_MOVT_PREL] = {FORM_THUMB_MOVT, 0, 4},
    [R_ARM_THM_JUMP19] = {FORM_THUMB_CONDITIONAL, 0, 4},
    [R_ARM_THM_JUMP6] = {FORM_OPAQUE, 0, 2},
    [R_ARM_ABS32_NOI] = {FORM_ABSOLUTE, 0, 4},
    [R_ARM_REL32_NOI] = {FORM_PC_RELATIVE, 0, 4},
    [R_ARM_GOT_PREL] = {FORM_GOT_PC_RELATIVE, 0, 4},
    [THM_JUMP11] = {FORM_OPAQUE, 0, 2},
    [THM_JUMP8] = {FORM_OPAQUE, 0, 2},
    [R_ARM_TLS_GD32] = {FORM_OPAQUE, 0, 4},
    [R_ARM_TLS_LDM32] = {FORM_OPAQUE, 0, 4},
    [R_ARM_TLS_LDO32] = {FORM_DTP_OFFSET, 0, 4},
    [R_ARM_TLS_IE32] = {FORM_INITIAL_EXEC, 0, 4},
    [R_ARM_TLS_LE32] = {FORM_TP_OFFSET, 0, 4},
    [THM_ALU_ABS_G0_NC] = {FORM_OPAQUE, 0, 2},
    [THM_ALU_ABS_G1_NC] = {FORM_OPAQUE, 0, 2},
    [THM_ALU_ABS_G2_NC] = {FORM_OPAQUE, 0, 2},
    [THM_ALU_ABS_G3] = {FORM_OPAQUE, 0, 2},
};

static uint32_t word_in(struct bytes bytes, uint64_t offset, bool big_endian)
{
    return (uint32_t)bytes_unsigned(bytes, offset, 4, big_endian);
}

static uint32_t thumb_in(struct bytes bytes, uint64_t offset, bool big_endian)
{
    const uint32_t word = word_in(bytes, offset, big_endian);
    return big_endian ? word : word << 16 | word >> 16;
}

/* The number that a field of this form holds. */
static uint64_t decode(struct bytes bytes, uint64_t offset, unsigned form, bool big_endian,
                       bool big_endian_code)
{
    switch (form) {
    case FORM_ARM_BRANCH:
        return arm_branch_distance(word_in(bytes, offset, big_endian_code));
    case FORM_THUMB_BRANCH:
        return thumb_branch_distance(thumb_in(bytes, offset, big_endian_code));
    case FORM_THUMB_CONDITIONAL:
        return thumb_conditional_distance(thumb_in(bytes, offset, big_endian_code));
    case FORM_ARM_MOVW:
    case FORM_ARM_MOVT:
        return sign_extend(arm_move_immediate(word_in(bytes, offset, big_endian_code)), 16);
    case FORM_THUMB_MOVW:
    case FORM_THUMB_MOVT:
        return sign_extend(thumb_move_immediate(thumb_in(bytes, offset, big_endian_code)), 16);
    default:
        return sign_extend(word_in(bytes, offset, big_endian), form == FORM_PREL31 ? 31 : 32);
    }
}

static uint64_t implicit_addend(const struct relocated_section *section, const struct relocation *relocation,
                                unsigned form)
{
    return decode(section->input, relocation->offset, form, section->big_endian, section->big_endian);
}

static bool code_is_big_endian(const struct relocated_section *section)
{
    return section->big_endian && !section->swapped_code;
}

static uint64_t output_field(const struct relocated_section *section, const struct relocation *relocation,
                             unsigned form)
{
    return decode(section->output, relocation->offset, form, section->big_endian,
                  code_is_big_endian(section));
}

static struct target read_move_pair(const struct relocated_section *section,
                                    const struct relocation *relocation, unsigned form)
{
    const uint32_t type = relocation->type;
    const bool is_relative = type == R_ARM_MOVW_PREL_NC || type == R_ARM_THM_MOVW_PREL_NC;
    const struct relocation *high = is_relative ? find_relative_partner(section, relocation, type + 1)
                                                : find_partner(section, relocation, type + 1);
    if (!high)
        return NO_TARGET;
    const uint64_t value =
        output_field(section, high, form) << 16 | (output_field(section, relocation, form) & 0xffff);
    const uint64_t base = is_relative ? field_address(section, relocation) : 0;
    return (struct target){TARGET_ADDRESS, base + value - relocation->addend};
}

/* A call of an undefined weak function becomes a nop. A Thumb blx counts from an aligned address. */
static struct target read_branch(const struct relocated_section *section, const struct relocation *relocation,
                                 unsigned form)
{
    uint64_t here = field_address(section, relocation);
    if (form == FORM_ARM_BRANCH) {
        if (bit_field(word_in(section->output, relocation->offset, code_is_big_endian(section)), 27, 25) != 5)
            return NO_TARGET;
    } else {
        const uint32_t instruction =
            thumb_in(section->output, relocation->offset, code_is_big_endian(section));
        if ((instruction & 0xf8008000) != 0xf0008000 || instruction == 0xf3af8000)
            return NO_TARGET;
        if (form == FORM_THUMB_BRANCH && !(instruction & 0x1000))
            here &= ~UINT64_C(3);
    }
    return (struct target){TARGET_BRANCH,
                           here + output_field(section, relocation, form) - relocation->addend};
}

static struct target read_target(const struct relocated_section *section, const struct relocation *relocation,
                                 unsigned form)
{
    const uint64_t value = output_field(section, relocation, form) - relocation->addend;
    const uint64_t here = field_address(section, relocation);
    switch (form) {
    case FORM_ARM_BRANCH:
    case FORM_THUMB_BRANCH:
    case FORM_THUMB_CONDITIONAL:
        return read_branch(section, relocation, form);
    case FORM_ARM_MOVW:
    case FORM_THUMB_MOVW:
        return read_move_pair(section, relocation, form);
    case FORM_PREL31:
        return (struct target){TARGET_BRANCH, here + value};
    case FORM_GOT_PC_RELATIVE:
        return (struct target){TARGET_GOT_SLOT, here + value};
    case FORM_GOT_INDEX:
        return section->got_address ? (struct target){TARGET_GOT_SLOT, section->got_address + value}
                                    : NO_TARGET;
    case FORM_INITIAL_EXEC:
        return (struct target){TARGET_TP_OFFSET_SLOT, here + value};
    default:
        return NO_TARGET;
    }
}

/* BE8 reverses each Arm word and each Thumb halfword. */
static bool may_differ(const struct relocated_section *section, uint64_t offset)
{
    const uint8_t *was = bytes_at(section->input, offset, 1);
    const uint8_t *in_word = bytes_at(section->output, offset ^ 3, 1);
    const uint8_t *in_halfword = bytes_at(section->output, offset ^ 1, 1);
    return section->swapped_code && section->is_code && was &&
           ((in_word && *in_word == *was) || (in_halfword && *in_halfword == *was));
}

static struct thunk read_arm_thunk(struct bytes code, uint64_t address)
{
    const uint32_t first = word_in(code, 0, false);
    const uint32_t second = word_in(code, 4, false);
    const uint32_t third = word_in(code, 8, false);
    if (first >> 24 == 0xea) /* b */
        return (struct thunk){address + 8 + arm_branch_distance(first), 4};
    if (first == 0xe51ff004) /* ldr pc, [pc, #-4] */
        return (struct thunk){second, 8};
    if (first == 0xe59fc000 && second == 0xe12fff1c) /* ldr ip, [pc]; bx ip */
        return (struct thunk){third, 12};
    if (first == 0xe59fc000 && (second == 0xe08ff00c || second == 0xe08cf00f)) /* ldr ip, [pc]; add to pc */
        return (struct thunk){address + 12 + third, 12};
    if (first == 0xe59fc004 && second == 0xe08fc00c) /* ldr ip, [pc, #4]; add ip, pc, ip; bx ip */
        return (struct thunk){address + 12 + word_in(code, 12, false), 16};
    if ((first & 0xfff0f000) != 0xe300c000 || (second & 0xfff0f000) != 0xe340c000) /* movw ip; movt ip */
        return (struct thunk){0, 0};
    const uint64_t value = arm_move_immediate(second) << 16 | arm_move_immediate(first);
    return third == 0xe12fff1c ? (struct thunk){value, 12} : (struct thunk){address + 16 + value, 16};
}

/* What the thunk adds to its literal: nothing, unless it is position-independent. */
static uint64_t v6m_thunk_base(struct bytes code, uint64_t address)
{
    if (thumb_in(code, 4, false) >> 16 == 0x46fc) /* GNU ld: mov ip, pc */
        return address + 8;
    return thumb_in(code, 8, false) >> 16 == 0x44e7 ? address + 12 : 0; /* lld: add pc, ip */
}

static struct thunk read_thunk(struct bytes code, uint64_t address)
{
    const uint32_t first = thumb_in(code, 0, false);
    const uint32_t second = thumb_in(code, 4, false);
    if ((first & 0xf800d000) == 0xf0009000) /* b.w */
        return (struct thunk){address + 4 + thumb_branch_distance(first), 4};
    if (first == 0xf85ff000 || first == 0xf8dff000) /* ldr.w pc, [pc] */
        return (struct thunk){word_in(code, 4, false), 8};
    if (first == 0xb4014802) /* Armv6-M: push {r0}; ldr r0, [pc, #8]; ... */
        return (struct thunk){v6m_thunk_base(code, address) + word_in(code, 12, false), 16};
    if (first == 0xb4034801) /* Armv6-M, lld: push {r0, r1}; ldr r0, [pc, #4]; ... */
        return (struct thunk){word_in(code, 8, false), 12};
    if (first >> 16 == 0x4778 && code.size > 4) { /* bx pc, and an Arm thunk follows */
        const struct thunk rest = read_arm_thunk(bytes_slice(code, 4, code.size - 4), address + 4);
        return (struct thunk){rest.destination, rest.size ? rest.size + 4 : 0};
    }
    if ((first & 0xfbf08f00) == 0xf2400c00 && (second & 0xfbf08f00) == 0xf2c00c00) { /* movw ip; movt ip */
        const uint64_t value = thumb_move_immediate(second) << 16 | thumb_move_immediate(first);
        const bool adds_pc = (word_in(code, 8, false) & 0xffff) == 0x44fc;
        return adds_pc ? (struct thunk){address + 12 + value, 12} : (struct thunk){value, 10};
    }
    return address % 4 ? (struct thunk){0, 0} : read_arm_thunk(code, address);
}

/* Arm's nop and mov r0, r0; Thumb's nop.w, nop and mov r8, r8. */
static unsigned nop_size(struct bytes code)
{
    const uint32_t word = word_in(code, 0, false);
    if (word == 0xe320f000 || word == 0xe1a00000 || thumb_in(code, 0, false) == 0xf3af8000)
        return 4;
    const uint8_t *half = bytes_at(code, 0, 2);
    return half && (load_unsigned(half, 2, false) == 0xbf00 || load_unsigned(half, 2, false) == 0x46c0) ? 2
                                                                                                        : 0;
}

const struct arch arch_arm = {
    .machine = MACHINE_ARM,
    .relative_word = R_ARM_PREL31,
    .rules = rules,
    .rule_count = COUNT_OF(rules),
    .dynamic = {R_ARM_ABS32, R_ARM_GLOB_DAT, R_ARM_JUMP_SLOT, R_ARM_RELATIVE, R_ARM_IRELATIVE, R_ARM_COPY},
    .tls_header_size = 8,
    .has_thumb_bit = true,
    .branch_reach = 1 << 20,
    .read_target = read_target,
    .implicit_addend = implicit_addend,
    .may_differ = may_differ,
    .read_thunk = read_thunk,
    .nop_size = nop_size,
    .instruction_alignment = 2,
};
