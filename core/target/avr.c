/* AVR. Flash and RAM each have addresses from 0, of which most fields hold sixteen bits. With --relax, GNU ld
 * shortens calls, and deletes returns, which have no relocation:
 *
 *     call f ; ret  ->  rcall f ; ret  ->  rjmp f
 */
#include "core/target/avr.h"
#include "core/base/text.h"
#include "core/target/shrinking.h"

enum {
    FORM_JUMP = FORM_OWN,
    FORM_WORD,
    FORM_LOW_BYTE /* the relocation of the next byte up is its partner */
};

/* <elf.h> has none of them. */
enum {
    NONE,
    WORD_32,
    PCREL_7,
    PCREL_13,
    WORD_16,
    WORD_16_PM,
    LO8_LDI,
    HI8_LDI,
    HH8_LDI,
    LO8_LDI_NEG,
    HI8_LDI_NEG,
    HH8_LDI_NEG,
    LO8_LDI_PM,
    HI8_LDI_PM,
    HH8_LDI_PM,
    LO8_LDI_PM_NEG,
    HI8_LDI_PM_NEG,
    HH8_LDI_PM_NEG,
    CALL,
    LDI,
    DISPLACEMENT_6,
    ADIW_6,
    MS8_LDI,
    MS8_LDI_NEG,
    LO8_LDI_GS,
    HI8_LDI_GS,
    BYTE,
    BYTE_LO8,
    BYTE_HI8,
    BYTE_HLO8,
    DIFF8,
    DIFF16,
    DIFF32,
    LDS_STS_16,
    PORT6,
    PORT5,
    PCREL_32
};

#define INSTRUCTION                                                                                          \
    {                                                                                                        \
        FORM_OPAQUE, 0, 2                                                                                    \
    }

static const struct relocation_rule rules[] = {
    [NONE] = {FORM_OPAQUE, 0, 0},
    [WORD_32] = {FORM_ABSOLUTE, 0, 4},
    [PCREL_32] = {FORM_PC_RELATIVE, 0, 4},
    [PCREL_7] = {FORM_JUMP, 0, 2},
    [PCREL_13] = {FORM_JUMP, 0, 2},
    [CALL] = {FORM_JUMP, 0, 4},
    [WORD_16] = {FORM_WORD, 0, 2},
    [WORD_16_PM] = {FORM_WORD, 0, 2},
    [LO8_LDI] = {FORM_LOW_BYTE, 0, 2},
    [LO8_LDI_NEG] = {FORM_LOW_BYTE, 0, 2},
    [LO8_LDI_PM] = {FORM_LOW_BYTE, 0, 2},
    [LO8_LDI_PM_NEG] = {FORM_LOW_BYTE, 0, 2},
    [LO8_LDI_GS] = {FORM_LOW_BYTE, 0, 2},
    [HI8_LDI] = INSTRUCTION,
    [HI8_LDI_NEG] = INSTRUCTION,
    [HI8_LDI_PM] = INSTRUCTION,
    [HI8_LDI_PM_NEG] = INSTRUCTION,
    [HI8_LDI_GS] = INSTRUCTION,
    [HH8_LDI] = INSTRUCTION,
    [HH8_LDI_NEG] = INSTRUCTION,
    [HH8_LDI_PM] = INSTRUCTION,
    [HH8_LDI_PM_NEG] = INSTRUCTION,
    [MS8_LDI] = INSTRUCTION,
    [MS8_LDI_NEG] = INSTRUCTION,
    [LDI] = INSTRUCTION,
    [DISPLACEMENT_6] = INSTRUCTION,
    [ADIW_6] = INSTRUCTION,
    [LDS_STS_16] = INSTRUCTION,
    [PORT6] = INSTRUCTION,
    [PORT5] = INSTRUCTION,
    [BYTE] = {FORM_OPAQUE, 0, 1},
    [BYTE_LO8] = {FORM_OPAQUE, 0, 1},
    [BYTE_HI8] = {FORM_OPAQUE, 0, 1},
    [BYTE_HLO8] = {FORM_OPAQUE, 0, 1},
    [DIFF8] = {FORM_OPAQUE, 0, 1},
    [DIFF16] = {FORM_OPAQUE, 0, 2},
    [DIFF32] = {FORM_OPAQUE, 0, 4},
};

/* cpse, sbic, sbis, sbrc and sbrs. */
static bool skips_next(uint32_t word)
{
    return word >> 10 == 4 || (word & ~UINT32_C(0x2ff)) == 0x9900 || (word & ~UINT32_C(0x3f7)) == 0xfc00;
}

static bool is_branched_to(const struct relocated_section *section, uint64_t offset)
{
    vector_each (relocation, section->relocations)
        if (relocation->symbol != NO_ROW && section->symbols[relocation->symbol].section == section->row &&
            section->symbols[relocation->symbol].value + relocation->addend == offset)
            return true;
    return false;
}

/* A ret after a jump is deleted unless something can reach it. If one is there all the same, it may be the
 * next function's, and only a linker that is seen to relax would have deleted this one. */
static bool return_is_deleted(const struct relocated_section *section, const struct walk *walk, uint64_t jump,
                              bool was_relaxed)
{
    if (avr_word(section->input, walk->input) != AVR_RET)
        return false;
    if (avr_word(section->output, walk->output) != AVR_RET)
        return true;
    const bool is_ambiguous = walk->input + 2 == section->input.size;
    return is_ambiguous && was_relaxed && !skips_next(avr_word(section->input, jump - 2)) &&
           !is_branched_to(section, walk->input);
}

/* In a table of vectors, a nop takes the place of the word that a shorter jump saves. */
static bool walk_jump(const struct relocated_section *section, struct walk *walk)
{
    const uint64_t start = walk->input;
    const uint32_t was = avr_word(section->input, start);
    const uint32_t now = avr_word(section->output, walk->output);
    if (!avr_is_short_jump(now) && !(avr_is_long_jump(now) && avr_is_long_jump(was)))
        return false;
    const unsigned length = avr_is_long_jump(was) ? 4 : 2;
    const bool became_jump = avr_is_call(was) && !avr_is_call(now);
    if (avr_is_call(was) != avr_is_call(now) &&
        !(became_jump && avr_word(section->input, start + length) == AVR_RET))
        return false;
    const bool is_padded =
        length == 4 &&
        (text_equals(section->name, ".vectors") || text_equals(section->name, ".jumptables")) &&
        !avr_word(section->output, walk->output + 2);
    walk_step(walk, length, avr_is_long_jump(now) || is_padded ? 4 : 2);
    if (!avr_is_call(now) && return_is_deleted(section, walk, start, became_jump || walk->deletions->count))
        walk_step(walk, 2, 0);
    return true;
}

static bool walk_field(const struct relocated_section *section, struct walk *walk,
                       const struct relocation *relocation)
{
    const struct relocation_rule rule = arch_rule(&arch_avr, relocation->type);
    const uint32_t was = avr_word(section->input, walk->input);
    const uint32_t now = avr_word(section->output, walk->output);
    if (rule.form == FORM_JUMP && !avr_is_branch(was))
        return (avr_is_long_jump(was) || avr_is_short_jump(was)) && walk_jump(section, walk);
    const bool has_immediate = relocation->type >= LO8_LDI && relocation->type <= HI8_LDI_GS &&
                               relocation->type != DISPLACEMENT_6 && relocation->type != ADIW_6;
    if ((was ^ now) & (rule.form == FORM_JUMP ? 0xfc07 : has_immediate ? 0xf0f0 : 0))
        return false;
    walk_step(walk, rule.length, rule.length);
    return true;
}

/* Ahead of an .align or .org, nops make up for what was deleted. */
static bool walk_plain(const struct relocated_section *section, struct walk *walk)
{
    const uint8_t *now = bytes_at(section->output, walk->output, 1);
    if (now && *now == section->input.data[walk->input] &&
        !(walk->output < walk->input && walk->input % 2 == 0 && !avr_word(section->output, walk->output) &&
          avr_word(section->input, walk->input)))
        walk_step(walk, 1, 1);
    else if (walk->output < walk->input && !avr_word(section->output, walk->output))
        walk_step(walk, 0, 2);
    else if (walk->output < walk->input && !avr_word(section->input, walk->input))
        walk_step(walk, 2, 0);
    else
        return false;
    return true;
}

static bool find_deletions(const struct relocated_section *section, deletion_list *deletions)
{
    struct walk walk = {deletions, 0, 0};
    vector_each (relocation, section->relocations) {
        while (walk.input < relocation->offset)
            if (!walk_plain(section, &walk))
                return false;
        if (walk.input == relocation->offset && walk.input < section->input.size &&
            !walk_field(section, &walk, relocation))
            return false;
    }
    while (walk.input < section->input.size)
        if (!walk_plain(section, &walk))
            return false;
    return walk.input == section->input.size;
}

/* An address of code counts words, and past 128 KiB it is that of a jump in .trampolines. */
static struct target target_of(const struct relocation *relocation, uint64_t field)
{
    const uint32_t type = relocation->type;
    const uint64_t value = (type == LO8_LDI_NEG || type == LO8_LDI_PM_NEG ? -field : field) & 0xffff;
    if (type == WORD_16_PM || type == LO8_LDI_GS)
        return (struct target){TARGET_BRANCH, 2 * value - relocation->addend};
    if (type == LO8_LDI_PM || type == LO8_LDI_PM_NEG)
        return (struct target){TARGET_LOW_16, 2 * value - relocation->addend};
    return (struct target){TARGET_LOW_16, value - relocation->addend};
}

static struct target read_target(const struct relocated_section *section, const struct relocation *relocation,
                                 unsigned form)
{
    const uint64_t offset = relocated_offset(section, relocation->offset);
    const uint32_t word = avr_word(section->output, offset);
    if (word == UINT32_MAX)
        return NO_TARGET;
    if (form == FORM_JUMP)
        return (struct target){TARGET_ADDRESS, avr_destination(bytes_slice(section->output, offset,
                                                                           section->output.size - offset),
                                                               section->address + offset) -
                                                   relocation->addend};
    if (form == FORM_WORD)
        return target_of(relocation, word);
    const struct relocation *partner = find_partner(section, relocation, relocation->type + 1);
    return partner ? target_of(
                         relocation,
                         avr_immediate(avr_word(section->output, relocated_offset(section, partner->offset)))
                                 << 8 |
                             avr_immediate(word))
                   : NO_TARGET;
}

static struct thunk read_thunk(struct bytes code, uint64_t address)
{
    const uint32_t word = avr_word(code, 0);
    return avr_is_long_jump(word) && !avr_is_call(word) ? (struct thunk){avr_destination(code, address), 4}
                                                        : (struct thunk){0, 0};
}

const struct arch arch_avr = {
    .machine = MACHINE_AVR,
    .rules = rules,
    .rule_count = COUNT_OF(rules),
    .branch_reach = 128 << 10,
    .read_target = read_target,
    .find_deletions = find_deletions,
    .rewrites_plain_code = true,
    .read_thunk = read_thunk,
    .instruction_alignment = 2,
};
