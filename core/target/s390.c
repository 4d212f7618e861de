/* s390 and s390x. Instructions take 2, 4 or 6 bytes, and their distances count halfwords from their start,
 * which the addend makes up for. */
#include <elf.h>

#include "core/target/s390.h"

enum {
    FORM_HALFWORDS = FORM_OWN,
    FORM_GOT_ENTRY, /* lgrl or larl of a slot; a linker may turn the first into a larl of the symbol */
    FORM_GOT_ADDRESS,
    FORM_GOT_DISPLACEMENT,
    FORM_TLS_ENTRY,
    FORM_TLS_DISPLACEMENT
};

/* Types that older <elf.h> lack. */
enum {
    PC12DBL = 62,
    PLT12DBL,
    PC24DBL,
    PLT24DBL
};

/* A call or larl of an undefined weak symbol may get another opcode, so that counts with the field. */
static const struct relocation_rule rules[] = {
    [R_390_NONE] = {FORM_OPAQUE, 0, 0},
    [R_390_8] = {FORM_OPAQUE, 0, 1},
    [R_390_12] = {FORM_OPAQUE, 0, 2},
    [R_390_16] = {FORM_OPAQUE, 0, 2},
    [R_390_20] = {FORM_OPAQUE, 0, 3},
    [R_390_32] = {FORM_ABSOLUTE, 0, 4},
    [R_390_64] = {FORM_ABSOLUTE, 0, 8},
    [R_390_PC16] = {FORM_PC_RELATIVE, 0, 2},
    [R_390_PC32] = {FORM_PC_RELATIVE, 0, 4},
    [R_390_PC64] = {FORM_PC_RELATIVE, 0, 8},
    [R_390_PLT32] = {FORM_PC_RELATIVE, 0, 4},
    [R_390_PLT64] = {FORM_PC_RELATIVE, 0, 8},
    [PC12DBL] = {FORM_OPAQUE, 0, 2},
    [PLT12DBL] = {FORM_OPAQUE, 0, 2},
    [R_390_PC16DBL] = {FORM_HALFWORDS, 0, 2},
    [R_390_PLT16DBL] = {FORM_HALFWORDS, 0, 2},
    [PC24DBL] = {FORM_HALFWORDS, 0, 3},
    [PLT24DBL] = {FORM_HALFWORDS, 0, 3},
    [R_390_PC32DBL] = {FORM_HALFWORDS, 2, 4},
    [R_390_PLT32DBL] = {FORM_HALFWORDS, 2, 4},
    [R_390_GOT12] = {FORM_OPAQUE, 0, 2},
    [R_390_GOT16] = {FORM_OPAQUE, 0, 2},
    [R_390_GOT20] = {FORM_GOT_DISPLACEMENT, 2, 4},
    [R_390_GOT32] = {FORM_OPAQUE, 0, 4},
    [R_390_GOT64] = {FORM_OPAQUE, 0, 8},
    [R_390_GOTENT] = {FORM_GOT_ENTRY, 2, 4},
    [R_390_GOTOFF16] = {FORM_GOT_RELATIVE, 0, 2},
    [R_390_GOTOFF32] = {FORM_GOT_RELATIVE, 0, 4},
    [R_390_GOTOFF64] = {FORM_GOT_RELATIVE, 0, 8},
    [R_390_GOTPC] = {FORM_OPAQUE, 0, 8},
    [R_390_GOTPCDBL] = {FORM_GOT_ADDRESS, 0, 4},
    [R_390_GOTPLT12] = {FORM_OPAQUE, 0, 2},
    [R_390_GOTPLT16] = {FORM_OPAQUE, 0, 2},
    [R_390_GOTPLT20] = {FORM_OPAQUE, 0, 3},
    [R_390_GOTPLT32] = {FORM_OPAQUE, 0, 4},
    [R_390_GOTPLT64] = {FORM_OPAQUE, 0, 8},
    [R_390_GOTPLTENT] = {FORM_GOT_ENTRY, 2, 4},
    [R_390_PLTOFF16] = {FORM_GOT_RELATIVE, 0, 2},
    [R_390_PLTOFF32] = {FORM_GOT_RELATIVE, 0, 4},
    [R_390_PLTOFF64] = {FORM_GOT_RELATIVE, 0, 8},
    [R_390_TLS_LOAD] = {FORM_OPAQUE, 0, 6},
    [R_390_TLS_GDCALL] = {FORM_OPAQUE, 0, 6},
    [R_390_TLS_LDCALL] = {FORM_OPAQUE, 0, 6},
    [R_390_TLS_GD32] = {FORM_OPAQUE, 0, 4},
    [R_390_TLS_GD64] = {FORM_OPAQUE, 0, 8},
    [R_390_TLS_GOTIE12] = {FORM_OPAQUE, 0, 2},
    [R_390_TLS_GOTIE20] = {FORM_TLS_DISPLACEMENT, 0, 3},
    [R_390_TLS_GOTIE32] = {FORM_OPAQUE, 0, 4},
    [R_390_TLS_GOTIE64] = {FORM_OPAQUE, 0, 8},
    [R_390_TLS_LDM32] = {FORM_OPAQUE, 0, 4},
    [R_390_TLS_LDM64] = {FORM_OPAQUE, 0, 8},
    [R_390_TLS_IE32] = {FORM_OPAQUE, 0, 4},
    [R_390_TLS_IE64] = {FORM_OPAQUE, 0, 8},
    [R_390_TLS_IEENT] = {FORM_TLS_ENTRY, 0, 4},
    [R_390_TLS_LE32] = {FORM_TP_OFFSET, 0, 4},
    [R_390_TLS_LE64] = {FORM_TP_OFFSET, 0, 8},
    [R_390_TLS_LDO32] = {FORM_OPAQUE, 0, 4},
    [R_390_TLS_LDO64] = {FORM_OPAQUE, 0, 8},
};

enum {
    LOAD_LONG = 0xe3, /* the first byte of lg, and its last */
    LG_TAIL = 0x04,
    NOP_BYTE = 0x07 /* twice, it is a branch that is never taken */
};

static bool is_absorbed(const struct relocated_section *section, const struct relocation *relocation)
{
    return relocation > section->relocations->items && relocation[-1].offset + 2 == relocation->offset &&
           (relocation[-1].type == R_390_TLS_GDCALL || relocation[-1].type == R_390_TLS_LDCALL);
}

static struct target read_displacement(const struct relocated_section *section,
                                       const struct relocation *relocation, unsigned form)
{
    const uint8_t *at = output_near(section, relocation, -2, 6);
    if (!at || !section->got_address || relocation->addend ||
        (form == FORM_GOT_DISPLACEMENT && (at[0] != LOAD_LONG || at[5] != LG_TAIL)))
        return NO_TARGET;
    return (struct target){form == FORM_GOT_DISPLACEMENT ? TARGET_GOT_SLOT : TARGET_TP_OFFSET_SLOT,
                           section->got_address + long_displacement(at)};
}

static struct target read_target(const struct relocated_section *section, const struct relocation *relocation,
                                 unsigned form)
{
    if (form == FORM_GOT_DISPLACEMENT || form == FORM_TLS_DISPLACEMENT)
        return read_displacement(section, relocation, form);
    const struct relocation_rule rule = rules[relocation->type];
    const uint8_t *now = output_near(section, relocation, -rule.before, rule.before + rule.length);
    const uint8_t *was = input_near(section, relocation, -rule.before, rule.before);
    if (!now || !was || form == FORM_GOT_ADDRESS)
        return NO_TARGET;
    const uint64_t address = field_address(section, relocation) +
                             halfwords_at(now + rule.before, rule.length) - relocation->addend;
    if (memcmp(now, was, rule.before) != 0)
        return form == FORM_GOT_ENTRY && is_larl(now) ? (struct target){TARGET_ADDRESS, address} : NO_TARGET;
    return (struct target){form == FORM_GOT_ENTRY   ? TARGET_GOT_SLOT
                           : form == FORM_TLS_ENTRY ? TARGET_TP_OFFSET_SLOT
                                                    : TARGET_ADDRESS,
                           address};
}

static uint64_t read_got_base(const struct relocated_section *section)
{
    vector_each (relocation, section->relocations) {
        const uint8_t *at =
            relocation->type == R_390_GOTPCDBL ? output_near(section, relocation, 0, 4) : NULL;
        if (at)
            return field_address(section, relocation) + halfwords_at(at, 4) - relocation->addend;
    }
    return 0;
}

/* larl %r1, slot; lg %r1, 0(%r1) */
static uint64_t read_plt_slot(struct bytes code, uint64_t address)
{
    const uint8_t *at = bytes_at(code, 0, 12);
    return at && is_larl(at) && at[6] == LOAD_LONG ? address + halfwords_at(at + 2, 4) : 0;
}

/* jg */
static struct thunk read_jump(struct bytes code, uint64_t address)
{
    const uint8_t *at = bytes_at(code, 0, 6);
    return at && at[0] == 0xc0 && at[1] == 0xf4 ? (struct thunk){address + halfwords_at(at + 2, 4), 6}
                                                : (struct thunk){0, 0};
}

static bool is_code_fill(struct bytes bytes)
{
    for (uint64_t at = 0; at < bytes.size; at++)
        if (bytes.data[at] && bytes.data[at] != NOP_BYTE)
            return false;
    return true;
}

const struct arch arch_s390 = {
    .machine = MACHINE_S390,
    .rules = rules,
    .rule_count = COUNT_OF(rules),
    .dynamic = {R_390_64, R_390_GLOB_DAT, R_390_JMP_SLOT, R_390_RELATIVE, R_390_IRELATIVE, R_390_COPY},
    .tls_below_pointer = true,
    .read_target = read_target,
    .read_got_base = read_got_base,
    .is_absorbed = is_absorbed,
    .read_jump = read_jump,
    .instruction_alignment = 2,
    .read_plt_slot = read_plt_slot,
    .is_code_fill = is_code_fill,
};
