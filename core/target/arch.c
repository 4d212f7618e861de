#include "core/target/arch.h"

const struct arch *arch_for(enum binary_format format, enum machine machine, bool big_endian)
{
    static const struct arch *const known[] = {
        &arch_coff_x86_64, &arch_coff_aarch64, &arch_macho_x86_64, &arch_macho_arm64, &arch_x86_64,
        &arch_i386,        &arch_aarch64,      &arch_arm,          &arch_riscv,       &arch_ppc64,
        &arch_s390,        &arch_loongarch,    &arch_avr,          &arch_xtensa,      NULL};
    static const struct arch unknown = {0};
    for (const struct arch *const *arch = known; *arch; arch++)
        if ((*arch)->machine == machine && (*arch)->format == format)
            return big_endian && (*arch)->big_endian_twin ? (*arch)->big_endian_twin : *arch;
    return &unknown;
}

/* With no rule to go by: in data, a word. In code, the instruction around the offset and the next one, which
 * PowerPC and others rewrite after a call. */
static struct field presumed_field(const struct relocated_section *section, uint64_t offset)
{
    if (section->is_code)
        return (struct field){offset & ~UINT64_C(3), align_up(offset + 1, 4) + 4};
    return (struct field){offset, offset + (section->is_64 ? 8 : 4)};
}

struct field arch_field(const struct arch *arch, const struct relocated_section *section,
                        const struct relocation *relocation)
{
    const struct relocation_rule rule = arch_rule(arch, relocation->type);
    const uint64_t offset = relocation->offset;
    struct field field = {offset - smaller_of(rule.before, offset), offset + rule.length};
    if (rule.form == FORM_UNLISTED)
        field = presumed_field(section, offset);
    else if (!rule.length && arch->field_length)
        field.end =
            offset + smaller_of(arch->field_length(section, relocation, rule.form), section->input.size);
    if (arch->fields_are_instructions && section->is_code && field.start < field.end)
        field = (struct field){field.start & ~UINT64_C(3), align_up(field.end, 4)};
    field.end = smaller_of(field.end, section->input.size);
    return field;
}

static struct target read_plain_field(const struct relocated_section *section,
                                      const struct relocation *relocation, struct relocation_rule rule)
{
    const uint8_t *at = output_near(section, relocation, 0, rule.length);
    if (!at)
        return NO_TARGET;
    const uint64_t field = load_unsigned(at, rule.length, section->big_endian);
    const uint64_t distance = sign_extend(field, 8U * rule.length) - relocation->addend;
    switch (rule.form) {
    case FORM_ABSOLUTE:
        return (struct target){TARGET_ADDRESS, field - relocation->addend};
    case FORM_PC_RELATIVE:
        return (struct target){TARGET_ADDRESS, field_address(section, relocation) + distance};
    case FORM_GOT_RELATIVE:
        return section->got_address ? (struct target){TARGET_ADDRESS, section->got_address + distance}
                                    : NO_TARGET;
    case FORM_IMAGE_RELATIVE:
        return (struct target){TARGET_ADDRESS, section->image_base + (uint32_t)distance};
    case FORM_SECTION_RELATIVE:
        return (struct target){section->is_code ? TARGET_DTP_OFFSET : TARGET_ADDRESS, distance};
    case FORM_GOT_BASE:
        return NO_TARGET;
    case FORM_TP_OFFSET:
        return (struct target){TARGET_TP_OFFSET, distance};
    default:
        return (struct target){TARGET_DTP_OFFSET, distance};
    }
}

struct target arch_read_target(const struct arch *arch, const struct relocated_section *section,
                               const struct relocation *relocation)
{
    const struct relocation_rule rule = arch_rule(arch, relocation->type);
    if (rule.form <= FORM_OPAQUE || (arch->is_absorbed && arch->is_absorbed(section, relocation)))
        return NO_TARGET;
    struct target target = rule.form < FORM_OWN ? read_plain_field(section, relocation, rule)
                                                : arch->read_target(section, relocation, rule.form);
    if (target.kind == TARGET_ADDRESS && section->space && section->space->descriptors_size) {
        const uint64_t address = space_past_descriptor(section->space, target.value + relocation->addend);
        target = address ? (struct target){TARGET_ADDRESS, address - relocation->addend} : NO_TARGET;
    }
    return target;
}

uint64_t arch_read_got_base(const struct arch *arch, const struct relocated_section *section)
{
    if (arch->read_got_base)
        return arch->read_got_base(section);
    vector_each (relocation, section->relocations) {
        const struct relocation_rule rule = arch_rule(arch, relocation->type);
        if (rule.form == FORM_GOT_BASE)
            return read_plain_field(section, relocation,
                                    (struct relocation_rule){FORM_PC_RELATIVE, 0, rule.length})
                .value;
    }
    return 0;
}

uint64_t arch_implicit_addend(const struct arch *arch, const struct relocated_section *section,
                              const struct relocation *relocation)
{
    const struct relocation_rule rule = arch_rule(arch, relocation->type);
    if (rule.form >= FORM_OWN)
        return arch->implicit_addend ? arch->implicit_addend(section, relocation, rule.form) : 0;
    const uint8_t *at = input_near(section, relocation, 0, rule.length);
    const unsigned bits = 8U * rule.length;
    if (rule.form <= FORM_OPAQUE || !bits || !at)
        return 0;
    const unsigned lead =
        rule.form == FORM_PC_RELATIVE && arch->pc_lead ? arch->pc_lead(relocation->type) : 0;
    return sign_extend(load_unsigned(at, rule.length, section->big_endian), bits) - lead;
}

uint64_t uleb128_length(const struct relocated_section *section, const struct relocation *relocation)
{
    struct cursor cursor = {.bytes = section->input, .at = relocation->offset};
    cursor_uleb128(&cursor);
    return cursor.at - relocation->offset;
}

static const struct relocation *find_nearest(const struct relocated_section *section,
                                             const struct relocation *relocation, uint32_t type,
                                             bool is_relative)
{
    const struct relocation_list *list = section->relocations;
    const uint32_t here = (uint32_t)(relocation - list->items);
    for (uint32_t step = 2; step <= 2 * PARTNER_DISTANCE; step++) {
        const uint32_t index = step % 2 ? here + step / 2 : here - step / 2;
        if (index >= list->count)
            continue;
        const struct relocation *other = &list->items[index];
        const uint64_t addend = relocation->addend + (is_relative ? other->offset - relocation->offset : 0);
        if (other->type == type && other->symbol == relocation->symbol && other->addend == addend)
            return other;
    }
    return NULL;
}

const struct relocation *find_partner(const struct relocated_section *section,
                                      const struct relocation *relocation, uint32_t type)
{
    return find_nearest(section, relocation, type, false);
}

const struct relocation *find_relative_partner(const struct relocated_section *section,
                                               const struct relocation *relocation, uint32_t type)
{
    return find_nearest(section, relocation, type, true);
}
