#include "core/place/bodies/input_source.h"

#include "core/base/memory.h"
#include "core/base/search.h"
#include "core/base/text.h"
#include "core/place/image/padding.h"
#include "core/place/roles.h"
#include "core/target/code_fields.h"

enum {
    LARGEST_MERGED_CONSTANT = 1024
};

struct range_reading {
    const struct input_source *source;
    const struct part *range;
    const struct input_section *section;
    struct body_reading *reading;
    bool is_decoded;
};

static struct field_form form_of(const struct range_reading *at, const struct relocation *relocation)
{
    const struct input *input = at->source->input;
    const struct field_form *form = at->range->is_code && !input->big_endian
                                        ? code_field_form(at->source->buffer->arch, relocation->type)
                                        : NULL;
    if (form)
        return *form;
    const struct relocation_rule rule = arch_rule(at->source->buffer->arch, relocation->type);
    const bool is_whole_word = rule.form > FORM_OPAQUE && rule.form < FORM_OWN && rule.length >= 4;
    return (struct field_form){.mask = is_whole_word ? UINT32_MAX : 0};
}

static void decode(struct range_reading *at)
{
    if (!at->is_decoded)
        operands_find(&at->reading->code, &at->reading->operands);
    at->is_decoded = true;
}

/* How far the target lies beyond what the addend and the usual bias say. An x86 instruction may go on after
 * its field, and the entries of a jump table count from the table. */
static uint64_t further_bias(struct range_reading *at, const struct relocation *relocation, uint64_t offset)
{
    if (!at->range->is_code)
        return at->range->is_table &&
                       arch_rule(at->source->buffer->arch, relocation->type).form == FORM_PC_RELATIVE
                   ? -offset
                   : 0;
    if (!code_field_may_have_tail(at->source->buffer->arch, relocation->type))
        return 0;
    const uint8_t *opcode = bytes_at(at->reading->code.bytes, offset - 2, 2);
    const bool ends_instruction =
        !opcode || (opcode[1] & 0xc7) != 0x05 || opcode[0] == 0x89 || opcode[0] == 0x8b || opcode[0] == 0x8d;
    if (ends_instruction) /* a branch, a move or lea, as most are: that saves decoding */
        return 0;
    decode(at);
    const operand_list *operands = &at->reading->operands;
    const uint32_t before = count_through(operands->items, operands->count, offset, offset);
    return before && operands->items[before - 1].offset == offset ? operands->items[before - 1].tail : 0;
}

static struct referent merged_referent(const struct input_section *section, uint64_t offset, uint64_t addend)
{
    const struct bytes rest = bytes_slice(section_bytes(section), offset, section->size - offset);
    const struct bytes constant = bytes_slice(rest, 0, smaller_of(section->entsize, rest.size));
    struct referent referent =
        section->flags & FLAG_STRINGS
            ? referent_of_string(rest, section->entsize)
            : (struct referent){
                  REFERENT_CONSTANT,
                  hash_bytes(constant.data, (size_t)smaller_of(constant.size, LARGEST_MERGED_CONSTANT)),
                  .bytes = constant};
    referent.offset = addend;
    referent.name = section->name;
    return referent;
}

static struct referent global_referent(const struct input_source *source, uint32_t row, uint64_t addend)
{
    const char *name = source->source.link->symbols.items[row].name;
    uint64_t *key = &source->symbol_keys[row - source->input->first_symbol];
    if (!*key)
        *key = referent_named(&source->source, name, 0).key;
    return (struct referent){REFERENT_NAME, *key, addend, .name = name};
}

/* `addend` is without the usual bias. A label counts as the place that it marks. */
static struct referent referent_of(struct range_reading *at, const struct relocation *relocation,
                                   uint64_t offset, uint64_t addend)
{
    const struct body_source *source = &at->source->source;
    if (relocation->symbol == NO_ROW)
        return (struct referent){REFERENT_NAME, .offset = addend};
    const struct symbol *symbol = &source->link->symbols.items[relocation->symbol];
    const bool is_self = at->range->symbol == symbol;
    if (symbol->section == NO_ROW || (symbol->binding != BINDING_LOCAL && !is_self))
        return global_referent(at->source, relocation->symbol, addend);
    const struct input_section *home = &source->link->sections.items[symbol->section];
    const bool is_section = symbol->type == SYMBOL_SECTION;
    if ((home->flags & FLAG_MERGE) && home->entsize && home->relocations == NO_ROW)
        return merged_referent(home, is_section ? addend : symbol->value, is_section ? 0 : addend);

    const uint64_t location = location_at(symbol->section - at->source->input->first_section, symbol->value);
    const struct part *part = source_part_at(source, location);
    if (!part)
        return global_referent(at->source, relocation->symbol, addend);
    const bool is_whole = part->symbol && part->end - part->start == home->size;
    const uint64_t target =
        is_section && !is_whole ? location + addend + further_bias(at, relocation, offset) : location;
    const struct part *nearer = target - location <= home->size ? source_part_at(source, target) : NULL;
    struct referent referent =
        referent_in(source, at->range, nearer ? nearer : part, nearer ? target : location);
    referent.offset += addend - (nearer ? target - location : 0);
    return referent;
}

static void read_relocations(struct range_reading *at, const struct relocation *first,
                             const struct relocation *end)
{
    const struct section_buffer *buffer = at->source->buffer;
    for (const struct relocation *relocation = first; relocation < end; relocation++)
        if (relocation->symbol != NO_ROW)
            __builtin_prefetch(&buffer->view.symbols[relocation->symbol]);
    for (const struct relocation *relocation = first; relocation < end; relocation++) {
        const struct field_form form = form_of(at, relocation);
        const uint64_t offset = relocation->offset - location_offset(at->range->start);
        /* An addend that cannot be taken out of its field is hashed with the bytes. */
        const uint64_t addend =
            buffer->relocations.has_addends || form.mask ? relocation->addend + form.bias : 0;
        const struct body_reference reference = {referent_of(at, relocation, offset, addend), offset,
                                                 .type = form.is_plain ? 0 : relocation->type,
                                                 .size = arch_rule(buffer->arch, relocation->type).length};
        vector_push(&at->reading->references, reference);
        if (!buffer->relocations.has_addends || buffer->relocations.fields_keep_addends)
            reading_clear_field(at->reading, offset, reference.size == 8 ? 8 : 4,
                                reference.size == 8 && form.mask == UINT32_MAX ? UINT64_MAX : form.mask);
    }
}

static const struct relocation *first_relocation_from(const struct relocation_list *list, uint64_t offset)
{
    return list->items ? list->items + count_below(list->items, list->count, offset, offset) : NULL;
}

/* The assembler settles a reference within its section, and leaves no relocation. */
static void read_settled(struct range_reading *at)
{
    const struct body_source *source = &at->source->source;
    const struct relocation_list *relocations = &at->source->buffer->relocations;
    vector_each (operand, &at->reading->operands) {
        const uint64_t field = location_offset(at->range->start) + operand->offset;
        const bool stays = operand->target - at->reading->code.address < at->reading->code.bytes.size;
        if (operand->kind > OPERAND_RELATIVE || operand->target >= at->section->size ||
            (stays && !at->reading->wants_all))
            continue;
        const struct relocation *relocation = first_relocation_from(relocations, field);
        if (relocation && relocation < relocations->items + relocations->count &&
            relocation->offset == field) {
            if (at->source->input->machine ==
                MACHINE_XTENSA) /* gas gives both the relocation and the distance */
                reading_clear_field(at->reading, operand->offset, operand->size, operand->mask);
            continue;
        }
        const uint64_t location = location_at(location_output(at->range->start), operand->target);
        const struct body_reference reference = {
            referent_in(source, at->range, source_part_at(source, location), location), operand->offset,
            .size = operand->size};
        vector_push(&at->reading->references, reference);
        reading_clear_field(at->reading, operand->offset, operand->size, operand->mask);
    }
}

static void read_range(const struct body_source *base, const struct part *range, struct body_reading *reading)
{
    const struct input_source *source = (const struct input_source *)base;
    const struct input *input = source->input;
    struct range_reading at = {
        source, range, &base->link->sections.items[input->first_section + location_output(range->start)],
        reading, false};
    const bool is_decodable = !input->big_endian || input->machine != MACHINE_ARM;
    reading_start(base, range, reading,
                  (struct code){.address = location_offset(range->start),
                                .machine = is_decodable ? input->machine : MACHINE_NONE,
                                .is_64 = input->is_64,
                                .big_endian = input->big_endian});
    reading->big_endian = input->big_endian;
    const struct relocation_list *relocations = &source->buffer->relocations;
    if (!range->data || !section_buffer_load(source->buffer, base->link, at.section))
        return;
    const bool needs_operands =
        range->is_code && (reading->wants_all || range->end - range->start < at.section->size);
    if (needs_operands)
        decode(&at);
    read_relocations(&at, first_relocation_from(relocations, location_offset(range->start)),
                     first_relocation_from(relocations, location_offset(range->end)));
    if (needs_operands)
        read_settled(&at);
}

bool section_has_bodies(const struct link *link, const struct input_section *section)
{
    if (!(section->flags & FLAG_LOADED) || !section->size || section->size > UINT32_MAX ||
        (section->kind != SECTION_ZEROS && !section_bytes(section).data))
        return false;
    if (!link->has_output)
        return section_role(section) != ROLE_METADATA && section->reason != REASON_COMDAT;
    return section->fate == FATE_PLACED || section->fate == FATE_FOLDED ||
           (section->fate == FATE_MERGED && section->first_symbol != NO_ROW);
}

static void add_section(struct input_source *source, uint32_t index)
{
    const struct link *link = source->source.link;
    const struct input_section *section = &link->sections.items[source->input->first_section + index];
    source->symbols.count = 0;
    each_defined_symbol (row, link, section)
        vector_push(&source->symbols, (struct keyed_row){link->symbols.items[row].value, row});
    const bool is_code = section->flags & FLAG_CODE;
    const struct part whole = {location_at(index, 0),
                               location_at(index, section->size),
                               .section_name = section->name,
                               .data = section->kind == SECTION_ZEROS ? NULL : section->data,
                               .is_code = is_code,
                               .is_constant = !is_code && (section->family == FAMILY_DATA_REL_RO ||
                                                           !(section->flags & FLAG_WRITABLE))};
    source_add_section(&source->source,
                       (struct source_section){whole, link->symbols.items, &source->symbols, NULL});
}

static void add_body(struct input_source *source, const struct part *part, body_list *bodies)
{
    const struct link *link = source->source.link;
    const uint32_t row = source->input->first_section + location_output(part->start);
    const struct input_section *section = &link->sections.items[row];
    const uint64_t size = part->end - part->start;
    if (!part->symbol && section_is_mergeable(section))
        return;
    const struct arch *arch = arch_for(link->format, source->input->machine, source->input->big_endian);
    const bool is_table = arch->entry_size && arch->entry_size(section->name);
    const bool is_padding = size < section->size && size < section_alignment(section) && !part->is_constant;
    vector_push(&source->ranges, *part);
    vector_push(bodies, (struct body){.name = part->symbol ? part->symbol->name : NULL,
                                      .offset = location_offset(part->start),
                                      .size = size,
                                      .section = row,
                                      .output = section->output,
                                      .is_derived = !part->symbol &&
                                                    (is_padding || section_role(section) != ROLE_COPY ||
                                                     section_is_exception_table(section) || is_table)});
}

void input_source_list(struct input_source *source, uint32_t row, body_list *bodies)
{
    const struct link *link = source->source.link;
    const struct input *input = source->input = &link->inputs.items[row];
    source_clear(&source->source);
    source->ranges.count = 0;
    for (uint32_t index = 0; index < input->section_count && input->used != USAGE_UNUSED; index++)
        if (location_at(index, 0) &&
            section_has_bodies(link, &link->sections.items[input->first_section + index]))
            add_section(source, index);
    vector_each (part, &source->source.parts)
        add_body(source, part, bodies);
}

void input_source_open(struct input_source *source, uint32_t row, body_list *bodies)
{
    const struct link *link = source->source.link;
    const struct input *input = &link->inputs.items[row];
    const uint32_t first = bodies->count;
    input_source_list(source, row, bodies);
    if (!source->ranges.count)
        return;
    for (uint32_t index = 0; index < input->symbol_count && input->machine == MACHINE_ARM; index++) {
        const struct symbol *symbol = &link->symbols.items[input->first_symbol + index];
        source_add_mode(&source->source, symbol, symbol->section - input->first_section);
    }
    source_finish(&source->source);
    free(source->symbol_keys);
    source->symbol_keys = memory_zeroed(input->symbol_count + 1, sizeof *source->symbol_keys);
    source_digest(&source->source, source->ranges.items, bodies->items + first, source->ranges.count, 1);
}

void input_source_init(struct input_source *source, const struct link *link)
{
    *source = (struct input_source){.source = {.read = read_range, .link = link},
                                    .buffer = section_buffers_create(1)};
}

void input_source_free(struct input_source *source)
{
    source_free(&source->source);
    section_buffers_destroy(source->buffer, 1);
    free(source->symbol_keys);
    vector_free(&source->symbols);
    vector_free(&source->ranges);
}
