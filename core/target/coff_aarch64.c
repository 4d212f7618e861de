/* ARM64 in PE/COFF. An addend is in its instruction's immediate: in adrp it counts bytes, not pages, and the
 * instruction for the low 12 bits has only that much of it. */
#include "core/target/aarch64.h"
#include "core/target/code_fields.h"

/* IMAGE_REL_ARM64_ */
enum {
    ABSOLUTE,
    ADDR32,
    ADDR32NB,
    BRANCH26,
    PAGEBASE_REL21,
    REL21,
    PAGEOFFSET_12A,
    PAGEOFFSET_12L,
    SECREL,
    SECREL_LOW12A,
    SECREL_HIGH12A,
    SECREL_LOW12L,
    TOKEN,
    SECTION,
    ADDR64,
    BRANCH19,
    BRANCH14,
    REL32
};

enum {
    FORM_BRANCH = FORM_OWN,
    FORM_CONDITIONAL_BRANCH,
    FORM_TEST_BRANCH,
    FORM_ADR,
    FORM_PAGE,
    FORM_LOW_BITS,
    FORM_TLS_LOW_BITS
};

enum {
    ADR_MASK = 0x60ffffe0,
    LOW_BITS_MASK = 0x003ffc00,
    IMPORT_THUNK_SIZE = 12
};

static const struct relocation_rule rules[] = {
    [ABSOLUTE] = {FORM_OPAQUE, 0, 0},
    [ADDR32] = {FORM_ABSOLUTE, 0, 4},
    [ADDR32NB] = {FORM_IMAGE_RELATIVE, 0, 4},
    [BRANCH26] = {FORM_BRANCH, 0, 4},
    [PAGEBASE_REL21] = {FORM_PAGE, 0, 4},
    [REL21] = {FORM_ADR, 0, 4},
    [PAGEOFFSET_12A] = {FORM_LOW_BITS, 0, 4},
    [PAGEOFFSET_12L] = {FORM_LOW_BITS, 0, 4},
    [SECREL] = {FORM_SECTION_RELATIVE, 0, 4},
    [SECREL_LOW12A] = {FORM_TLS_LOW_BITS, 0, 4},
    [SECREL_HIGH12A] = {FORM_OPAQUE, 0, 4},
    [SECREL_LOW12L] = {FORM_TLS_LOW_BITS, 0, 4},
    [TOKEN] = {FORM_OPAQUE, 0, 4},
    [SECTION] = {FORM_OPAQUE, 0, 2},
    [ADDR64] = {FORM_ABSOLUTE, 0, 8},
    [BRANCH19] = {FORM_CONDITIONAL_BRANCH, 0, 4},
    [BRANCH14] = {FORM_TEST_BRANCH, 0, 4},
    [REL32] = {FORM_PC_RELATIVE, 0, 4},
};

static const struct field_form code_fields[] = {
    {MACHINE_AARCH64, BRANCH26, 0x03ffffff, 0, true},
    {MACHINE_AARCH64, PAGEBASE_REL21, ADR_MASK, 0, false},
    {MACHINE_AARCH64, REL21, ADR_MASK, 0, false},
    {MACHINE_AARCH64, PAGEOFFSET_12A, LOW_BITS_MASK, 0, false},
    {MACHINE_AARCH64, PAGEOFFSET_12L, LOW_BITS_MASK, 0, false},
};

static uint64_t adr_immediate(uint32_t instruction)
{
    return adr_result(instruction & ~(UINT32_C(1) << 31), 0);
}

/* The whole addend is in the nearest adrp of the symbol that agrees in the low bits. */
static uint64_t addend_of_pair(const struct relocated_section *section, const struct relocation *relocation)
{
    const struct relocation_list *list = section->relocations;
    const uint64_t low = low_bits(instruction_in(section->input, relocation->offset));
    const uint32_t here = (uint32_t)(relocation - list->items);
    for (uint32_t step = 2; step <= 2 * PARTNER_DISTANCE; step++) {
        const uint32_t index = step % 2 ? here + step / 2 : here - step / 2;
        const struct relocation *other = index < list->count ? &list->items[index] : NULL;
        if (!other || other->type != PAGEBASE_REL21 || other->symbol != relocation->symbol)
            continue;
        const uint64_t whole = adr_immediate(instruction_in(section->input, other->offset));
        if ((whole & ~PAGE_MASK) == low)
            return whole;
    }
    return low;
}

static uint64_t implicit_addend(const struct relocated_section *section, const struct relocation *relocation,
                                unsigned form)
{
    const uint32_t instruction = instruction_in(section->input, relocation->offset);
    if (form == FORM_ADR || form == FORM_PAGE)
        return adr_immediate(instruction);
    if (form == FORM_LOW_BITS)
        return addend_of_pair(section, relocation);
    return form == FORM_TLS_LOW_BITS ? low_bits(instruction) : 0;
}

/* Linkers add no carry from an addend to the high half, so a field with one says nothing. */
static struct target read_tls_pair(const struct relocated_section *section,
                                   const struct relocation *relocation)
{
    const struct relocation *high =
        relocation->addend ? NULL : find_partner(section, relocation, SECREL_HIGH12A);
    return high ? (struct target){TARGET_DTP_OFFSET, low_bits(instruction_of(section, high)) << 12 |
                                                         low_bits(instruction_of(section, relocation))}
                : NO_TARGET;
}

static struct target read_target(const struct relocated_section *section, const struct relocation *relocation,
                                 unsigned form)
{
    const uint32_t instruction = instruction_of(section, relocation);
    const uint64_t here = field_address(section, relocation);
    uint64_t address = 0;
    switch (form) {
    case FORM_BRANCH:
        return (struct target){TARGET_BRANCH, branch_destination(instruction, here)};
    case FORM_CONDITIONAL_BRANCH:
        return (struct target){TARGET_BRANCH, literal_address(instruction, here)};
    case FORM_TEST_BRANCH:
        return (struct target){TARGET_BRANCH, here + (sign_extend(instruction >> 5, 14) << 2)};
    case FORM_ADR:
        return (struct target){TARGET_ADDRESS, adr_result(instruction, here) - relocation->addend};
    case FORM_LOW_BITS:
        return aarch64_read_pair(section, relocation, PAGEBASE_REL21, &address)
                   ? (struct target){TARGET_ADDRESS, address - relocation->addend}
                   : NO_TARGET;
    case FORM_TLS_LOW_BITS:
        return read_tls_pair(section, relocation);
    default:
        return NO_TARGET;
    }
}

static unsigned pc_lead(uint32_t type)
{
    (void)type;
    return 4;
}

/* adrp x16, ldr x16 and br x16 */
static struct thunk read_import_thunk(struct bytes code, uint64_t address)
{
    return is_adrp(instruction_in(code, 0)) && is_load_or_store(instruction_in(code, 4)) &&
                   instruction_in(code, 8) == BR_X16
               ? (struct thunk){aarch64_read_plt_slot(code, address), IMPORT_THUNK_SIZE}
               : (struct thunk){0, 0};
}

/* Some releases of lld fill code with x86's int3 on every machine. */
static bool is_code_fill(struct bytes bytes)
{
    uint64_t traps = 0;
    while (traps < bytes.size && bytes.data[traps] == 0xcc)
        traps++;
    return traps == bytes.size || aarch64_is_code_fill(bytes);
}

const struct arch arch_coff_aarch64 = {
    .format = BINARY_COFF,
    .machine = MACHINE_AARCH64,
    .rules = rules,
    .rule_count = COUNT_OF(rules),
    .code_fields = code_fields,
    .code_field_count = COUNT_OF(code_fields),
    .branch_reach = 100 << 20,
    .read_target = read_target,
    .implicit_addend = implicit_addend,
    .pc_lead = pc_lead,
    .read_thunk = aarch64_read_thunk,
    .read_import_thunk = read_import_thunk,
    .instruction_alignment = 4,
    .is_code_fill = is_code_fill,
};
