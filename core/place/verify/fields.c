#include "core/place/pools/split.h"
#include "core/place/verify/verify.h"

enum {
    COMPARED_PIECE_BYTES = 64,
    /* Debug info has millions of references to strings, and a few tell sections apart as well as all. */
    CHECKED_DEBUG_STRINGS = 8,
    MAX_THUNK_HOPS = 3,
    LONGEST_LONE_JUMP = 16
};

struct reading {
    const struct placer *placer;
    const struct section_buffer *buffer;
    struct trial trial;
    struct field_findings findings;
    bool is_allocated;
    unsigned debug_strings;
    uint32_t last_resolved_symbol;
};

struct bytes rest_of_piece(const struct input_section *section, uint64_t offset, uint64_t limit)
{
    if (offset >= section->size)
        return (struct bytes){0};
    const uint64_t start = offset - offset % section->entsize;
    struct bytes rest = bytes_slice(section_bytes(section), start, smaller_of(section->size - start, limit));
    if (rest.data)
        rest.size = first_piece_size(rest, section->entsize, section->flags & FLAG_STRINGS);
    return bytes_slice(rest, offset - start, rest.size - (offset - start));
}

static struct thunk thunk_at(const struct placer *placer, uint64_t location)
{
    return placer->arch->read_thunk(image_bytes_from(&placer->image, location),
                                    image_address(&placer->image, location));
}

/* The size of the jump that a function starts with in its object, or 0. */
static unsigned opening_jump_size(const struct placer *placer, const struct symbol *definition)
{
    const struct input_section *home = placer_section(placer, definition->section);
    const struct bytes bytes = section_bytes(home);
    if (!(home->flags & FLAG_CODE) || home->relocations == NO_ROW)
        return 0;
    return arch_read_jump(placer->arch, bytes_slice(bytes, definition->value, bytes.size - definition->value),
                          0)
        .size;
}

static bool was_skipped(const struct placer *placer, const struct symbol *definition, uint64_t location)
{
    return traits_of(placer->link)->skips_lone_jumps && definition->size <= LONGEST_LONE_JUMP &&
           definition->type != SYMBOL_SECTION && opening_jump_size(placer, definition) &&
           !arch_read_jump(placer->arch, image_bytes_from(&placer->image, location), 0).size;
}

/* A branch out of range, or between Arm and Thumb, goes through a thunk. A function that only jumps looks
 * just like one. The thunk of a section symbol's target includes the addend, so it says nothing. */
static uint64_t follow_thunks(const struct placer *placer, uint64_t location, const struct symbol *definition,
                              uint64_t addend)
{
    if (!placer->image.may_have_thunks && !placer->arch->has_thumb_bit)
        return location;
    if (definition->type == SYMBOL_SECTION && addend)
        return placer->image.may_have_thunks ? NO_LOCATION : location;
    for (unsigned hop = 0; location && hop < MAX_THUNK_HOPS; hop++) {
        const struct thunk thunk = thunk_at(placer, location);
        if (!thunk.size)
            return location;
        if (opening_jump_size(placer, definition) == thunk.size)
            return placer->image.may_have_thunks ? NO_LOCATION : location;
        location =
            image_follow(&placer->image, (struct target){TARGET_ADDRESS, thunk.destination & ~UINT64_C(1)});
    }
    return NO_LOCATION;
}

/* On AVR, what is not in flash with the code is in a memory of its own. */
static uint64_t location_of_low_bits(const struct placer *placer, const struct input_section *home,
                                     uint64_t bits)
{
    const uint32_t expected = placer_expected_output(placer, home);
    const bool is_in_flash = (home->flags & FLAG_CODE) || !(home->family || (home->flags & FLAG_WRITABLE));
    uint64_t location = NO_LOCATION;
    vector_each (entry, &placer->image.by_address) {
        const struct output_section *output = &placer->link->output_sections.items[entry->row];
        const uint64_t offset = (uint16_t)(bits - output->address);
        if (offset >= output->size ||
            (expected == NO_ROW ? is_in_flash != !!(output->flags & FLAG_CODE) : expected != entry->row))
            continue;
        if (location || output->size - offset > UINT16_MAX)
            return NO_LOCATION;
        location = location_at(entry->row, offset);
    }
    return location;
}

/* `inward` is added first, for a byte that the symbol's address alone would not reach. */
static uint64_t read_location(const struct reading *reading, const struct relocation *relocation,
                              const struct symbol *definition, uint64_t inward)
{
    const struct placer *placer = reading->placer;
    const struct input_section *home = placer_section(placer, definition->section);
    struct target target = arch_read_target(placer->arch, &reading->buffer->view, relocation);
    if (target.kind == TARGET_NONE)
        return NO_LOCATION;
    target.value += inward;
    if (!(home->flags & FLAG_LOADED)) {
        const uint32_t output = strchr(home->name, '$') ? placer_expected_output(placer, home)
                                                        : placer_output_named(placer, home->name);
        const bool inside =
            output != NO_ROW && target.value <= placer->link->output_sections.items[output].size;
        return inside && target.kind == TARGET_ADDRESS ? location_at(output, target.value) : NO_LOCATION;
    }
    uint64_t location = target.kind == TARGET_LOW_16 ? location_of_low_bits(placer, home, target.value)
                                                     : image_follow(&placer->image, target);
    if (placer->arch->has_thumb_bit &&
        (definition->type == SYMBOL_FUNCTION || definition->type == SYMBOL_INDIRECT))
        location &= ~UINT64_C(1);
    if (location && was_skipped(placer, definition, location))
        return NO_LOCATION;
    return location && target.kind == TARGET_BRANCH
               ? follow_thunks(placer, location, definition, relocation->addend)
               : location;
}

static void add_resolution(struct reading *reading, struct resolution resolution)
{
    if (reading->trial.resolutions)
        vector_push(reading->trial.resolutions, resolution);
    reading->last_resolved_symbol = resolution.location ? resolution.symbol : NO_ROW;
}

static void compare_locations(struct reading *reading, uint64_t read, uint64_t known)
{
    const struct image *image = &reading->placer->image;
    if (!read || !known || !reading->trial.is_strict)
        return;
    if (image_address(image, read) == image_address(image, known))
        reading->findings.agreements++;
    else
        reading->findings.contradicted = true;
}

/* Through a section symbol the addend picks the piece; through a label it is added afterwards. */
static void read_piece(struct reading *reading, const struct relocation *relocation,
                       const struct symbol *symbol)
{
    const struct placer *placer = reading->placer;
    const struct input_section *home = placer_section(placer, symbol->section);
    if (!reading->is_allocated &&
        ((home->flags & FLAG_LOADED) || reading->debug_strings++ >= CHECKED_DEBUG_STRINGS))
        return;
    const uint64_t inward = symbol->type == SYMBOL_SECTION ? relocation->addend : 0;
    const uint64_t offset = symbol->value + inward;
    const uint64_t location = offset < smaller_of(home->size, UINT32_MAX)
                                  ? read_location(reading, relocation, symbol, inward)
                                  : NO_LOCATION;
    const struct bytes piece = rest_of_piece(home, offset, COMPARED_PIECE_BYTES);
    if (location && piece.data) {
        const uint8_t *stored = bytes_at(image_bytes_from(&placer->image, location), 0, piece.size);
        if (stored && memcmp(stored, piece.data, (size_t)piece.size) == 0)
            reading->findings.agreements++;
        else
            reading->findings.contradicted = true;
    }
    if (reading->is_allocated)
        add_resolution(reading, (struct resolution){location, relocation->symbol, (uint32_t)offset});
}

/* How far past its symbol a relocation leads, where that distance is not the same in the output. */
static uint64_t corrected_addend(const struct placer *placer, const struct relocation *relocation,
                                 const struct symbol *definition)
{
    return placer_corrects_addends(placer, placer_section(placer, definition->section)) ? relocation->addend
                                                                                        : 0;
}

/* What debug info says of code is no evidence for the code: linkers point it at a kept copy, or at a
 * tombstone. It can only speak for the debug section. */
static void read_symbol(struct reading *reading, const struct relocation *relocation,
                        const struct symbol *definition, uint64_t known, bool is_firm)
{
    const struct input_section *home = placer_section(reading->placer, definition->section);
    const bool may_resolve = reading->is_allocated == !!(home->flags & FLAG_LOADED);
    const bool is_wanted = may_resolve && !is_firm && reading->trial.resolutions &&
                           relocation->symbol != reading->last_resolved_symbol;
    const bool may_compare = known && reading->trial.is_strict && (may_resolve || home->fate == FATE_PLACED);
    if (!is_wanted && !may_compare)
        return;
    const uint64_t inward = corrected_addend(reading->placer, relocation, definition);
    const bool is_readable = !inward || (definition->binding == BINDING_LOCAL &&
                                         inward < smaller_of(home->size - definition->value, UINT32_MAX));
    const uint64_t location =
        is_readable ? read_location(reading, relocation, definition, inward) : NO_LOCATION;
    if (may_compare &&
        (may_resolve || arch_rule(reading->placer->arch, relocation->type).form == FORM_ABSOLUTE))
        compare_locations(reading, location, known);
    if (is_wanted)
        add_resolution(reading,
                       (struct resolution){location, relocation->symbol, is_readable ? (uint32_t)inward : 0});
}

static void read_local(struct reading *reading, const struct relocation *relocation,
                       const struct symbol *symbol)
{
    const struct placer *placer = reading->placer;
    const struct section_state *home = &placer->sections[symbol->section];
    if (home->role == ROLE_MERGE) {
        read_piece(reading, relocation, symbol);
    } else if (symbol->section == reading->trial.section) {
        const uint64_t offset = relocated_offset(
            &reading->buffer->view, symbol->value + corrected_addend(placer, relocation, symbol));
        read_symbol(reading, relocation, symbol,
                    reading->buffer->view.reversed ? NO_LOCATION
                                                   : location_after(reading->trial.location, offset),
                    true);
    } else if (home->placement != NO_ROW) {
        const uint32_t agreements = reading->findings.agreements;
        const uint64_t location = placer_location_in(
            placer, symbol->section, symbol->value + corrected_addend(placer, relocation, symbol));
        read_symbol(reading, relocation, symbol, location,
                    placer_claim(placer, home->placement)->certainty >= CERTAINTY_RIVAL);
        /* A field that holds 0 is too common. */
        reading->findings.reaches_own_input |=
            reading->findings.agreements > agreements && image_address(&placer->image, location);
    } else if (reading->trial.is_strict && (reading->buffer->section->flags & FLAG_LINK_ORDER)) {
        reading->findings.contradicted =
            true; /* such sections are all alike, but for the one that they describe */
    } else if (home->role == ROLE_COPY) {
        read_symbol(reading, relocation, symbol, NO_LOCATION, false);
    }
}

/* With a symbol at its place, a field adds nothing unless it leads elsewhere: see review.h. */
static void check_target(struct reading *reading, const struct relocation *relocation,
                         const struct name *name)
{
    const struct image *image = &reading->placer->image;
    if (relocation->addend && image->arch->rewrites_plain_code)
        return;
    const struct target target = arch_read_target(reading->placer->arch, &reading->buffer->view, relocation);
    if (name->location && target.kind != TARGET_GOT_SLOT &&
        target.value == image_address(image, name->location))
        return;
    const uint32_t import = image_import(image, target);
    const uint64_t location = import == NO_ROW ? image_follow(image, target) : NO_LOCATION;
    if (import != NO_ROW)
        reading->findings.calls_other_import |=
            !names_are_akin(image->link->output_symbols.items[import].name, name->text);
    else if (location && location != name->location)
        add_resolution(reading, (struct resolution){location, relocation->symbol, 0});
}

static void read_global(struct reading *reading, const struct relocation *relocation, uint32_t id)
{
    const struct placer *placer = reading->placer;
    reading->findings.references = (uint32_t)hash_combine(reading->findings.references, id);
    const struct name *name = name_at(&placer->names, id);
    if (!reading->is_allocated || name->is_wrapped || name->is_copied)
        return;
    if (name->first_definition == NO_ROW || (name->location_is_firm && !reading->trial.is_strict)) {
        if (reading->trial.allows_edits || (reading->trial.resolutions && name->first_definition == NO_ROW))
            check_target(reading, relocation, name);
        return;
    }
    read_symbol(reading, relocation, &placer->link->symbols.items[name->first_definition], name->location,
                name->location_is_firm);
}

static void note_reference(struct reading *reading, const struct relocation *relocation)
{
    if (reading->is_allocated)
        add_resolution(reading, (struct resolution){NO_LOCATION, relocation->symbol, 0});
}

/* A field misses the cache twice: at its symbol, and then at its name or its section's state. */
static void prefetch_targets(const struct placer *placer, const struct relocation_list *relocations)
{
    vector_each (relocation, relocations) {
        if (relocation->symbol == NO_ROW)
            continue;
        const uint32_t id = placer->names.of_symbol[relocation->symbol];
        const uint32_t home = id == NO_ROW ? placer->link->symbols.items[relocation->symbol].section : NO_ROW;
        if (id != NO_ROW)
            __builtin_prefetch(name_at(&placer->names, id));
        else if (home != NO_ROW)
            __builtin_prefetch(&placer->sections[home]);
        __builtin_prefetch(&placer->link->symbols.items[relocation->symbol].value);
    }
}

struct field_findings fields_read(const struct placer *placer, const struct section_buffer *buffer,
                                  struct trial trial)
{
    struct reading reading = {placer, buffer, trial, {0}, buffer->section->flags & FLAG_LOADED, 0, NO_ROW};
    if (!trial.is_strict && reading.is_allocated)
        prefetch_targets(placer, &buffer->relocations);
    vector_each (relocation, &buffer->relocations) {
        if (relocation->symbol == NO_ROW)
            continue;
        const struct symbol *symbol = &placer->link->symbols.items[relocation->symbol];
        const uint32_t id = placer->names.of_symbol[relocation->symbol];
        if (!trial.reads_fields)
            note_reference(&reading, relocation);
        else if (symbol->binding != BINDING_LOCAL && id != NO_ROW)
            read_global(&reading, relocation, id);
        else if (symbol->section != NO_ROW)
            read_local(&reading, relocation, symbol);
        if (reading.findings.contradicted)
            break;
    }
    return reading.findings;
}
