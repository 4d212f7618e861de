/* i386. Addends are kept in the fields, and position-independent code reaches data from the GOT's address. */
#include <elf.h>

#include "core/target/x86.h"

enum {
    FORM_GOT_LOAD = FORM_OWN,
    FORM_INITIAL_EXEC,
    FORM_GENERAL_DYNAMIC,
    FORM_LOCAL_DYNAMIC_OFFSET
};

enum {
    OP_PUSH_IMMEDIATE = 0x68,
    SUB_FROM_EAX = 0xe8 /* its ModRM byte */
};

static const struct relocation_rule rules[] = {
    [R_386_NONE] = {FORM_OPAQUE, 0, 0},
    [R_386_32] = {FORM_ABSOLUTE, 0, 4},
    [R_386_PC32] = {FORM_PC_RELATIVE, 0, 4},
    [R_386_GOT32] = {FORM_GOT_LOAD, 2, 4},
    [R_386_PLT32] = {FORM_PC_RELATIVE, 0, 4},
    [R_386_GOTOFF] = {FORM_GOT_RELATIVE, 0, 4},
    [R_386_GOTPC] = {FORM_GOT_BASE, 0, 4},
    [R_386_TLS_IE] = {FORM_INITIAL_EXEC, 2, 4},
    [R_386_TLS_GOTIE] = {FORM_INITIAL_EXEC, 2, 4},
    [R_386_TLS_LE] = {FORM_TP_OFFSET, 0, 4},
    /* Both run on through the call of ___tls_get_addr, and perhaps a nop. */
    [R_386_TLS_GD] = {FORM_GENERAL_DYNAMIC, 3, 10},
    [R_386_TLS_LDM] = {FORM_OPAQUE, 2, 10},
    [R_386_16] = {FORM_OPAQUE, 0, 2},
    [R_386_PC16] = {FORM_OPAQUE, 0, 2},
    [R_386_8] = {FORM_OPAQUE, 0, 1},
    [R_386_PC8] = {FORM_PC_RELATIVE, 0, 1},
    [R_386_TLS_LDO_32] = {FORM_LOCAL_DYNAMIC_OFFSET, 0, 4},
    [R_386_TLS_IE_32] = {FORM_OPAQUE, 2, 4},
    [R_386_TLS_LE_32] = {FORM_OPAQUE, 0, 4},
    [R_386_TLS_DTPOFF32] = {FORM_OPAQUE, 0, 4},
    [R_386_SIZE32] = {FORM_OPAQUE, 0, 4},
    [R_386_TLS_GOTDESC] = {FORM_INITIAL_EXEC, 2, 4},
    [R_386_TLS_DESC_CALL] = {FORM_OPAQUE, 0, 2},
    [R_386_GOT32X] = {FORM_GOT_LOAD, 2, 4},
};

static uint64_t implicit_addend(const struct relocated_section *section, const struct relocation *relocation,
                                unsigned form)
{
    (void)form;
    const uint8_t *field = input_near(section, relocation, 0, 4);
    return field ? signed_word(field) : 0;
}

/* `now` is the opcode, the ModRM byte and the field. Without a base register the field is an address. */
static struct target read_got_load(const struct relocated_section *section,
                                   const struct relocation *relocation)
{
    const uint8_t *was = input_near(section, relocation, -2, 2);
    const uint8_t *now = output_near(section, relocation, -2, 6);
    if (!was || !now)
        return NO_TARGET;
    const bool unchanged = memcmp(was, now, 2) == 0;
    const uint64_t value = signed_word(now + 2) - relocation->addend;
    const uint64_t after_field = field_address(section, relocation) + 4;
    const bool has_base = !x86_has_bare_field(now[1]);
    const uint64_t base = has_base ? section->got_address : 0;
    if (unchanged || now[0] == OP_LEA)
        return has_base && !base
                   ? NO_TARGET
                   : (struct target){unchanged ? TARGET_GOT_SLOT : TARGET_ADDRESS, base + value};
    if (now[0] == OP_JUMP || now[0] == OP_CALL)
        return (struct target){TARGET_ADDRESS, after_field - 1 + signed_word(now + 1)};
    if (was[0] == 0xff && (now[1] == OP_CALL || now[1] == OP_JUMP))
        return (struct target){TARGET_ADDRESS, after_field + signed_word(now + 2)};
    /* An instruction on registers alone, or a push, has the address as an immediate. */
    return now[1] >> 6 == 3 || now[1] == OP_PUSH_IMMEDIATE ? (struct target){TARGET_ADDRESS, value}
                                                           : NO_TARGET;
}

/* Relaxed to local-exec, it is `mov %gs:0,%eax` and a sub or an add of an immediate. It starts where the lea
 * did, which may have had a SIB byte. */
static struct target read_general_dynamic(const struct relocated_section *section,
                                          const struct relocation *relocation)
{
    const uint8_t *was = input_near(section, relocation, -2, 1);
    const uint8_t *now = was ? output_near(section, relocation, *was == OP_LEA ? -2 : -3, 12) : NULL;
    if (!now || memcmp(now, "\x65\xa1\0\0\0\0\x81", 7) != 0)
        return NO_TARGET;
    const uint64_t immediate = signed_word(now + 8);
    return (struct target){TARGET_TP_OFFSET,
                           (now[7] == SUB_FROM_EAX ? -immediate : immediate) - relocation->addend};
}

/* Where a load, or a descriptor's lea, became an immediate, the byte before the field has changed: the ModRM
 * byte, or the opcode of `mov address,%eax`. */
static struct target read_initial_exec(const struct relocated_section *section,
                                       const struct relocation *relocation, uint64_t value)
{
    const uint8_t *was = input_near(section, relocation, -1, 1);
    const uint8_t *now = output_near(section, relocation, -1, 1);
    if (!was || !now)
        return NO_TARGET;
    if (*was != *now)
        return (struct target){TARGET_TP_OFFSET, value};
    if (relocation->type == R_386_TLS_IE)
        return (struct target){TARGET_TP_OFFSET_SLOT, value};
    const bool is_slot = relocation->type == R_386_TLS_GOTIE && section->got_address;
    return is_slot ? (struct target){TARGET_TP_OFFSET_SLOT, section->got_address + value} : NO_TARGET;
}

static struct target read_target(const struct relocated_section *section, const struct relocation *relocation,
                                 unsigned form)
{
    const uint8_t *field = output_near(section, relocation, 0, 4);
    if (!field || !section->is_code)
        return NO_TARGET;
    const uint64_t value = signed_word(field) - relocation->addend;
    switch (form) {
    case FORM_GOT_LOAD:
        return read_got_load(section, relocation);
    case FORM_INITIAL_EXEC:
        return read_initial_exec(section, relocation, value);
    case FORM_GENERAL_DYNAMIC:
        return read_general_dynamic(section, relocation);
    default:
        return x86_local_dynamic_target(field, value);
    }
}

static bool is_absorbed(const struct relocated_section *section, const struct relocation *relocation)
{
    return relocation != section->relocations->items &&
           (relocation[-1].type == R_386_TLS_GD || relocation[-1].type == R_386_TLS_LDM);
}

/* `jmp *slot`, as in an executable that is not position-independent. */
static uint64_t read_plt_slot(struct bytes code, uint64_t address)
{
    (void)address;
    const uint8_t *jump = bytes_at(code, 0, 6);
    return jump && jump[0] == 0xff && jump[1] == 0x25 ? load_unsigned(jump + 2, 4, false) : 0;
}

const struct arch arch_i386 = {
    .machine = MACHINE_I386,
    .rules = rules,
    .rule_count = COUNT_OF(rules),
    .dynamic = {R_386_32, R_386_GLOB_DAT, R_386_JMP_SLOT, R_386_RELATIVE, R_386_IRELATIVE, R_386_COPY},
    .tls_below_pointer = true,
    .read_target = read_target,
    .implicit_addend = implicit_addend,
    .is_absorbed = is_absorbed,
    .read_plt_slot = read_plt_slot,
    .read_jump = x86_read_jump,
    .nop_size = x86_nop_size,
    .instruction_alignment = 1,
    .is_code_fill = x86_is_code_fill,
};
