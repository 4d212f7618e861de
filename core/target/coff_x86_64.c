/* x86-64 in PE/COFF. Addends are in the fields, and linkers rewrite no instruction. */
#include "core/target/code_fields.h"
#include "core/target/x86.h"

/* IMAGE_REL_AMD64_ */
enum {
    ABSOLUTE,
    ADDR64,
    ADDR32,
    ADDR32NB,
    REL32, /* counts from the end of its field, and REL32_n from n bytes further */
    REL32_1,
    REL32_2,
    REL32_3,
    REL32_4,
    REL32_5,
    SECTION,
    SECREL,
    SECREL7
};

static const struct relocation_rule rules[] = {
    [ABSOLUTE] = {FORM_OPAQUE, 0, 0},     [ADDR64] = {FORM_ABSOLUTE, 0, 8},
    [ADDR32] = {FORM_ABSOLUTE, 0, 4},     [ADDR32NB] = {FORM_IMAGE_RELATIVE, 0, 4},
    [REL32] = {FORM_PC_RELATIVE, 0, 4},   [REL32_1] = {FORM_PC_RELATIVE, 0, 4},
    [REL32_2] = {FORM_PC_RELATIVE, 0, 4}, [REL32_3] = {FORM_PC_RELATIVE, 0, 4},
    [REL32_4] = {FORM_PC_RELATIVE, 0, 4}, [REL32_5] = {FORM_PC_RELATIVE, 0, 4},
    [SECTION] = {FORM_OPAQUE, 0, 2},      [SECREL] = {FORM_SECTION_RELATIVE, 0, 4},
    [SECREL7] = {FORM_OPAQUE, 0, 1},
};

static const struct field_form code_fields[] = {
    {MACHINE_X86_64, REL32, UINT32_MAX, 4, true},   {MACHINE_X86_64, REL32_1, UINT32_MAX, 5, true},
    {MACHINE_X86_64, REL32_2, UINT32_MAX, 6, true}, {MACHINE_X86_64, REL32_3, UINT32_MAX, 7, true},
    {MACHINE_X86_64, REL32_4, UINT32_MAX, 8, true}, {MACHINE_X86_64, REL32_5, UINT32_MAX, 9, true},
};

static unsigned pc_lead(uint32_t type)
{
    return 4 + type - REL32;
}

/* jmp *slot(%rip) */
static struct thunk read_import_thunk(struct bytes code, uint64_t address)
{
    const uint8_t *jump = bytes_at(code, 0, 6);
    return jump && jump[0] == 0xff && jump[1] == 0x25 ? (struct thunk){address + 6 + signed_word(jump + 2), 6}
                                                      : (struct thunk){0, 0};
}

const struct arch arch_coff_x86_64 = {
    .format = BINARY_COFF,
    .machine = MACHINE_X86_64,
    .relative_word = REL32,
    .rules = rules,
    .rule_count = COUNT_OF(rules),
    .code_fields = code_fields,
    .code_field_count = COUNT_OF(code_fields),
    .pc_lead = pc_lead,
    .read_import_thunk = read_import_thunk,
    .read_jump = x86_read_jump,
    .instruction_alignment = 1,
    .is_code_fill = x86_is_code_fill,
};
