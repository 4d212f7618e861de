/* Capstone spells the instructions. Where it has no decoder, as for RISC-V, their bytes stand in. */
#include <capstone/capstone.h>
#include <inttypes.h>

#include "core/analyze/listing/lines.h"
#include "core/base/hash.h"

enum {
    LONGEST_INSTRUCTION = 32,
    /* Written into an x86 field, to find its place in the text. */
    MARKER = 0x7e5ec0d0
};

struct disassembler {
    csh handle;
    cs_insn *instruction; /* null without a decoder */
    const struct body_reading *reading;
    struct arena *arena;
    bool is_x86, is_of_input;
};

static void open_capstone(struct disassembler *it, enum machine machine)
{
    const cs_arch arch = it->is_x86 ? CS_ARCH_X86 : machine == MACHINE_ARM ? CS_ARCH_ARM : CS_ARCH_ARM64;
    const cs_mode mode = machine == MACHINE_X86_64 ? CS_MODE_64
                         : machine == MACHINE_I386 ? CS_MODE_32
                                                   : CS_MODE_ARM;
    if ((!it->is_x86 && machine != MACHINE_ARM && machine != MACHINE_AARCH64) ||
        cs_open(arch, mode, &it->handle) != CS_ERR_OK)
        return;
    if (it->is_x86)
        cs_option(it->handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
    it->instruction = cs_malloc(it->handle);
}

static bool disassemble(const struct disassembler *it, const uint8_t *bytes, size_t size)
{
    uint64_t address = 0;
    return it->instruction && cs_disasm_iter(it->handle, &bytes, &size, &address, it->instruction) && !size;
}

/* Thumb's system instructions differ between the profiles, and Capstone takes one at a time. */
static bool disassemble_arm(const struct disassembler *it, const uint8_t *bytes, size_t size,
                            enum arm_mode mode)
{
    if (mode == MODE_DATA || !it->instruction)
        return false;
    cs_option(it->handle, CS_OPT_MODE, mode == MODE_THUMB ? CS_MODE_THUMB : CS_MODE_ARM);
    if (disassemble(it, bytes, size))
        return true;
    cs_option(it->handle, CS_OPT_MODE, CS_MODE_THUMB | CS_MODE_MCLASS);
    return mode == MODE_THUMB && disassemble(it, bytes, size);
}

static struct line spell(const struct disassembler *it, uint64_t offset, unsigned size,
                         const struct body_reference *references, uint32_t count)
{
    const struct code *code = &it->reading->code;
    const struct bytes own = {code->bytes.data + offset, size}; /* instruction_size() keeps it inside */
    uint8_t marked[LONGEST_INSTRUCTION];
    memcpy(marked, own.data, size);
    for (uint32_t i = 0; i < count && it->is_x86; i++)
        if (references[i].size >= 4 && range_fits(references[i].offset - offset, 4, size))
            store_unsigned(marked + (references[i].offset - offset), 4, false, MARKER + i);
    if (code->machine == MACHINE_ARM ? disassemble_arm(it, marked, size, code->modes[offset])
                                     : disassemble(it, marked, size)) {
        const cs_insn *found = it->instruction;
        return (struct line){offset, hash_string(found->mnemonic),
                             .text = arena_format(it->arena, "%s%s%s", found->mnemonic,
                                                  found->op_str[0] ? " " : "", found->op_str)};
    }
    if (it->is_x86 || size % 2)
        return (struct line){offset, size,
                             .text = arena_format(it->arena, ".byte %s", hex_text(it->arena, own))};
    const uint64_t word =
        load_unsigned(own.data, size, it->reading->big_endian && code->machine != MACHINE_RISCV);
    const uint64_t opcode = code->machine == MACHINE_RISCV ? word & (size == 4 ? 0x7f : 0xe003) : size;
    return (struct line){offset, opcode,
                         .text = arena_format(it->arena, "%s 0x%0*" PRIx64, size == 4 ? ".long" : ".short",
                                              (int)(2 * size), word)};
}

/* Where the number stands that a reference replaces: its marker, or else a last operand that is a bare
 * number. */
static const char *find_number(const struct disassembler *it, const char *text, uint32_t index,
                               size_t *length)
{
    const char *marker = arena_format(it->arena, "%#x", MARKER + index);
    const char *found = it->is_x86 ? strstr(text, marker) : NULL;
    *length = strlen(marker);
    if (found)
        return found;
    const char *last = strrchr(text, ' ');
    if (!last || (text[0] == '.' && strcmp(last, " 0x00000000") != 0) || !strchr("#0123456789-", last[1]))
        return NULL;
    *length = strlen(++last);
    return strspn(last, "#-x0123456789abcdef") == *length ? last : NULL;
}

static void name_reference(const struct disassembler *it, struct line *line, unsigned size,
                           const struct body_reference *reference, uint32_t index)
{
    struct referent referent = reference->referent;
    if (line->ending || (referent.kind == REFERENT_NAME && !referent.name))
        return;
    size_t length = 0;
    const char *number = find_number(it, line->text, index, &length);
    const char *before = number ? arena_copy(it->arena, line->text, (size_t)(number - line->text))
                                : arena_format(it->arena, "%s <", line->text);
    const char *after = number ? number + length : ">";
    if (it->is_of_input && strncmp(after, "(%rip)", strlen("(%rip)")) == 0)
        referent.offset += line->offset + size - reference->offset - 4;
    if (it->reading->code.machine == MACHINE_ARM && referent.offset == 1 && !it->is_of_input &&
        referent.kind != REFERENT_TEXT)
        referent.offset = 0; /* most likely the Thumb bit */
    if (referent.kind == REFERENT_SELF && referent.offset < it->reading->bytes.count)
        *line = (struct line){line->offset, line->opcode, before, after, referent.offset, 0};
    else
        line->text = arena_format(it->arena, "%s%s%s", before, referent_text(it->arena, &referent), after);
}

void lines_of_code(struct arena *arena, const struct body_reading *reading, bool is_of_input,
                   line_list *lines)
{
    const struct code *code = &reading->code;
    struct disassembler it = {.reading = reading,
                              .arena = arena,
                              .is_x86 = code->machine == MACHINE_X86_64 || code->machine == MACHINE_I386,
                              .is_of_input = is_of_input};
    open_capstone(&it, code->machine);
    uint32_t first = 0;
    for (uint64_t offset = 0; offset < code->bytes.size;) {
        const unsigned size = instruction_size(code, offset);
        uint32_t count = 0;
        while (first + count < reading->references.count &&
               reading->references.items[first + count].offset < offset + size)
            count++;
        const struct body_reference *references = count ? &reading->references.items[first] : NULL;
        struct line line = spell(&it, offset, size, references, count);
        for (uint32_t i = 0; i < count; i++)
            name_reference(&it, &line, size, &references[i], i);
        vector_push(lines, line);
        first += count;
        offset += size;
    }
    if (it.instruction) {
        cs_free(it.instruction, 1);
        cs_close(&it.handle);
    }
}
