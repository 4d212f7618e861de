/* AArch64. An address takes two instructions, adrp for the page and another for the low 12 bits, and is read
 * at the second. Linkers replace whole instructions, so each is decoded as it stands in the output.
 * Instructions are little-endian even where data is not. */
#include "core/target/aarch64.h"

#include <elf.h>

enum {
    FORM_BRANCH = FORM_OWN,
    FORM_LITERAL,
    FORM_TEST_BRANCH,
    FORM_WIDE_MOVES,
    FORM_GOT_LITERAL,
    FORM_ADR,
    FORM_LOW_BITS,
    FORM_GOT_LOW_BITS,
    FORM_GOT_PAGE_OFFSET,
    FORM_INITIAL_EXEC,
    FORM_LOCAL_EXEC,
    FORM_TLS_DESCRIPTOR
};

/* Types that older <elf.h> lack. */
enum {
    PLT32 = 314,
    GOTPCREL32 = 315
};

/* An unlisted type is presumed to change its instruction and the next one, or a word of data. */
static const struct relocation_rule rules[] = {
    [R_AARCH64_NONE] = {FORM_OPAQUE, 0, 0},
    [R_AARCH64_ABS64] = {FORM_ABSOLUTE, 0, 8},
    [R_AARCH64_ABS32] = {FORM_ABSOLUTE, 0, 4},
    [R_AARCH64_ABS16] = {FORM_OPAQUE, 0, 2},
    [R_AARCH64_PREL64] = {FORM_PC_RELATIVE, 0, 8},
    [R_AARCH64_PREL32] = {FORM_PC_RELATIVE, 0, 4},
    [R_AARCH64_PREL16] = {FORM_PC_RELATIVE, 0, 2},
    [R_AARCH64_MOVW_UABS_G0_NC] = {FORM_WIDE_MOVES, 0, 4},
    [R_AARCH64_MOVW_UABS_G1_NC] = {FORM_OPAQUE, 0, 4},
    [R_AARCH64_MOVW_UABS_G2_NC] = {FORM_OPAQUE, 0, 4},
    [R_AARCH64_MOVW_UABS_G3] = {FORM_OPAQUE, 0, 4},
    [R_AARCH64_LD_PREL_LO19] = {FORM_LITERAL, 0, 4},
    [R_AARCH64_ADR_PREL_LO21] = {FORM_ADR, 0, 4},
    [R_AARCH64_ADR_PREL_PG_HI21] = {FORM_OPAQUE, 0, 4},
    [R_AARCH64_ADR_PREL_PG_HI21_NC] = {FORM_OPAQUE, 0, 4},
    [R_AARCH64_ADD_ABS_LO12_NC] = {FORM_LOW_BITS, 0, 4},
    [R_AARCH64_LDST8_ABS_LO12_NC] = {FORM_LOW_BITS, 0, 4},
    [R_AARCH64_LDST16_ABS_LO12_NC] = {FORM_LOW_BITS, 0, 4},
    [R_AARCH64_LDST32_ABS_LO12_NC] = {FORM_LOW_BITS, 0, 4},
    [R_AARCH64_LDST64_ABS_LO12_NC] = {FORM_LOW_BITS, 0, 4},
    [R_AARCH64_LDST128_ABS_LO12_NC] = {FORM_LOW_BITS, 0, 4},
    [R_AARCH64_TSTBR14] = {FORM_TEST_BRANCH, 0, 4},
    [R_AARCH64_CONDBR19] = {FORM_LITERAL, 0, 4},
    [R_AARCH64_JUMP26] = {FORM_BRANCH, 0, 4},
    [R_AARCH64_CALL26] = {FORM_BRANCH, 0, 4},
    [R_AARCH64_GOTREL64] = {FORM_OPAQUE, 0, 8},
    [R_AARCH64_GOTREL32] = {FORM_OPAQUE, 0, 4},
    [R_AARCH64_GOT_LD_PREL19] = {FORM_GOT_LITERAL, 0, 4},
    [R_AARCH64_ADR_GOT_PAGE] = {FORM_OPAQUE, 0, 4},
    [R_AARCH64_LD64_GOT_LO12_NC] = {FORM_GOT_LOW_BITS, 0, 4},
    [R_AARCH64_LD64_GOTPAGE_LO15] = {FORM_GOT_PAGE_OFFSET, 0, 4},
    [PLT32] = {FORM_PC_RELATIVE, 0, 4},
    [GOTPCREL32] = {FORM_OPAQUE, 0, 4},
    /* A relaxed general-dynamic sequence also takes the call and the nop that follow. */
    [R_AARCH64_TLSGD_ADR_PREL21] = {FORM_OPAQUE, 0, 12},
    [R_AARCH64_TLSGD_ADD_LO12_NC] = {FORM_OPAQUE, 0, 12},
    [R_AARCH64_TLSLD_ADR_PREL21] = {FORM_OPAQUE, 0, 12},
    [R_AARCH64_TLSLD_ADD_LO12_NC] = {FORM_OPAQUE, 0, 12},
    [R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21] = {FORM_OPAQUE, 0, 4},
    [R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC] = {FORM_INITIAL_EXEC, 0, 4},
    [R_AARCH64_TLSLE_ADD_TPREL_HI12] = {FORM_OPAQUE, 0, 4},
    [R_AARCH64_TLSLE_ADD_TPREL_LO12_NC] = {FORM_LOCAL_EXEC, 0, 4},
    [R_AARCH64_TLSLE_LDST8_TPREL_LO12_NC] = {FORM_LOCAL_EXEC, 0, 4},
    [R_AARCH64_TLSLE_LDST16_TPREL_LO12_NC] = {FORM_LOCAL_EXEC, 0, 4},
    [R_AARCH64_TLSLE_LDST32_TPREL_LO12_NC] = {FORM_LOCAL_EXEC, 0, 4},
    [R_AARCH64_TLSLE_LDST64_TPREL_LO12_NC] = {FORM_LOCAL_EXEC, 0, 4},
    [R_AARCH64_TLSLE_LDST128_TPREL_LO12_NC] = {FORM_LOCAL_EXEC, 0, 4},
    [R_AARCH64_TLSDESC_ADR_PAGE21] = {FORM_OPAQUE, 0, 4},
    [R_AARCH64_TLSDESC_LD64_LO12] = {FORM_TLS_DESCRIPTOR, 0, 4},
    [R_AARCH64_TLSDESC_ADD_LO12] = {FORM_OPAQUE, 0, 4},
    [R_AARCH64_TLSDESC_CALL] = {FORM_OPAQUE, 0, 4},
};

/* What adrp and this instruction add up to. The erratum 843419 fix may have made the adrp an adr of the
 * page, and relaxation may have made the pair a nop and an adr. */
bool aarch64_read_pair(const struct relocated_section *section, const struct relocation *relocation,
                       uint32_t page_type, uint64_t *address)
{
    const uint32_t low = instruction_of(section, relocation);
    if (is_adr(low)) {
        *address = adr_result(low, field_address(section, relocation));
        return true;
    }
    const struct relocation *partner = find_partner(section, relocation, page_type);
    const uint32_t high = instruction_of(section, partner);
    if (!partner || !(is_adrp(high) || is_adr(high)) || !(is_add_immediate(low) || is_load_or_store(low)))
        return false;
    *address = adr_result(high, field_address(section, partner)) + low_bits(low);
    return true;
}

/* A TLS access that is now movz and movk, or else a load from the GOT. */
static struct target read_tls_pair(const struct relocated_section *section,
                                   const struct relocation *relocation, uint32_t page_type)
{
    const uint32_t low = instruction_of(section, relocation);
    const uint32_t high = instruction_of(section, find_partner(section, relocation, page_type));
    if ((low & 0x7fe00000) == 0x72800000 && (high & 0x7fe00000) == 0x52a00000)
        return (struct target){TARGET_TP_OFFSET,
                               (bit_field(high, 20, 5) << 16 | bit_field(low, 20, 5)) - relocation->addend};
    uint64_t slot = 0;
    if (page_type == R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21 &&
        aarch64_read_pair(section, relocation, page_type, &slot))
        return (struct target){TARGET_TP_OFFSET_SLOT, slot};
    return NO_TARGET;
}

static struct target read_local_exec(const struct relocated_section *section,
                                     const struct relocation *relocation)
{
    const uint32_t low = instruction_of(section, relocation);
    const uint32_t high =
        instruction_of(section, find_partner(section, relocation, R_AARCH64_TLSLE_ADD_TPREL_HI12));
    if (!(is_add_immediate(low) || is_load_or_store(low)) || !is_add_immediate(high))
        return NO_TARGET;
    return (struct target){TARGET_TP_OFFSET, (low_bits(high) << 12 | low_bits(low)) - relocation->addend};
}

/* The large code model builds an address from four times 16 bits. */
static struct target read_wide_moves(const struct relocated_section *section,
                                     const struct relocation *relocation)
{
    static const uint32_t upper_types[] = {R_AARCH64_MOVW_UABS_G1_NC, R_AARCH64_MOVW_UABS_G2_NC,
                                           R_AARCH64_MOVW_UABS_G3};
    uint64_t address = bit_field(instruction_of(section, relocation), 20, 5);
    for (size_t i = 0; i < COUNT_OF(upper_types); i++) {
        const struct relocation *partner = find_partner(section, relocation, upper_types[i]);
        if (!partner)
            return NO_TARGET;
        address |= bit_field(instruction_of(section, partner), 20, 5) << 16 * (i + 1);
    }
    return (struct target){TARGET_ADDRESS, address - relocation->addend};
}

static struct target read_target(const struct relocated_section *section, const struct relocation *relocation,
                                 unsigned form)
{
    const uint32_t instruction = instruction_of(section, relocation);
    const uint64_t here = field_address(section, relocation);
    const uint64_t addend = relocation->addend;
    uint64_t address = 0;
    switch (form) {
    case FORM_BRANCH: /* a call of an undefined weak function becomes a nop, or a branch to the next
                         instruction */
        if ((instruction & 0x7c000000) != 0x14000000)
            return NO_TARGET;
        return (struct target){TARGET_BRANCH, branch_destination(instruction, here) - addend};
    case FORM_LITERAL:
        return (struct target){TARGET_ADDRESS, literal_address(instruction, here) - addend};
    case FORM_GOT_LITERAL:
        return addend ? NO_TARGET : (struct target){TARGET_GOT_SLOT, literal_address(instruction, here)};
    case FORM_TEST_BRANCH:
        return (struct target){TARGET_ADDRESS, here + (sign_extend(instruction >> 5, 14) << 2) - addend};
    case FORM_WIDE_MOVES:
        return read_wide_moves(section, relocation);
    case FORM_ADR:
        return (struct target){TARGET_ADDRESS, adr_result(instruction, here) - addend};
    case FORM_LOW_BITS:
        if (!aarch64_read_pair(section, relocation, R_AARCH64_ADR_PREL_PG_HI21, &address))
            return NO_TARGET;
        return (struct target){TARGET_ADDRESS, address - addend};
    case FORM_GOT_LOW_BITS:
        if (addend || !aarch64_read_pair(section, relocation, R_AARCH64_ADR_GOT_PAGE, &address))
            return NO_TARGET;
        return (struct target){is_load_or_store(instruction) ? TARGET_GOT_SLOT : TARGET_ADDRESS, address};
    case FORM_GOT_PAGE_OFFSET:
        if (addend || !section->got_address || !is_load_or_store(instruction))
            return NO_TARGET;
        return (struct target){TARGET_GOT_SLOT, (section->got_address & PAGE_MASK) + low_bits(instruction)};
    case FORM_INITIAL_EXEC:
        return read_tls_pair(section, relocation, R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21);
    case FORM_TLS_DESCRIPTOR:
        return read_tls_pair(section, relocation, R_AARCH64_TLSDESC_ADR_PAGE21);
    default:
        return read_local_exec(section, relocation);
    }
}

static bool is_absorbed(const struct relocated_section *section, const struct relocation *relocation)
{
    return relocation != section->relocations->items &&
           arch_rule(&arch_aarch64, relocation[-1].type).length == 12;
}

/* The Cortex-A53 fixes move one instruction to a patch and leave a branch: for erratum 843419 a load or store
 * just after a page boundary, and for 835769 a multiply-accumulate. */
static bool may_differ(const struct relocated_section *section, uint64_t offset)
{
    offset &= ~UINT64_C(3);
    const uint32_t was = instruction_in(section->input, offset);
    const bool after_boundary = ((section->address + offset) & ~PAGE_MASK) <= 8;
    return section->is_code && is_jump(instruction_in(section->output, offset)) &&
           ((after_boundary && is_load_or_store(was)) || (was & 0xff000000) == 0x9b000000);
}

struct thunk aarch64_read_thunk(struct bytes code, uint64_t address)
{
    const uint32_t first = instruction_in(code, 0);
    const uint32_t second = instruction_in(code, 4);
    if (is_jump(first))
        return (struct thunk){branch_destination(first, address), 4};
    if (is_adrp(first) && is_add_immediate(second) && instruction_in(code, 8) == BR_X16)
        return (struct thunk){adr_result(first, address) + low_bits(second), 12};
    const uint8_t *absolute = bytes_at(code, 8, 8);
    if (first == 0x58000050 && second == BR_X16 && absolute) /* ldr x16, .+8 */
        return (struct thunk){load_unsigned(absolute, 8, false), 16};
    const uint8_t *relative = bytes_at(code, 16, 8);
    if (first == 0x58000090 && instruction_in(code, 12) == BR_X16 && relative) /* GNU ld's, from its adr */
        return (struct thunk){address + 4 + load_unsigned(relative, 8, false), 24};
    return (struct thunk){0, 0};
}

/* adrp x16 and ldr x17, perhaps after a bti. */
uint64_t aarch64_read_plt_slot(struct bytes code, uint64_t address)
{
    const uint64_t at = is_adrp(instruction_in(code, 0)) ? 0 : 4;
    const uint32_t high = instruction_in(code, at);
    const uint32_t low = instruction_in(code, at + 4);
    return is_adrp(high) && is_load_or_store(low) ? adr_result(high, address + at) + low_bits(low) : 0;
}

unsigned aarch64_nop_size(struct bytes code)
{
    return instruction_in(code, 0) == NOP ? 4 : 0;
}

bool aarch64_is_code_fill(struct bytes bytes)
{
    for (uint64_t at = 0; at < bytes.size; at += 4)
        if (instruction_in(bytes, at) != NOP && instruction_in(bytes, at) != 0)
            return false;
    return bytes.size % 4 == 0;
}

const struct arch arch_aarch64 = {
    .machine = MACHINE_AARCH64,
    .rules = rules,
    .rule_count = COUNT_OF(rules),
    .dynamic = {R_AARCH64_ABS64, R_AARCH64_GLOB_DAT, R_AARCH64_JUMP_SLOT, R_AARCH64_RELATIVE,
                R_AARCH64_IRELATIVE, R_AARCH64_COPY},
    .tls_header_size = 16,
    .branch_reach = 100 << 20,
    .read_target = read_target,
    .is_absorbed = is_absorbed,
    .may_differ = may_differ,
    .read_thunk = aarch64_read_thunk,
    .nop_size = aarch64_nop_size,
    .instruction_alignment = 4,
    .read_plt_slot = aarch64_read_plt_slot,
    .is_code_fill = aarch64_is_code_fill,
};
