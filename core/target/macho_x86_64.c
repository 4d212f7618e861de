/* x86-64 in Mach-O. A field in code counts from its own end, and the linker only ever turns a load of a slot
 * into lea. */
#include "core/read/macho/relocation_types.h"
#include "core/target/x86.h"

enum {
    FORM_OPERAND = FORM_OWN,
    FORM_SLOT,
    FORM_SLOT_LOAD
};

static const struct relocation_rule rules[] = {
    [MACHO_ADDRESS_64] = {FORM_ABSOLUTE, 0, 8},     [MACHO_ADDRESS_32] = {FORM_ABSOLUTE, 0, 4},
    [MACHO_DISTANCE_64] = {FORM_PC_RELATIVE, 0, 8}, [MACHO_DISTANCE_32] = {FORM_PC_RELATIVE, 0, 4},
    [MACHO_DIFFERENCE_64] = {FORM_OPAQUE, 0, 8},    [MACHO_DIFFERENCE_32] = {FORM_OPAQUE, 0, 4},
    [MACHO_SLOT_DISTANCE] = {FORM_SLOT, 0, 4},      [MACHO_BRANCH] = {FORM_OPERAND, 0, 4},
    [MACHO_SLOT_LOAD] = {FORM_SLOT_LOAD, 2, 4},     [MACHO_OPERAND] = {FORM_OPERAND, 0, 4},
};

static struct target read_target(const struct relocated_section *section, const struct relocation *relocation,
                                 unsigned form)
{
    const uint8_t *field = output_near(section, relocation, 0, 4);
    const uint8_t *opcode = output_near(section, relocation, -2, 1);
    if (!field)
        return NO_TARGET;
    const bool is_direct = form == FORM_OPERAND || (form == FORM_SLOT_LOAD && opcode && *opcode == OP_LEA);
    return (struct target){is_direct ? TARGET_ADDRESS : TARGET_GOT_SLOT,
                           field_address(section, relocation) + 4 + signed_word(field) - relocation->addend};
}

/* lea word(%rip),%r11 */
static uint64_t read_loader_word(struct bytes code, uint64_t address)
{
    const uint8_t *lea = bytes_at(code, 0, 7);
    return lea && lea[1] == OP_LEA ? address + 7 + signed_word(lea + 3) : 0;
}

const struct arch arch_macho_x86_64 = {
    .format = BINARY_MACHO,
    .machine = MACHINE_X86_64,
    .rules = rules,
    .rule_count = COUNT_OF(rules),
    .dynamic = {.word = MACHO_ADDRESS_64, .relative = MACHO_REBASE},
    .read_target = read_target,
    .read_plt_slot = x86_64_read_plt_slot,
    .read_jump = x86_read_jump,
    .nop_size = x86_nop_size,
    .instruction_alignment = 1,
    .read_loader_word = read_loader_word,
    .is_code_fill = x86_is_code_fill,
};
