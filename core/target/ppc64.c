/* PowerPC64, in both ABIs and byte orders. Code reaches data from r2, which points into the TOC, and mostly
 * through an entry of its object's .toc. Linkers take the entry out of the way where they can:
 *
 *     addis r3, r2, entry@ha ; ld r3, entry@l(r3)  ->  nop ; addi r3, r2, symbol
 *
 * In ELFv1 a pointer to a function leads to its descriptor in .opd, which holds the address of the code. */
#include <elf.h>

#include "core/base/text.h"
#include "core/target/ppc64.h"

enum {
    FORM_BRANCH = FORM_OWN,
    FORM_CALL, /* the nop after it may come to restore r2 */
    FORM_LOW,
    FORM_TOC_LOW,
    FORM_SLOT_LOW,
    FORM_TP_LOW,
    FORM_TLS_USE,
    FORM_PREFIXED,
    FORM_PREFIXED_SLOT,
    FORM_PREFIXED_TP,
    FORM_SLOT_AND_USE /* the linker may do the work of a later instruction here, and leave a nop there */
};

/* Types that older <elf.h> lack. */
enum {
    REL24_NOTOC = 116,
    ADDR64_LOCAL,
    ENTRY,
    PLTSEQ,
    PLTCALL,
    PLTSEQ_NOTOC,
    PLTCALL_NOTOC,
    PCREL_OPT,
    REL24_P9NOTOC,
    PCREL34 = 132,
    GOT_PCREL34,
    PLT_PCREL34,
    PLT_PCREL34_NOTOC,
    TPREL34 = 146,
    DTPREL34,
    GOT_TLSGD_PCREL34,
    GOT_TLSLD_PCREL34,
    GOT_TPREL_PCREL34,
    GOT_DTPREL_PCREL34
};

enum {
    TP_BIAS = 0x7000,
    TOC_ENTRY_SIZE = 8,
    DESCRIPTOR_SIZE = 24,
    LONGEST_STUB = 40,
    MFLR_R12 = 0x7d8802a6,
    MTCTR_R12 = 0x7d8903a6
};

#define HALF                                                                                                 \
    {                                                                                                        \
        FORM_OPAQUE, 0, 2                                                                                    \
    }

/* In code, a field is widened to whole instructions. */
static const struct relocation_rule rules[] = {
    [R_PPC64_NONE] = {FORM_OPAQUE, 0, 0},
    [R_PPC64_ADDR32] = {FORM_ABSOLUTE, 0, 4},
    [R_PPC64_UADDR32] = {FORM_ABSOLUTE, 0, 4},
    [R_PPC64_ADDR64] = {FORM_ABSOLUTE, 0, 8},
    [R_PPC64_UADDR64] = {FORM_ABSOLUTE, 0, 8},
    [ADDR64_LOCAL] = {FORM_OPAQUE, 0, 8},
    [R_PPC64_REL32] = {FORM_PC_RELATIVE, 0, 4},
    [R_PPC64_REL64] = {FORM_PC_RELATIVE, 0, 8},
    [R_PPC64_TOC] = {FORM_OPAQUE, 0, 8},
    [R_PPC64_TPREL64] = {FORM_OPAQUE, 0, 8},
    [R_PPC64_DTPMOD64] = {FORM_OPAQUE, 0, 8},
    [R_PPC64_DTPREL64] = {FORM_OPAQUE, 0, 8},
    [R_PPC64_REL24] = {FORM_CALL, 0, 0},
    [REL24_NOTOC] = {FORM_BRANCH, 0, 4},
    [REL24_P9NOTOC] = {FORM_BRANCH, 0, 4},
    [R_PPC64_REL14] = {FORM_BRANCH, 0, 4},
    [R_PPC64_REL14_BRTAKEN] = {FORM_BRANCH, 0, 4},
    [R_PPC64_REL14_BRNTAKEN] = {FORM_BRANCH, 0, 4},
    [R_PPC64_ADDR16_HA] = HALF,
    [R_PPC64_ADDR16_LO] = {FORM_LOW, 0, 2},
    [R_PPC64_ADDR16_LO_DS] = {FORM_LOW, 0, 2},
    [R_PPC64_REL16_HA] = HALF,
    [R_PPC64_REL16_LO] = HALF,
    [R_PPC64_TOC16_HA] = HALF,
    [R_PPC64_TOC16] = {FORM_TOC_LOW, 0, 2},
    [R_PPC64_TOC16_DS] = {FORM_TOC_LOW, 0, 2},
    [R_PPC64_TOC16_LO] = {FORM_TOC_LOW, 0, 2},
    [R_PPC64_TOC16_LO_DS] = {FORM_TOC_LOW, 0, 2},
    [R_PPC64_GOT16_HA] = HALF,
    [R_PPC64_GOT16_DS] = {FORM_SLOT_LOW, 0, 2},
    [R_PPC64_GOT16_LO_DS] = {FORM_SLOT_LOW, 0, 2},
    [R_PPC64_TPREL16_HA] = HALF,
    [R_PPC64_TPREL16] = {FORM_TP_LOW, 0, 2},
    [R_PPC64_TPREL16_DS] = {FORM_TP_LOW, 0, 2},
    [R_PPC64_TPREL16_LO] = {FORM_TP_LOW, 0, 2},
    [R_PPC64_TPREL16_LO_DS] = {FORM_TP_LOW, 0, 2},
    [R_PPC64_GOT_TPREL16_HA] = HALF,
    [R_PPC64_GOT_TPREL16_DS] = HALF,
    [R_PPC64_GOT_TPREL16_LO_DS] = HALF,
    [R_PPC64_TLS] = {FORM_TLS_USE, 0, 1},
    [R_PPC64_TLSGD] = {FORM_OPAQUE, 0, 8},
    [R_PPC64_TLSLD] = {FORM_OPAQUE, 0, 8},
    [R_PPC64_TOCSAVE] = {FORM_OPAQUE, 0, 4},
    [ENTRY] = {FORM_OPAQUE, 0, 8},
    [PLTSEQ] = {FORM_OPAQUE, 0, 4},
    [PLTCALL] = {FORM_OPAQUE, 0, 8},
    [PLTSEQ_NOTOC] = {FORM_OPAQUE, 0, 4},
    [PLTCALL_NOTOC] = {FORM_OPAQUE, 0, 4},
    [PCREL_OPT] = {FORM_SLOT_AND_USE, 0, 0},
    [PCREL34] = {FORM_PREFIXED, 0, 8},
    [GOT_PCREL34] = {FORM_PREFIXED_SLOT, 0, 8},
    [PLT_PCREL34] = {FORM_OPAQUE, 0, 8},
    [PLT_PCREL34_NOTOC] = {FORM_OPAQUE, 0, 8},
    [TPREL34] = {FORM_PREFIXED_TP, 0, 8},
    [DTPREL34] = {FORM_OPAQUE, 0, 8},
    [GOT_TLSGD_PCREL34] = {FORM_OPAQUE, 0, 8},
    [GOT_TLSLD_PCREL34] = {FORM_OPAQUE, 0, 8},
    [GOT_TPREL_PCREL34] = {FORM_OPAQUE, 0, 8},
    [GOT_DTPREL_PCREL34] = {FORM_OPAQUE, 0, 8},
};

static uint32_t input_word(const struct relocated_section *section, const struct relocation *relocation,
                           uint64_t distance)
{
    return ppc_word(section->input, (relocation->offset & ~UINT64_C(3)) + distance, section->big_endian);
}

static uint32_t output_word(const struct relocated_section *section, const struct relocation *relocation,
                            uint64_t distance)
{
    return ppc_word(section->output, (relocation->offset & ~UINT64_C(3)) + distance, section->big_endian);
}

static uint64_t field_length(const struct relocated_section *section, const struct relocation *relocation,
                             unsigned form)
{
    if (form == FORM_CALL)
        return input_word(section, relocation, 4) == PPC_NOP ? 8 : 4;
    const uint64_t use = relocation->addend ? relocation->addend : 8;
    return use + (ppc_opcode(input_word(section, relocation, use)) == PPC_PREFIX ? 8 : 4);
}

static bool saves_toc(uint32_t instruction)
{
    return instruction == 0xf8410018 || instruction == 0xf8410028;
}

/* GNU ld saves r2 in a nop of the prologue, which the relocation of some call points out. */
static bool may_differ(const struct relocated_section *section, uint64_t offset)
{
    return section->is_code &&
           ppc_word(section->input, offset & ~UINT64_C(3), section->big_endian) == PPC_NOP &&
           saves_toc(ppc_word(section->output, offset & ~UINT64_C(3), section->big_endian));
}

/* Whether it may be the first instruction of a stub. */
static bool opens_stub(uint32_t first, uint32_t second)
{
    const bool is_scratch = ppc_result(first) == PPC_REGISTER_ENTRY || ppc_result(first) == 11;
    if (first == PPC_NOP) /* which aligns a prefixed instruction */
        return ppc_opcode(second) == PPC_PREFIX;
    if (ppc_opcode(first) == PPC_PREFIX)
        return ppc_result(second) == PPC_REGISTER_ENTRY;
    return saves_toc(first) || first == MFLR_R12 ||
           (is_scratch && ppc_base(first) == PPC_REGISTER_TOC &&
            (ppc_opcode(first) == PPC_ADDIS || ppc_opcode(first) == PPC_LD));
}

struct stub {
    unsigned size; /* 0 if it is none */
    uint64_t slot; /* that it jumps through, if that can be told */
};

/* A stub may save r2, then loads r12 from a slot or computes it, and jumps. */
static struct stub read_stub(struct bytes code, uint64_t address, uint64_t toc, bool big_endian)
{
    if (!opens_stub(ppc_word(code, 0, big_endian), ppc_word(code, 4, big_endian)))
        return (struct stub){0, 0};
    uint64_t upper = toc;
    uint64_t slot = 0;
    bool has_destination = false;
    for (unsigned at = 0; at < LONGEST_STUB; at += 4) {
        const uint32_t word = ppc_word(code, at, big_endian);
        const uint32_t opcode = ppc_opcode(word);
        if ((word == PPC_BCTR && has_destination) || (opcode == PPC_BRANCH && !(word & 1)))
            return (struct stub){at + 4, has_destination ? slot : 0};
        if (opcode == PPC_PREFIX) {
            const uint32_t next = ppc_word(code, at + 4, big_endian);
            slot = ppc_opcode(next) == PPC_ADDI ? 0 : address + at + ppc_prefixed_immediate(word, next);
            at += 4;
        } else if (word == MFLR_R12) {
            upper = toc = 0;
        } else if ((opcode == PPC_ADDIS || opcode == PPC_ADDI) && toc && !slot) {
            upper += ppc_immediate(word);
        } else if (opcode == PPC_LD && ppc_result(word) == PPC_REGISTER_ENTRY && toc) {
            slot = upper + ppc_immediate(word);
        } else if (opcode == PPC_BRANCH || (opcode == PPC_LAST_ACCESS && !saves_toc(word))) {
            break;
        }
        has_destination |= word == MTCTR_R12;
    }
    return (struct stub){0, 0};
}

struct ppc_callee ppc_callee_at(const struct address_space *space, uint64_t address, uint64_t toc)
{
    const struct bytes before = space_bytes(space, address - PPC_LOCAL_ENTRY);
    if (ppc_sets_toc(ppc_word(before, 0, space->big_endian), ppc_word(before, 4, space->big_endian)))
        return (struct ppc_callee){TARGET_BRANCH, address - PPC_LOCAL_ENTRY};
    const struct stub stub = read_stub(space_bytes(space, address), address, toc, space->big_endian);
    if (stub.size)
        return (struct ppc_callee){stub.slot ? TARGET_GOT_SLOT : TARGET_NONE, stub.slot};
    return (struct ppc_callee){TARGET_BRANCH, address};
}

/* A slot holds the addend too. One that the loader fills from another file holds 0. */
static struct target through_slot(const struct relocated_section *section,
                                  const struct relocation *relocation, uint64_t slot)
{
    const uint64_t value = space_word(section->space, slot);
    return value ? (struct target){TARGET_ADDRESS, value - relocation->addend}
                 : (struct target){TARGET_GOT_SLOT, slot};
}

static bool is_tls_call(const struct relocated_section *section, const struct relocation *relocation)
{
    return relocation > section->relocations->items && relocation[-1].offset == relocation->offset &&
           (relocation[-1].type == R_PPC64_TLSGD || relocation[-1].type == R_PPC64_TLSLD);
}

/* Only a call that restores r2 is sure to go through the PLT, and not to a function that looks like a stub.
 * A conditional branch reaches so little that it may need a stub in the smallest program. */
static struct target read_branch(const struct relocated_section *section, const struct relocation *relocation)
{
    const uint32_t branch = output_word(section, relocation, 0);
    if (ppc_opcode(branch) != ppc_opcode(input_word(section, relocation, 0)) ||
        is_tls_call(section, relocation))
        return NO_TARGET;
    const uint64_t destination = ppc_branch_target(branch, field_address(section, relocation));
    const struct ppc_callee callee = ppc_callee_at(section->space, destination, section->got_address);
    const bool restores_toc =
        input_word(section, relocation, 4) == PPC_NOP && output_word(section, relocation, 4) != PPC_NOP;
    if (callee.kind == TARGET_GOT_SLOT && restores_toc)
        return through_slot(section, relocation, callee.address);
    if (callee.kind != TARGET_BRANCH || restores_toc ||
        (relocation->addend && callee.address != destination) ||
        (ppc_opcode(branch) == PPC_CONDITIONAL &&
         ppc_opcode(ppc_word(space_bytes(section->space, destination), 0, section->big_endian)) ==
             PPC_BRANCH))
        return NO_TARGET;
    return (struct target){TARGET_BRANCH, callee.address - relocation->addend};
}

/* What the instruction and the addis of its partner add to a register. The addis goes if it would add 0. */
static bool read_halves(const struct relocated_section *section, const struct relocation *relocation,
                        uint32_t upper_type, uint64_t base, uint64_t *offset)
{
    const uint32_t low = output_word(section, relocation, 0);
    *offset = ppc_immediate(low);
    if (ppc_opcode(low) != PPC_ADDI && ppc_opcode(low) < PPC_FIRST_ACCESS)
        return false;
    if (base && ppc_base(low) == base)
        return true;
    const struct relocation *partner = find_partner(section, relocation, upper_type);
    const uint32_t high = partner ? output_word(section, partner, 0) : 0;
    *offset += ppc_immediate(high);
    return ppc_opcode(high) == PPC_ADDIS && ppc_base(high) == base;
}

static struct target read_entry(const struct relocated_section *section, const struct relocation *relocation)
{
    uint64_t offset = 0;
    if (arch_rule(&arch_ppc64, relocation->type).form != FORM_SLOT_LOW || !section->got_address ||
        !read_halves(section, relocation, R_PPC64_GOT16_HA, PPC_REGISTER_TOC, &offset))
        return NO_TARGET;
    const bool is_bypassed =
        ppc_opcode(output_word(section, relocation, 0)) != ppc_opcode(input_word(section, relocation, 0));
    return (struct target){is_bypassed ? TARGET_ADDRESS : TARGET_GOT_SLOT, section->got_address + offset};
}

/* Relaxed to local-exec, the load of the offset has become the addis, and its use has the lower half. */
static struct target read_tls_use(const struct relocated_section *section,
                                  const struct relocation *relocation)
{
    uint64_t offset = 0;
    if (relocation->offset % 4 == 0 &&
        read_halves(section, relocation, R_PPC64_GOT_TPREL16_LO_DS, PPC_REGISTER_TP, &offset))
        return (struct target){TARGET_TP_OFFSET, offset + TP_BIAS - relocation->addend};
    return NO_TARGET;
}

static struct target read_prefixed(const struct relocated_section *section,
                                   const struct relocation *relocation, unsigned form)
{
    const uint32_t prefix = output_word(section, relocation, 0);
    const uint32_t instruction = output_word(section, relocation, 4);
    const uint64_t immediate = ppc_prefixed_immediate(prefix, instruction);
    if (form == FORM_PREFIXED_TP)
        return (struct target){TARGET_TP_OFFSET, immediate + TP_BIAS - relocation->addend};
    const bool may_be_merged = relocation + 1 < section->relocations->items + section->relocations->count &&
                               relocation[1].type == PCREL_OPT;
    if (!ppc_is_pc_relative(prefix) || may_be_merged)
        return NO_TARGET;
    const uint64_t address = field_address(section, relocation) + immediate;
    return form == FORM_PREFIXED_SLOT && ppc_opcode(instruction) != PPC_ADDI
               ? through_slot(section, relocation, address)
               : (struct target){TARGET_ADDRESS, address - relocation->addend};
}

static struct target read_target(const struct relocated_section *section, const struct relocation *relocation,
                                 unsigned form)
{
    uint64_t offset = 0;
    switch (section->is_code ? form : FORM_OPAQUE) {
    case FORM_BRANCH:
    case FORM_CALL:
        return read_branch(section, relocation);
    case FORM_LOW:
        return read_halves(section, relocation, R_PPC64_ADDR16_HA, 0, &offset)
                   ? (struct target){TARGET_ADDRESS, offset - relocation->addend}
                   : NO_TARGET;
    case FORM_TOC_LOW:
        return section->got_address &&
                       read_halves(section, relocation, R_PPC64_TOC16_HA, PPC_REGISTER_TOC, &offset)
                   ? (struct target){TARGET_ADDRESS, section->got_address + offset - relocation->addend}
                   : NO_TARGET;
    case FORM_SLOT_LOW: {
        const struct target entry = read_entry(section, relocation);
        return entry.kind == TARGET_GOT_SLOT ? through_slot(section, relocation, entry.value)
                                             : (struct target){entry.kind, entry.value - relocation->addend};
    }
    case FORM_TP_LOW:
        return read_halves(section, relocation, R_PPC64_TPREL16_HA, PPC_REGISTER_TP, &offset)
                   ? (struct target){TARGET_TP_OFFSET, offset + TP_BIAS - relocation->addend}
                   : NO_TARGET;
    case FORM_TLS_USE:
        return read_tls_use(section, relocation);
    case FORM_PREFIXED:
    case FORM_PREFIXED_SLOT:
    case FORM_PREFIXED_TP:
        return read_prefixed(section, relocation, form);
    default:
        return NO_TARGET;
    }
}

/* A large program may have several TOCs. An ELFv2 function computes its own, from r12 or from 0. */
static uint64_t read_got_base(const struct relocated_section *section)
{
    vector_each (relocation, section->relocations) {
        const uint32_t high = relocation->type == R_PPC64_REL16_HA ? output_word(section, relocation, 0) : 0;
        const uint32_t low = high ? output_word(section, relocation, 4) : 0;
        if (ppc_opcode(high) == PPC_ADDIS && ppc_sets_toc(high, low) &&
            relocation->addend == relocation->offset % 4)
            return (ppc_base(high) ? field_address(section, relocation) & ~UINT64_C(3) : 0) +
                   ppc_immediate(high) + ppc_immediate(low);
    }
    return 0;
}

static struct thunk read_thunk_in(struct bytes code, uint64_t address, bool big_endian)
{
    const uint32_t first = ppc_word(code, 0, big_endian);
    if (ppc_opcode(first) == PPC_BRANCH && !(first & 3))
        return (struct thunk){ppc_branch_target(first, address), 4};
    return (struct thunk){0, read_stub(code, address, 0, big_endian).size};
}

static struct thunk read_big_endian_thunk(struct bytes code, uint64_t address)
{
    return read_thunk_in(code, address, true);
}

static struct thunk read_little_endian_thunk(struct bytes code, uint64_t address)
{
    return read_thunk_in(code, address, false);
}

/* Zeros, nops, and lld's trap. */
static bool is_code_fill(struct bytes bytes)
{
    for (uint64_t at = 0; at < bytes.size; at += 4) {
        const uint32_t big = ppc_word(bytes, at, true);
        const uint32_t little = ppc_word(bytes, at, false);
        if (big && big != PPC_NOP && little != PPC_NOP && big != 0x7fe00008 && little != 0x7fe00008)
            return false;
    }
    return bytes.size % 4 == 0;
}

static unsigned entry_size(const char *name)
{
    return text_equals(name, ".toc") ? TOC_ENTRY_SIZE : text_equals(name, ".opd") ? DESCRIPTOR_SIZE : 0;
}

/* An entry of .toc is a GOT slot that the compiler made. */
static uint32_t type_past_entry(const struct relocated_section *section, const struct relocation *relocation,
                                const char *table)
{
    const unsigned size = entry_size(table);
    if (size != TOC_ENTRY_SIZE || !section->is_code)
        return size == DESCRIPTOR_SIZE ? relocation->type : 0;
    if (relocation->type == R_PPC64_TOC16_HA)
        return R_PPC64_GOT16_HA;
    return arch_rule(&arch_ppc64, relocation->type).form == FORM_TOC_LOW ? R_PPC64_GOT16_LO_DS : 0;
}

#define PPC64_MEMBERS                                                                                        \
    .machine = MACHINE_PPC64, .rules = rules, .rule_count = COUNT_OF(rules),                                 \
    .dynamic = {R_PPC64_ADDR64,   R_PPC64_GLOB_DAT,  R_PPC64_JMP_SLOT,                                       \
                R_PPC64_RELATIVE, R_PPC64_IRELATIVE, R_PPC64_COPY},                                          \
    .branch_reach = 24 << 20, .fields_are_instructions = true, .read_target = read_target,                   \
    .read_got_base = read_got_base, .field_length = field_length, .may_differ = may_differ,                  \
    .instruction_alignment = 4, .is_code_fill = is_code_fill, .entry_size = entry_size,                      \
    .type_past_entry = type_past_entry, .read_entry = read_entry

static const struct arch big_endian_twin = {PPC64_MEMBERS, .read_thunk = read_big_endian_thunk};
const struct arch arch_ppc64 = {PPC64_MEMBERS, .read_thunk = read_little_endian_thunk,
                                .big_endian_twin = &big_endian_twin};
