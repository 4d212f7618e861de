/* x86-64. Linkers turn loads through the GOT, and TLS sequences, into cheaper instructions; the opcode in the
 * output tells which form a field holds. */
#include <elf.h>

#include "core/target/x86.h"

enum {
    FORM_CALL = FORM_OWN,
    FORM_SIGNED_ABSOLUTE,
    FORM_GOT_LOAD,
    FORM_GOT_INDEX,
    FORM_INITIAL_EXEC,
    FORM_GENERAL_DYNAMIC,
    FORM_TLS_DESCRIPTOR,
    FORM_LOCAL_DYNAMIC_OFFSET
};

/* The APX types, which older <elf.h> lack. The number is how far the instruction starts before the field. */
enum {
    CODE_4_GOTPCRELX = 43,
    CODE_4_GOTTPOFF,
    CODE_4_GOTPC32_TLSDESC,
    CODE_5_GOTPCRELX,
    CODE_5_GOTTPOFF,
    CODE_5_GOTPC32_TLSDESC,
    CODE_6_GOTPCRELX,
    CODE_6_GOTTPOFF,
    CODE_6_GOTPC32_TLSDESC
};

static const struct relocation_rule rules[] = {
    [R_X86_64_NONE] = {FORM_OPAQUE, 0, 0},
    [R_X86_64_64] = {FORM_ABSOLUTE, 0, 8},
    [R_X86_64_PC32] = {FORM_PC_RELATIVE, 0, 4},
    [R_X86_64_GOT32] = {FORM_OPAQUE, 0, 4},
    [R_X86_64_PLT32] = {FORM_CALL, 0, 4},
    [R_X86_64_GOTPCREL] = {FORM_GOT_LOAD, 3, 4},
    [R_X86_64_32] = {FORM_ABSOLUTE, 0, 4},
    [R_X86_64_32S] = {FORM_SIGNED_ABSOLUTE, 0, 4},
    [R_X86_64_16] = {FORM_OPAQUE, 0, 2},
    [R_X86_64_PC16] = {FORM_PC_RELATIVE, 0, 2},
    [R_X86_64_8] = {FORM_OPAQUE, 0, 1},
    [R_X86_64_PC8] = {FORM_PC_RELATIVE, 0, 1},
    [R_X86_64_DTPMOD64] = {FORM_OPAQUE, 0, 8},
    [R_X86_64_DTPOFF64] = {FORM_OPAQUE, 0, 8},
    [R_X86_64_TPOFF64] = {FORM_OPAQUE, 0, 8},
    [R_X86_64_TLSGD] = {FORM_GENERAL_DYNAMIC, 4, 12},
    [R_X86_64_TLSLD] = {FORM_OPAQUE, 3, 9},
    [R_X86_64_DTPOFF32] = {FORM_LOCAL_DYNAMIC_OFFSET, 0, 4},
    [R_X86_64_GOTTPOFF] = {FORM_INITIAL_EXEC, 3, 4},
    [R_X86_64_TPOFF32] = {FORM_TP_OFFSET, 0, 4},
    [R_X86_64_PC64] = {FORM_PC_RELATIVE, 0, 8},
    [R_X86_64_GOTOFF64] = {FORM_GOT_RELATIVE, 0, 8},
    [R_X86_64_GOTPC32] = {FORM_GOT_BASE, 0, 4},
    [R_X86_64_GOT64] = {FORM_GOT_INDEX, 0, 8},
    [R_X86_64_GOTPCREL64] = {FORM_OPAQUE, 0, 8},
    [R_X86_64_GOTPC64] = {FORM_GOT_BASE, 0, 8},
    [R_X86_64_GOTPLT64] = {FORM_OPAQUE, 0, 8},
    /* In the large model's TLS call, an add and a call follow the field and are replaced with it. */
    [R_X86_64_PLTOFF64] = {FORM_OPAQUE, 0, 13},
    [R_X86_64_SIZE32] = {FORM_OPAQUE, 0, 4},
    [R_X86_64_SIZE64] = {FORM_OPAQUE, 0, 8},
    [R_X86_64_GOTPC32_TLSDESC] = {FORM_TLS_DESCRIPTOR, 3, 4},
    [R_X86_64_TLSDESC_CALL] = {FORM_OPAQUE, 0, 3},
    [R_X86_64_GOTPCRELX] = {FORM_GOT_LOAD, 2, 4},
    [R_X86_64_REX_GOTPCRELX] = {FORM_GOT_LOAD, 3, 4},
    [CODE_4_GOTPCRELX] = {FORM_GOT_LOAD, 4, 4},
    [CODE_4_GOTTPOFF] = {FORM_INITIAL_EXEC, 4, 4},
    [CODE_4_GOTPC32_TLSDESC] = {FORM_TLS_DESCRIPTOR, 4, 4},
    [CODE_5_GOTPCRELX] = {FORM_GOT_LOAD, 5, 4},
    [CODE_5_GOTTPOFF] = {FORM_INITIAL_EXEC, 5, 4},
    [CODE_5_GOTPC32_TLSDESC] = {FORM_TLS_DESCRIPTOR, 5, 4},
    [CODE_6_GOTPCRELX] = {FORM_GOT_LOAD, 6, 4},
    [CODE_6_GOTTPOFF] = {FORM_INITIAL_EXEC, 6, 4},
    [CODE_6_GOTPC32_TLSDESC] = {FORM_TLS_DESCRIPTOR, 6, 4},
};

static struct target read_got_load(const struct relocated_section *section,
                                   const struct relocation *relocation, const uint8_t *field)
{
    const uint64_t base = field_address(section, relocation) - relocation->addend;
    const uint8_t *was = input_near(section, relocation, -2, 2);
    const uint8_t *now = output_near(section, relocation, -2, 6);
    if (!section->is_code || !was || !now || memcmp(was, now, 2) == 0)
        return (struct target){TARGET_GOT_SLOT, base + signed_word(field)};
    if (now[0] == OP_JUMP || now[0] == OP_CALL) /* the field moved back a byte, and a nop follows it */
        return (struct target){TARGET_ADDRESS, base - 1 + signed_word(now + 1)};
    if (now[0] == OP_LEA || (was[0] == 0xff && (now[1] == OP_CALL || now[1] == OP_JUMP)))
        return (struct target){TARGET_ADDRESS, base + signed_word(field)};
    /* Any instruction that no longer reads memory has the address as an immediate. */
    return x86_has_bare_field(now[1]) ? NO_TARGET
                                      : (struct target){TARGET_ADDRESS, load_unsigned(field, 4, false)};
}

/* A TLS offset is loaded from the GOT, or has become an immediate. */
static struct target read_tls_load(const struct relocated_section *section,
                                   const struct relocation *relocation, const uint8_t *field,
                                   bool was_descriptor)
{
    const uint8_t *now = output_near(section, relocation, -2, 2);
    if (!now)
        return NO_TARGET;
    if (!x86_has_bare_field(now[1]))
        return (struct target){TARGET_TP_OFFSET, signed_word(field)};
    if (was_descriptor && now[0] == OP_LEA)
        return NO_TARGET;
    return (struct target){TARGET_TP_OFFSET_SLOT,
                           field_address(section, relocation) + 4 + signed_word(field)};
}

/* Relaxed, it is `mov %fs:0,%rax` and then an add of an immediate or of a GOT slot. */
static struct target read_general_dynamic(const struct relocated_section *section,
                                          const struct relocation *relocation)
{
    const uint8_t *now = output_near(section, relocation, -4, 16);
    if (!now || memcmp(now, "\x64\x48\x8b\x04\x25", 5) != 0)
        return NO_TARGET;
    if (now[10] == 0x03)
        return (struct target){TARGET_TP_OFFSET_SLOT,
                               field_address(section, relocation) + 12 + signed_word(now + 12)};
    return (struct target){TARGET_TP_OFFSET, signed_word(now + 12)};
}

static struct target read_target(const struct relocated_section *section, const struct relocation *relocation,
                                 unsigned form)
{
    const uint8_t *field = output_near(section, relocation, 0, 4);
    if (!field)
        return NO_TARGET;
    const uint64_t value = signed_word(field) - relocation->addend;
    switch (form) {
    case FORM_CALL:
        return (struct target){TARGET_ADDRESS, field_address(section, relocation) + value};
    case FORM_SIGNED_ABSOLUTE:
        return (struct target){TARGET_ADDRESS, value};
    case FORM_GOT_LOAD:
        return read_got_load(section, relocation, field);
    case FORM_GOT_INDEX:
        return section->got_address ? (struct target){TARGET_GOT_SLOT, section->got_address + value}
                                    : NO_TARGET;
    case FORM_INITIAL_EXEC:
    case FORM_TLS_DESCRIPTOR:
        return read_tls_load(section, relocation, field, form == FORM_TLS_DESCRIPTOR);
    case FORM_GENERAL_DYNAMIC:
        return read_general_dynamic(section, relocation);
    default:
        return x86_local_dynamic_target(field, value);
    }
}

static bool is_absorbed(const struct relocated_section *section, const struct relocation *relocation)
{
    return relocation != section->relocations->items &&
           (relocation[-1].type == R_X86_64_TLSGD || relocation[-1].type == R_X86_64_TLSLD);
}

/* `jmp *slot(%rip)`, after an optional endbr64, mold's `mov $index,%r11d`, and a bnd prefix. */
uint64_t x86_64_read_plt_slot(struct bytes code, uint64_t address)
{
    static const struct {
        const char *start;
        unsigned start_size, size;
    } preludes[] = {{"\xf3\x0f\x1e\xfa", 4, 4}, {"\x41\xbb", 2, 6}, {"\xf2", 1, 1}};
    uint64_t at = 0;
    for (size_t i = 0; i < COUNT_OF(preludes); i++) {
        const uint8_t *start = bytes_at(code, at, preludes[i].start_size);
        if (start && memcmp(start, preludes[i].start, preludes[i].start_size) == 0)
            at += preludes[i].size;
    }
    const uint8_t *jump = bytes_at(code, at, 6);
    return jump && jump[0] == 0xff && jump[1] == 0x25 ? address + at + 6 + signed_word(jump + 2) : 0;
}

const struct arch arch_x86_64 = {
    .machine = MACHINE_X86_64,
    .relative_word = R_X86_64_PC32,
    .rules = rules,
    .rule_count = COUNT_OF(rules),
    .dynamic = {R_X86_64_64, R_X86_64_GLOB_DAT, R_X86_64_JUMP_SLOT, R_X86_64_RELATIVE, R_X86_64_IRELATIVE,
                R_X86_64_COPY},
    .tls_below_pointer = true,
    .read_target = read_target,
    .is_absorbed = is_absorbed,
    .read_plt_slot = x86_64_read_plt_slot,
    .read_jump = x86_read_jump,
    .nop_size = x86_nop_size,
    .instruction_alignment = 1,
    .closing_jumps_size = x86_closing_jumps_size,
    .is_code_fill = x86_is_code_fill,
};
