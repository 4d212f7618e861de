/* arm64 in Mach-O. An address is read at the instruction that follows adrp. Where the object has optimization
 * hints and the target is near, the linker makes
 *
 *     adrp, add         adr, nop
 *     adrp, ldr         nop, ldr of a literal
 *     adrp, add, ldr    nop, nop, ldr of a literal; or adrp, nop, and ldr with the low bits added
 *     adrp, adrp        adrp, nop */
#include "core/read/macho/relocation_types.h"
#include "core/target/aarch64.h"

enum {
    FORM_BRANCH = FORM_OWN,
    FORM_SLOT_DISTANCE,
    FORM_SLOT_LOAD,
    FORM_LOW_BITS,
    FORM_HINTED_LOAD
};

static const struct relocation_rule rules[] = {
    [MACHO_ADDRESS_64] = {FORM_ABSOLUTE, 0, 8},
    [MACHO_ADDRESS_32] = {FORM_ABSOLUTE, 0, 4},
    [MACHO_DISTANCE_64] = {FORM_PC_RELATIVE, 0, 8},
    [MACHO_DISTANCE_32] = {FORM_PC_RELATIVE, 0, 4},
    [MACHO_DIFFERENCE_64] = {FORM_OPAQUE, 0, 8},
    [MACHO_DIFFERENCE_32] = {FORM_OPAQUE, 0, 4},
    [MACHO_SLOT_DISTANCE] = {FORM_SLOT_DISTANCE, 0, 4},
    [MACHO_BRANCH] = {FORM_BRANCH, 0, 4},
    [MACHO_SLOT_LOAD] = {FORM_SLOT_LOAD, 0, 4},
    [MACHO_SLOT_PAGE] = {FORM_OPAQUE, 0, 4},
    [MACHO_PAGE] = {FORM_OPAQUE, 0, 4},
    [MACHO_PAGE_OFFSET] = {FORM_LOW_BITS, 0, 4},
    [MACHO_HINTED_LOAD] = {FORM_HINTED_LOAD, 0, 4},
};

static bool is_literal_load(uint32_t instruction)
{
    return (instruction & 0x3b000000) == 0x18000000;
}

/* An adrp that became a nop left its page to an earlier one, whose relocation has the same target. */
static const struct relocation *find_page(const struct relocated_section *section,
                                          const struct relocation *low, uint32_t type)
{
    const struct relocation *page = find_partner(section, low, type);
    const struct relocation *other = page;
    for (unsigned left = PARTNER_DISTANCE; page && instruction_of(section, page) == NOP && left; left--) {
        if (other == section->relocations->items)
            break;
        if ((--other)->type == type && other->symbol == low->symbol && other->addend == low->addend)
            page = other;
    }
    return page;
}

static struct target read_pair(const struct relocated_section *section, const struct relocation *relocation,
                               bool is_of_slot)
{
    const uint32_t low = instruction_of(section, relocation);
    const bool reads_slot = is_of_slot && (is_literal_load(low) || is_load_or_store(low));
    const enum target_kind kind = reads_slot ? TARGET_GOT_SLOT : TARGET_ADDRESS;
    if (is_literal_load(low))
        return (struct target){kind,
                               literal_address(low, field_address(section, relocation)) - relocation->addend};
    const struct relocation *page = find_page(section, relocation, is_of_slot ? MACHO_SLOT_PAGE : MACHO_PAGE);
    const uint32_t high = instruction_of(section, page);
    if (!page || !(is_adr(high) || is_adrp(high)))
        return NO_TARGET;
    const uint64_t address = adr_result(high, field_address(section, page));
    if (low == NOP && is_adr(high))
        return (struct target){TARGET_ADDRESS, address - relocation->addend};
    if (!is_add_immediate(low) && !is_load_or_store(low))
        return NO_TARGET;
    return (struct target){kind, (address & PAGE_MASK) + low_bits(low) - relocation->addend};
}

static struct target read_target(const struct relocated_section *section, const struct relocation *relocation,
                                 unsigned form)
{
    const uint32_t now = instruction_of(section, relocation);
    const uint32_t was = instruction_in(section->input, relocation->offset);
    const uint64_t here = field_address(section, relocation);
    switch (form) {
    case FORM_BRANCH:
        return (now & 0x7c000000) == 0x14000000
                   ? (struct target){TARGET_BRANCH, branch_destination(now, here) - relocation->addend}
                   : NO_TARGET;
    case FORM_SLOT_DISTANCE:
        return (struct target){TARGET_GOT_SLOT, here + sign_extend(now, 32)};
    case FORM_HINTED_LOAD:
        return is_literal_load(now) && is_load_or_store(was)
                   ? (struct target){TARGET_ADDRESS,
                                     literal_address(now, here) - low_bits(was) - relocation->addend}
                   : NO_TARGET;
    default:
        return read_pair(section, relocation, form == FORM_SLOT_LOAD);
    }
}

static uint64_t read_loader_word(struct bytes code, uint64_t address)
{
    const uint32_t high = instruction_in(code, 0);
    const uint32_t low = instruction_in(code, 4);
    return is_adrp(high) && is_add_immediate(low) ? adr_result(high, address) + low_bits(low) : 0;
}

const struct arch arch_macho_arm64 = {
    .format = BINARY_MACHO,
    .machine = MACHINE_AARCH64,
    .rules = rules,
    .rule_count = COUNT_OF(rules),
    .dynamic = {.word = MACHO_ADDRESS_64, .relative = MACHO_REBASE},
    .branch_reach = 100 << 20,
    .read_target = read_target,
    .read_thunk = aarch64_read_thunk,
    .nop_size = aarch64_nop_size,
    .instruction_alignment = 4,
    .read_plt_slot = aarch64_read_plt_slot,
    .read_loader_word = read_loader_word,
    .is_code_fill = aarch64_is_code_fill,
};
