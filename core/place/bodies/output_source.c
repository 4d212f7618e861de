#include "core/place/bodies/output_source.h"

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/place/image/padding.h"
#include "core/place/roles.h"
#include "core/target/avr.h"

enum {
    /* A smaller number is taken for an address only if a symbol starts there. */
    LEAST_LIKELY_ADDRESS = 4096,
    LONGEST_PADDING = 4096
};

static unsigned word_size(const struct output_source *source)
{
    const struct output *output = &source->source.link->output;
    return output->machine == MACHINE_AVR ? 2 : output->is_64 ? 8 : 4;
}

static const struct dynamic_relocation *relocation_at(const struct output_source *source, uint32_t index,
                                                      uint64_t end)
{
    return index < source->relocations.count && source->relocations.items[index].key < end
               ? &source->source.link->dynamic_relocations.items[source->relocations.items[index].row]
               : NULL;
}

static uint32_t first_relocation_from(const struct output_source *source, uint64_t location)
{
    return first_key_from(source->relocations.items, source->relocations.count, location);
}

static bool referent_at(const struct output_source *source, const struct part *range, uint64_t location,
                        struct referent *referent)
{
    const struct part *part = location - range->start < range->end - range->start && range->symbol
                                  ? range
                                  : source_part_at(&source->source, location);
    if (part)
        *referent = referent_in(&source->source, range, part, location);
    return part;
}

/* A GOT slot or a PLT entry stands for what the loader puts there. */
static bool follow_linkers_table(const struct output_source *source, const struct part *range,
                                 uint64_t location, struct referent *referent)
{
    const struct image *image = &source->image;
    const bool is_slot =
        image->sections[location_output(location)].holds_tables ||
        (image->sections[location_output(location)].is_plt && image->link->output.machine == MACHINE_PPC64);
    const uint64_t slot = image->sections[location_output(location)].is_plt && !is_slot
                              ? image_location(image, image_plt_slot(image, location))
                              : location;
    if (!slot || !(is_slot || output_is_got(&image->link->output_sections.items[location_output(slot)])))
        return false;
    const struct dynamic_relocation *relocation =
        relocation_at(source, first_relocation_from(source, slot), slot + 1);
    if (relocation && relocation->symbol != NO_ROW) {
        *referent =
            referent_named(&source->source, image->link->output_symbols.items[relocation->symbol].name, 0);
        return true;
    }
    const uint64_t held =
        relocation && is_slot ? relocation->addend : space_word(&image->space, image_address(image, slot));
    const uint64_t target =
        image_follow(image, (struct target){TARGET_ADDRESS, space_past_descriptor(&image->space, held)});
    if (!target && is_slot) /* a number that the compiler keeps there */
        *referent = (struct referent){REFERENT_NAME, .offset = held, .name = "(absolute)"};
    return target ? referent_at(source, range, target, referent) : is_slot;
}

bool output_source_referent(const struct output_source *source, const struct part *range, uint64_t address,
                            struct referent *referent)
{
    const struct image *image = &source->image;
    if (address && address == image->got_address && image->link->output.machine == MACHINE_I386) {
        *referent = referent_named(&source->source, "_GLOBAL_OFFSET_TABLE_", 0);
        return true;
    }
    const uint64_t location = image_location(image, space_past_descriptor(&image->space, address));
    if (!location)
        return false;
    const struct image_section *section = &image->sections[location_output(location)];
    if ((section->linker_made || section->holds_tables) &&
        follow_linkers_table(source, range, location, referent)) {
        referent->key += !section->is_plt;
        return true;
    }
    return referent_at(source, range, location, referent);
}

static const struct part *part_starting_at(const struct output_source *source, uint64_t address)
{
    const uint64_t location = image_location(&source->image, address);
    const struct part *part = location ? source_part_at(&source->source, location) : NULL;
    return part && part->symbol && part->start == location ? part : NULL;
}

/* On AVR, sixteen bits may be an address in RAM, one in flash, or half that of a function. */
static uint64_t likeliest_address(const struct output_source *source, const struct part *range, uint64_t bits)
{
    const struct part *in_flash = part_starting_at(source, bits);
    const struct part *function = part_starting_at(source, 2 * bits);
    const bool may_copy_data = !range->symbol || text_equals(range->symbol->name, "__do_copy_data");
    if (may_copy_data && image_location(&source->image, bits) && !image_location(&source->image, bits + 1))
        return bits; /* the end of flash, from which .data is copied */
    if (part_starting_at(source, AVR_DATA_SPACE + bits))
        return AVR_DATA_SPACE + bits;
    if (in_flash && in_flash->symbol->type == SYMBOL_VARIABLE)
        return bits;
    if (function && function->symbol->type == SYMBOL_FUNCTION && bits)
        return 2 * bits;
    return AVR_DATA_SPACE + bits;
}

static bool add_address(const struct output_source *source, const struct part *range,
                        struct body_reading *reading, struct operand operand)
{
    struct body_reference reference = {.offset = operand.offset,
                                       .number = operand.target,
                                       .size = operand.size,
                                       .is_guess = operand.kind == OPERAND_NUMBER};
    const bool is_avr = source->source.link->output.machine == MACHINE_AVR;
    if (reference.is_guess && is_avr)
        operand.target = likeliest_address(source, range, operand.target);
    if (!output_source_referent(source, range, operand.target, &reference.referent)) {
        if (reference.is_guess)
            return false;
        /* as of an undefined weak symbol, or of ROM */
        reference.referent = (struct referent){REFERENT_NAME, .offset = operand.target, .name = "(absolute)"};
    }
    const bool is_symbols_start = reference.referent.kind == REFERENT_NAME && operand.target &&
                                  reference.referent.offset <= source->image.arch->has_thumb_bit;
    if (reference.is_guess && operand.target < LEAST_LIKELY_ADDRESS && !is_symbols_start && !is_avr)
        return false;
    vector_push(&reading->references, reference);
    reading_clear_field(reading, operand.offset, operand.size, operand.mask);
    return true;
}

static uint64_t word_at(const struct body_reading *reading, uint64_t offset, unsigned size)
{
    return bytes_unsigned(reading->code.bytes, offset, size, reading->big_endian);
}

static void read_dynamic_relocations(const struct output_source *source, const struct part *range,
                                     struct body_reading *reading)
{
    const struct link *link = source->source.link;
    const uint8_t size = (uint8_t)word_size(source);
    const struct dynamic_relocation *relocation;
    for (uint32_t at = first_relocation_from(source, range->start);
         (relocation = relocation_at(source, at, range->end)); at++) {
        const uint64_t offset = source->relocations.items[at].key - range->start;
        const uint8_t *stored =
            bytes_at(output_bytes(&link->output_sections.items[location_output(range->start)]),
                     location_offset(range->start) + offset, size);
        const uint64_t addend = relocation->has_addend || !stored
                                    ? relocation->addend
                                    : load_unsigned(stored, size, reading->big_endian);
        const struct dynamic_types types = source->image.arch->dynamic;
        const bool is_address =
            relocation->symbol == NO_ROW &&
            (!types.relative || relocation->type == types.relative || relocation->type == types.indirect);
        if (is_address &&
            add_address(source, range, reading,
                        (struct operand){offset, addend, UINT64_MAX, OPERAND_ADDRESS, .size = size}))
            continue;
        const char *name =
            relocation->symbol == NO_ROW ? "" : link->output_symbols.items[relocation->symbol].name;
        vector_push(&reading->references,
                    (struct body_reference){referent_named(&source->source, name, addend), offset,
                                            .type = relocation->type, .size = size});
        reading_clear_field(reading, offset, size, UINT64_MAX);
    }
}

static void read_code(const struct output_source *source, const struct part *range,
                      struct body_reading *reading)
{
    reading->is_opaque = !operands_find(&reading->code, &reading->operands);
    const bool is_fixed = source->source.link->output.kind == OUTPUT_EXECUTABLE ||
                          source->source.link->output.kind == OUTPUT_STATIC;
    vector_each (operand, &reading->operands) {
        const bool stays = operand->kind <= OPERAND_RELATIVE &&
                           operand->target - reading->code.address < reading->code.bytes.size;
        if ((!stays || reading->wants_all) &&
            (operand->kind != OPERAND_NUMBER || is_fixed || operand->is_from_got))
            add_address(source, range, reading, *operand);
    }
}

static uint8_t case_size(const struct output_source *source)
{
    return source->source.link->output.machine == MACHINE_S390 ? (uint8_t)word_size(source) : 4;
}

static uint64_t case_at(const struct output_source *source, const struct body_reading *reading, uint64_t base,
                        uint64_t offset)
{
    const struct image *image = &source->image;
    const uint64_t distance =
        sign_extend(word_at(reading, offset, case_size(source)), 8U * case_size(source));
    const uint64_t location = distance ? image_location(image, base + distance) : NO_LOCATION;
    return location && (image->link->output_sections.items[location_output(location)].flags & FLAG_CODE)
               ? base + distance
               : 0;
}

/* A jump table holds the distances of its cases from its start, on i386 from the GOT, and on RISC-V perhaps
 * from 0. Returns its size. */
static uint64_t read_jump_table(const struct output_source *source, const struct part *range,
                                struct body_reading *reading)
{
    const enum machine machine = source->source.link->output.machine;
    uint64_t base = machine == MACHINE_I386 ? source->image.got_address : reading->code.address;
    if (machine == MACHINE_RISCV && source->has_unmarked_addresses && case_at(source, reading, 0, 4))
        base = 0;
    const uint8_t size = case_size(source);
    uint64_t offset = 0;
    for (uint64_t address; (offset || case_at(source, reading, base, size)) &&
                           (address = case_at(source, reading, base, offset));
         offset += size)
        add_address(source, range, reading,
                    (struct operand){offset, address, UINT64_MAX, OPERAND_ADDRESS, .size = size});
    return offset;
}

static void read_words(const struct output_source *source, const struct part *range,
                       struct body_reading *reading)
{
    const uint8_t size = (uint8_t)word_size(source);
    const uint64_t start = range->is_table ? read_jump_table(source, range, reading) : 0;
    for (uint64_t offset =
             size == 2 ? start : start + -(reading->code.address + start) % size; /* AVR aligns nothing */
         source->has_unmarked_addresses && offset + size <= reading->bytes.count; offset += size)
        if (word_at(reading, offset, size))
            add_address(source, range, reading,
                        (struct operand){offset, word_at(reading, offset, size), UINT64_MAX, OPERAND_NUMBER,
                                         .size = size});
}

/* On Xtensa, what lies between the functions is their literals. */
static bool holds_literals(const struct output_source *source, const struct part *range)
{
    return range->is_code && !range->symbol && !source->uses_exports && source->image.arch->shares_entries;
}

static void read_range(const struct body_source *base, const struct part *range, struct body_reading *reading)
{
    const struct output_source *source = (const struct output_source *)base;
    const struct image *image = &source->image;
    const struct output *output = &base->link->output;
    const bool is_decodable = !output->big_endian || output->machine != MACHINE_ARM || image->swaps_code;
    reading_start(base, range, reading,
                  (struct code){.address = image_address(image, range->start),
                                .got_address = image->got_address,
                                .global_pointer = image->global_pointer,
                                .machine = is_decodable ? output->machine : MACHINE_NONE,
                                .space = &image->space,
                                .is_64 = output->is_64,
                                .big_endian = output->big_endian});
    reading->big_endian = output->big_endian;
    read_dynamic_relocations(source, range, reading);
    if (range->is_code && !holds_literals(source, range) &&
        !(range->symbol && range->symbol->type == SYMBOL_VARIABLE && output->machine == MACHINE_AVR))
        read_code(source, range, reading);
    else
        read_words(source, range, reading);
}

/* In read-only data a symbol without a size is likely a script's marker, with a pool of strings behind it. */
static bool names_bytes(const struct output_source *source, const struct symbol *symbol)
{
    if (symbol->section == NO_ROW || symbol->exported != source->uses_exports || !symbol_is_named(symbol))
        return false;
    const struct image_section *section = &source->image.sections[symbol->section];
    return symbol->size || (section->family != FAMILY_RODATA && !section->linker_made);
}

static void borrow_symbols(struct output_source *source)
{
    const struct link *link = source->source.link;
    vector_each (section, &link->sections) {
        if (section->fate != FATE_PLACED || section->shrunk_by)
            continue;
        each_defined_symbol (row, link, section) {
            struct symbol symbol = link->symbols.items[row];
            symbol.section = section->output;
            symbol.value += section->offset;
            symbol.exported = true;
            vector_push(&source->borrowed, symbol);
        }
    }
}

static void add_sections(struct output_source *source, const struct symbol *table, uint32_t count)
{
    const struct link *link = source->source.link;
    keyed_list *symbols = memory_zeroed(link->output_sections.count + 1, sizeof *symbols);
    uint64_t *sources = memory_zeroed(count + 1, sizeof *sources);
    uint64_t file = 0;
    vector_reserve(&source->source.parts, 2 * (uint64_t)count); /* a symbol, and the padding after it */
    for (uint32_t row = 0; row < count; row++) {
        file = table[row].type == SYMBOL_FILE ? hash_string(path_base_name(table[row].name)) : file;
        sources[row] = table[row].binding == BINDING_LOCAL ? file : 0;
        if (names_bytes(source, &table[row]))
            vector_push(&symbols[table[row].section], (struct keyed_row){table[row].value, row});
        else if (link->output.machine == MACHINE_ARM)
            source_add_mode(&source->source, &table[row], table[row].section);
    }
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        const struct output_section *section = &link->output_sections.items[row];
        const struct image_section *loaded = &source->image.sections[row];
        const bool is_code = section->flags & FLAG_CODE;
        const struct part whole = {location_at(row, 0),
                                   location_at(row, section->size),
                                   .section_name = section->name,
                                   .data = section->data,
                                   .is_code = is_code,
                                   .is_constant =
                                       !is_code && !loaded->linker_made &&
                                       (loaded->family == FAMILY_DATA_REL_RO ||
                                        link->output.machine == MACHINE_AVR /* whose .data holds .rodata */ ||
                                        !(section->flags & FLAG_WRITABLE))};
        if ((section->flags & FLAG_LOADED) && whole.end && (!section->data || section->size <= UINT32_MAX))
            source_add_section(&source->source,
                               (struct source_section){whole, table, &symbols[row], sources});
        vector_free(&symbols[row]);
    }
    free(symbols);
    free(sources);
}

void output_source_open(struct output_source *source, const struct link *link, enum naming naming)
{
    *source =
        (struct output_source){.source = {.read = read_range, .link = link},
                               .uses_exports = naming == NAMING_EXPORTS || !link->output.has_symbol_table,
                               .has_unmarked_addresses = link->output.kind == OUTPUT_EXECUTABLE ||
                                                         link->output.kind == OUTPUT_STATIC};
    image_init(&source->image, link);
    vector_each (section, &link->output_sections)
        source->has_unmarked_addresses |= section->kind == SECTION_RELATIVE_MAP;
    for (uint32_t row = 0; row < link->dynamic_relocations.count; row++)
        vector_push(&source->relocations,
                    (struct keyed_row){
                        image_location(&source->image, link->dynamic_relocations.items[row].address), row});
    sort_keyed_rows(source->relocations.items, source->relocations.count);
    if (naming == NAMING_BEST && !link->output.has_symbol_table)
        borrow_symbols(source);
    if (source->borrowed.count)
        add_sections(source, source->borrowed.items, source->borrowed.count);
    else
        add_sections(source, link->output_symbols.items, link->output_symbols.count);
    source_finish(&source->source);
}

void output_source_free(struct output_source *source)
{
    source_free(&source->source);
    image_free(&source->image);
    vector_free(&source->relocations);
    vector_free(&source->borrowed);
}

void output_source_list(const struct output_source *source, uint64_t start, uint64_t end, body_list *bodies)
{
    const struct part *last = source->source.parts.items + source->source.parts.count;
    for (const struct part *part = source_part_at(&source->source, start);
         part && part < last && part->start < end; part++) {
        const struct part range = part_slice(part, larger_of(start, part->start), smaller_of(end, part->end));
        const uint64_t size = range.end - range.start;
        const struct symbol *symbol = range.start == part->start ? part->symbol : NULL;
        if (!symbol && !range.data)
            continue;
        const bool is_padding = !symbol && size < LONGEST_PADDING &&
                                bytes_are_fill(source->source.link, part_bytes(&range), range.is_code) &&
                                !relocation_at(source, first_relocation_from(source, range.start), range.end);
        if (!is_padding)
            vector_push(bodies, (struct body){.name = symbol ? symbol->name : NULL,
                                              .offset = location_offset(range.start),
                                              .size = size,
                                              .source = part->source,
                                              .section = NO_ROW,
                                              .output = location_output(start),
                                              .is_derived = holds_literals(source, &range),
                                              .ends_in_padding = symbol && !symbol->size});
    }
}

struct part output_source_range(const struct output_source *source, const struct body *body)
{
    const uint64_t start = location_at(body->output, body->offset);
    const struct part *part = source_part_at(&source->source, start);
    return part ? part_slice(part, start, smaller_of(start + body->size, part->end))
                : (struct part){.start = start, .end = start};
}

void output_source_digest(struct output_source *source, struct body *bodies, uint32_t count, unsigned jobs)
{
    struct part *ranges = memory_zeroed(count + 1, sizeof *ranges);
    for (uint32_t row = 0; row < count; row++)
        ranges[row] = output_source_range(source, &bodies[row]);
    source_digest(&source->source, ranges, bodies, count, jobs);
    free(ranges);
}
