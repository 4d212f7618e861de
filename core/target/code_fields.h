/* The relocations of code whose addends make up for the pc, or share their field with an opcode. */
#ifndef SECMAP_TARGET_CODE_FIELDS_H
#define SECMAP_TARGET_CODE_FIELDS_H

#include "core/target/arch.h"

struct field_form {
    uint16_t machine;
    uint16_t type;
    uint32_t mask;
    uint8_t bias;  /* how far the pc is ahead of the field, in code */
    bool is_plain; /* an assembler leaves it out within a section */
};

/* Null for any other relocation. */
const struct field_form *code_field_form(const struct arch *arch, uint32_t type);

/* Whether the instruction may go on after the field, which puts the pc further ahead. */
static inline bool code_field_may_have_tail(const struct arch *arch, uint32_t type)
{
    return arch->machine == MACHINE_X86_64 && type == arch->relative_word;
}

#endif
