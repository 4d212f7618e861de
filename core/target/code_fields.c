#include "core/target/code_fields.h"

#include <elf.h>

#include "core/target/arm.h"

static const struct field_form forms[] = {{MACHINE_X86_64, R_X86_64_PLT32, 0, 4, true},
                                          {MACHINE_X86_64, R_X86_64_PC32, 0, 4, true},
                                          {MACHINE_X86_64, R_X86_64_GOTPCREL, 0, 4, false},
                                          {MACHINE_X86_64, R_X86_64_GOTPCRELX, 0, 4, false},
                                          {MACHINE_X86_64, R_X86_64_REX_GOTPCRELX, 0, 4, false},
                                          {MACHINE_X86_64, R_X86_64_GOTTPOFF, 0, 4, false},
                                          {MACHINE_X86_64, R_X86_64_TLSGD, 0, 4, false},
                                          {MACHINE_X86_64, R_X86_64_TLSLD, 0, 4, false},
                                          {MACHINE_I386, R_386_PLT32, UINT32_MAX, 4, true},
                                          {MACHINE_I386, R_386_PC32, UINT32_MAX, 4, true},
                                          {MACHINE_AARCH64, R_AARCH64_CALL26, 0, 0, true},
                                          {MACHINE_AARCH64, R_AARCH64_JUMP26, 0, 0, true},
                                          {MACHINE_ARM, R_ARM_CALL, ARM_BRANCH_MASK, 8, true},
                                          {MACHINE_ARM, R_ARM_JUMP24, ARM_BRANCH_MASK, 8, true},
                                          {MACHINE_ARM, R_ARM_THM_PC22, THUMB_BRANCH_MASK, 4, true},
                                          {MACHINE_ARM, R_ARM_THM_JUMP24, THUMB_BRANCH_MASK, 4, true},
                                          {MACHINE_ARM, R_ARM_THM_JUMP19, THUMB_CONDITIONAL_MASK, 4, true},
                                          {MACHINE_ARM, R_ARM_MOVW_ABS_NC, ARM_MOVE_MASK, 0, false},
                                          {MACHINE_ARM, R_ARM_MOVT_ABS, ARM_MOVE_MASK, 0, false},
                                          {MACHINE_ARM, R_ARM_THM_MOVW_ABS_NC, THUMB_MOVE_MASK, 0, false},
                                          {MACHINE_ARM, R_ARM_THM_MOVT_ABS, THUMB_MOVE_MASK, 0, false}};

const struct field_form *code_field_form(const struct arch *arch, uint32_t type)
{
    const struct field_form *first = arch->code_fields ? arch->code_fields : forms;
    const size_t count = arch->format == BINARY_ELF ? COUNT_OF(forms) : arch->code_field_count;
    for (const struct field_form *form = first; form < first + count; form++)
        if (form->machine == arch->machine && form->type == type)
            return form;
    return NULL;
}
