/* Xtensa. Code loads addresses and large numbers from literals, of which GNU ld keeps each value once. It
 * also shortens calls that are in reach:
 *
 *     l32r a0, literal ; callx0 a0  ->  call0 f
 *
 * To keep what follows aligned, it then swaps instructions for their wide or narrow forms, and adds or
 * removes zeros where no code runs. None of that has a relocation. */
#include "core/target/xtensa.h"
#include "core/base/text.h"
#include "core/target/shrinking.h"

enum {
    FORM_OPERAND = FORM_OWN,
    FORM_LONG_CALL,
    FORM_LITERAL
};

/* <elf.h> has none of them. LITERAL_VALUE is no type of the ABI: see type_past_entry(). */
enum {
    NONE,
    WORD_32,
    RTLD,
    GLOB_DAT,
    JMP_SLOT,
    RELATIVE,
    PLT,
    ASM_EXPAND = 11,
    PCREL_32 = 14,
    GNU_VTINHERIT,
    GNU_VTENTRY,
    DIFF8,
    DIFF16,
    DIFF32,
    SLOT0_OP,
    SLOT0_ALT = 35,
    TLSDESC_FN = 50,
    TLSDESC_ARG,
    TLS_DTPOFF,
    TLS_TPOFF,
    TLS_FUNC,
    TLS_ARG,
    TLS_CALL,
    PDIFF8,
    PDIFF16,
    PDIFF32,
    NDIFF8,
    NDIFF16,
    NDIFF32,
    LITERAL_VALUE = 100
};

enum {
    LOOKAHEAD = 12, /* so many bytes of code tell where a pool of literals ends */
    MOST_FILL = 64,
    WIDE_NOP = 0x0020f0,
    OLD_NOP = 0x201110 /* or a1, a1, a1 */
};

static const struct relocation_rule rules[] = {
    [NONE] = {FORM_OPAQUE, 0, 0},          [WORD_32] = {FORM_ABSOLUTE, 0, 4},
    [PLT] = {FORM_OPAQUE, 0, 4},           [PCREL_32] = {FORM_PC_RELATIVE, 0, 4},
    [ASM_EXPAND] = {FORM_LONG_CALL, 0, 6}, [SLOT0_OP] = {FORM_OPERAND, 0, 0},
    [SLOT0_ALT] = {FORM_OPAQUE, 0, 3},     [LITERAL_VALUE] = {FORM_LITERAL, 0, 3},
    [GNU_VTINHERIT] = {FORM_OPAQUE, 0, 0}, [GNU_VTENTRY] = {FORM_OPAQUE, 0, 0},
    [DIFF8] = {FORM_OPAQUE, 0, 1},         [PDIFF8] = {FORM_OPAQUE, 0, 1},
    [NDIFF8] = {FORM_OPAQUE, 0, 1},        [DIFF16] = {FORM_OPAQUE, 0, 2},
    [PDIFF16] = {FORM_OPAQUE, 0, 2},       [NDIFF16] = {FORM_OPAQUE, 0, 2},
    [DIFF32] = {FORM_OPAQUE, 0, 4},        [PDIFF32] = {FORM_OPAQUE, 0, 4},
    [NDIFF32] = {FORM_OPAQUE, 0, 4},       [TLSDESC_FN] = {FORM_OPAQUE, 0, 4},
    [TLSDESC_ARG] = {FORM_OPAQUE, 0, 4},   [TLS_DTPOFF] = {FORM_OPAQUE, 0, 4},
    [TLS_TPOFF] = {FORM_OPAQUE, 0, 4},     [TLS_FUNC] = {FORM_OPAQUE, 0, 3},
    [TLS_ARG] = {FORM_OPAQUE, 0, 3},       [TLS_CALL] = {FORM_OPAQUE, 0, 3},
};

static uint64_t field_length(const struct relocated_section *section, const struct relocation *relocation,
                             unsigned form)
{
    (void)form;
    return xtensa_size(xtensa_instruction(section->input, relocation->offset));
}

/* A branch loses its distance. */
static uint32_t widened(uint32_t instruction)
{
    const uint32_t t = instruction >> 4 & 15;
    const uint32_t s = instruction >> 8 & 15;
    const uint32_t r = instruction >> 12 & 15;
    const uint32_t number = (t & 7) << 4 | r;
    switch (instruction & 15) {
    case 8: /* l32i.n */
        return 0x2002 | t << 4 | s << 8 | r << 16;
    case 9: /* s32i.n */
        return 0x6002 | t << 4 | s << 8 | r << 16;
    case 10: /* add.n */
        return 0x800000 | (instruction & 0xfff0);
    case 11: /* addi.n */
        return 0xc002 | r << 4 | s << 8 | (t ? t : 0xff) << 16;
    case 12: /* beqz.n and bnez.n; movi.n, from -32 to 95 */
        if (t & 8)
            return 0x16 | (t & 4) << 4 | s << 8;
        return 0xa002 | s << 4 | (number >= 96 ? 0x800f00 : 0) | number << 16;
    case 13: /* mov.n; ret.n and retw.n; nop.n */
        if (!r)
            return 0x200000 | t << 12 | s << 8 | s << 4;
        return t < 2 ? 0x80 | t << 4 : t == 3 ? WIDE_NOP : instruction;
    default:
        return instruction;
    }
}

struct comparison {
    const struct relocated_section *section;
    struct walk walk;
    uint32_t next_relocation, next_literal;
    unsigned fill; /* zeros that the output has had in a row, and the input has not */
};

static bool walk_zero(struct comparison *at)
{
    const uint8_t *now = bytes_at(at->section->output, at->walk.output, 1);
    if (!now || *now || at->fill++ == MOST_FILL || !at->walk.input)
        return false;
    walk_step(&at->walk, 0, 1);
    return true;
}

/* The two forms of an instruction differ in their first byte, so there is no need to know where each starts.
 */
static bool walk_plain(struct comparison *at)
{
    const struct relocated_section *section = at->section;
    const uint8_t *now_byte = bytes_at(section->output, at->walk.output, 1);
    const uint8_t was_byte = section->input.data[at->walk.input];
    if (now_byte && *now_byte == was_byte) {
        at->fill = 0;
        walk_step(&at->walk, 1, 1);
        return true;
    }
    const uint32_t was = xtensa_instruction(section->input, at->walk.input);
    const uint32_t now = xtensa_instruction(section->output, at->walk.output);
    if (xtensa_size(was) != xtensa_size(now) && widened(was) == widened(now))
        walk_step(&at->walk, xtensa_size(was), xtensa_size(now));
    else if (!was_byte && at->walk.input)
        walk_step(&at->walk, 1, 0);
    else
        return walk_zero(at);
    return true;
}

static bool walk_long_call(struct comparison *at)
{
    const struct relocated_section *section = at->section;
    const uint32_t call = xtensa_instruction(section->input, at->walk.input + 3);
    const uint32_t first = xtensa_instruction(section->output, at->walk.output);
    const unsigned kept = xtensa_is_call(first) ? 0 : xtensa_size(first);
    const uint32_t second = xtensa_instruction(section->output, at->walk.output + kept);
    if (xtensa_is_l32r(first) ? second != call
                              : (kept && widened(first) != WIDE_NOP && first != OLD_NOP) ||
                                    (second & 0x3f) != (5 | (call & 0x30)))
        return walk_zero(at);
    walk_step(&at->walk, 3, kept);
    walk_step(&at->walk, 3, 3);
    return true;
}

static bool walk_field(struct comparison *at, const struct relocation *relocation)
{
    const struct relocation *end = at->section->relocations->items + at->section->relocations->count;
    for (const struct relocation *other = relocation; other < end && other <= relocation + 1; other++) {
        if (other->offset == relocation->offset && other->type == ASM_EXPAND)
            return walk_long_call(at);
        relocation = other->offset == relocation->offset && other->type >= TLS_FUNC && other->type <= TLS_CALL
                         ? other
                         : relocation;
    }
    const struct relocation_rule rule = arch_rule(&arch_xtensa, relocation->type);
    if (rule.form < FORM_OWN) {
        walk_step(&at->walk, rule.length, rule.length);
        at->next_relocation++;
        return true;
    }
    const uint32_t was = xtensa_instruction(at->section->input, at->walk.input);
    const uint32_t now = xtensa_instruction(at->section->output, at->walk.output);
    if ((widened(was) ^ widened(now)) & (xtensa_is_call(was) || xtensa_is_jump(was) ? 0x3f : 0xff))
        return walk_zero(at);
    walk_step(&at->walk, xtensa_size(was), xtensa_size(now));
    return true;
}

static uint64_t next_literal_offset(struct comparison *at)
{
    const struct relocated_section *section = at->section;
    while (at->next_literal < section->own_entry_count &&
           section->own_entries[at->next_literal].offset < at->walk.input)
        at->next_literal++;
    return at->next_literal < section->own_entry_count ? section->own_entries[at->next_literal].offset
                                                       : section->input.size;
}

/* Up to the offset, or to the next literal if that comes first. */
static bool walk_code(struct comparison *at, uint64_t end)
{
    const struct relocation_list *list = at->section->relocations;
    end = smaller_of(end, next_literal_offset(at));
    while (at->walk.input < end) {
        while (at->next_relocation < list->count && list->items[at->next_relocation].offset < at->walk.input)
            at->next_relocation++;
        const bool is_field =
            at->next_relocation < list->count && list->items[at->next_relocation].offset == at->walk.input;
        if (!(is_field ? walk_field(at, &list->items[at->next_relocation]) : walk_plain(at)))
            return false;
    }
    return true;
}

/* With -mtext-section-literals they lie among the code. The pool ends where the code after it is found. */
static bool walk_pool(struct comparison *at)
{
    const uint64_t start = at->walk.input;
    struct comparison after = *at;
    after.walk.deletions = NULL;
    while (next_literal_offset(&after) == after.walk.input && after.walk.input < at->section->input.size)
        after.walk.input += XTENSA_LITERAL_SIZE;
    const uint64_t size = after.walk.input - start;
    const uint64_t first = at->walk.output - (at->section->address + at->walk.output) % XTENSA_LITERAL_SIZE;
    for (uint64_t kept = 0; kept <= size + XTENSA_LITERAL_SIZE; kept += XTENSA_LITERAL_SIZE) {
        struct comparison trial = after;
        trial.walk.output = first + kept;
        trial.fill = MOST_FILL;
        if (trial.walk.output < at->section->output.size && walk_code(&trial, after.walk.input + LOOKAHEAD)) {
            walk_step(&at->walk, size, first + kept - at->walk.output);
            return true;
        }
    }
    return false;
}

static struct target read_entry(const struct relocated_section *section, const struct relocation *relocation)
{
    const uint32_t now = xtensa_instruction(section->output, relocated_offset(section, relocation->offset));
    return xtensa_is_l32r(now)
               ? (struct target){TARGET_GOT_SLOT, xtensa_target(now, field_address(section, relocation))}
               : (struct target){TARGET_ADDRESS, 0};
}

/* A literal may be any word, so only the loads show where a section starts that opens with some. */
static bool opening_pool_is_loaded(const struct relocated_section *section)
{
    uint64_t end = 0;
    uint64_t next = section->address;
    for (const struct entry_use *use = section->own_entries;
         use < section->own_entries + section->own_entry_count && use->offset <= end; use++) {
        const struct target entry = read_entry(section, &section->relocations->items[use->relocation]);
        end = use->offset + XTENSA_LITERAL_SIZE;
        if (entry.kind == TARGET_GOT_SLOT && entry.value + XTENSA_LITERAL_SIZE == section->address)
            return false;
        next += entry.kind == TARGET_GOT_SLOT && entry.value == next ? XTENSA_LITERAL_SIZE : 0;
    }
    return next == section->address + relocated_offset(section, end);
}

static bool find_deletions(const struct relocated_section *section, deletion_list *deletions)
{
    struct comparison at = {.section = section, .walk = {deletions, 0, 0}};
    while (at.walk.input < section->input.size)
        if (!(next_literal_offset(&at) == at.walk.input ? walk_pool(&at)
                                                        : walk_code(&at, section->input.size)))
            return false;
    struct relocated_section shrunk = *section;
    shrunk.deletions = deletions->items;
    shrunk.deletion_count = deletions->count;
    return at.walk.input == section->input.size && at.walk.output <= at.walk.input &&
           (!section->own_entry_count || opening_pool_is_loaded(&shrunk));
}

static struct target read_target(const struct relocated_section *section, const struct relocation *relocation,
                                 unsigned form)
{
    const uint64_t offset = relocated_offset(section, relocation->offset + (form == FORM_LONG_CALL ? 3 : 0));
    const uint32_t now = xtensa_instruction(section->output, offset);
    const uint64_t address = xtensa_target(now, section->address + offset);
    if (form == FORM_LITERAL)
        return xtensa_is_l32r(now) && space_word(section->space, address)
                   ? (struct target){TARGET_ADDRESS, space_word(section->space, address) - relocation->addend}
                   : NO_TARGET;
    return xtensa_is_call(now) || xtensa_is_jump(now)
               ? (struct target){TARGET_ADDRESS, address - relocation->addend}
               : NO_TARGET;
}

/* A literal among the code may have gone, so it is read through its loads alone. */
static bool is_absorbed(const struct relocated_section *section, const struct relocation *relocation)
{
    return section->own_entry_count && relocation->type == WORD_32;
}

/* gas names them .literal, .literal.f and .iram1.literal. */
static unsigned entry_size(const char *name)
{
    return text_has_stem(name, ".literal") || text_ends_with(name, ".literal") ||
                   text_starts_with(name, ".gnu.linkonce.literal.")
               ? XTENSA_LITERAL_SIZE
               : 0;
}

static uint32_t type_past_entry(const struct relocated_section *section, const struct relocation *relocation,
                                const char *table)
{
    (void)table;
    return relocation->type == SLOT0_OP &&
                   xtensa_is_l32r(xtensa_instruction(section->input, relocation->offset))
               ? LITERAL_VALUE
               : 0;
}

/* Big-endian cores order the fields of an instruction the other way. */
static const struct arch big_endian_twin = {.machine = MACHINE_XTENSA};

const struct arch arch_xtensa = {
    .machine = MACHINE_XTENSA,
    .big_endian_twin = &big_endian_twin,
    .rules = rules,
    .rule_count = COUNT_OF(rules),
    .dynamic = {WORD_32, GLOB_DAT, JMP_SLOT, RELATIVE, 0, 0},
    .word_with_stored_addend = WORD_32,
    .read_target = read_target,
    .field_length = field_length,
    .is_absorbed = is_absorbed,
    .find_deletions = find_deletions,
    .rewrites_plain_code = true,
    .instruction_alignment = 1,
    .entry_size = entry_size,
    .type_past_entry = type_past_entry,
    .read_entry = read_entry,
    .shares_entries = true,
};
