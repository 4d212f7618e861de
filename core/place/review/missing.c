#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/place/image/linker_bytes.h"
#include "core/place/image/padding.h"
#include "core/place/review/review.h"
#include "core/place/verify/verify.h"

enum {
    /* crt1.o has _start and _dl_relocate_static_pie. */
    RUNTIME_BYTES = 64,
    MAX_STRANGER_TRIES = 1 << 21
};

struct search {
    const struct placer *placer;
    const struct layout *layout;
    struct section_buffer *buffer;
    row_list sought;
    uint64_t tries;
    bool lacks_names;
    bool lacks_runtime; /* people seldom give the C runtime's start-up objects, and lose little by it */
};

static bool is_in_gap(const struct layout *layout, uint64_t location)
{
    const uint32_t gap = layout_first_gap_past(layout, location);
    return gap < layout->gaps.count && layout->gaps.items[gap].start <= location;
}

/* Whether a section that is still sought would fit over the location, starting at `from` or after it. */
static bool is_explicable(struct search *search, uint64_t from, uint64_t location)
{
    const struct placer *placer = search->placer;
    if (number_table_find(&placer->place_at, location) != NO_ROW)
        return true;
    vector_each (row, &search->sought) {
        const struct input_section *section = placer_section(placer, *row);
        const uint64_t earliest =
            larger_of(from, location - smaller_of(location_offset(location), section->size - 1));
        for (uint64_t start = aligned_location(&placer->image, earliest, section_alignment(section));
             start && start <= location; start = location_after(start, section_alignment(section))) {
            if (++search->tries > MAX_STRANGER_TRIES)
                return false;
            if (verify(placer, search->buffer, strict_trial(*row, start)).matches)
                return true;
        }
        search->tries++;
    }
    return false;
}

/* .eh_frame shows where functions start. */
static bool has_strange_function(struct search *search)
{
    const struct placer *placer = search->placer;
    const uint64_t entry =
        search->lacks_runtime ? image_location(&placer->image, placer->link->output.entry) : NO_LOCATION;
    vector_each (function, &placer->unwind_by_location)
        if (!(entry && function->key - entry < RUNTIME_BYTES) &&
            placer->unwind_entries.items[function->row].sequence != NO_ROW &&
            is_in_gap(search->layout, function->key) && !is_explicable(search, function->key, function->key))
            return true;
    return false;
}

static bool has_code_without_unwind(const struct search *search)
{
    const struct placer *placer = search->placer;
    vector_each (function, &placer->unwind_by_location)
        if (placer->unwind_entries.items[function->row].sequence != NO_ROW &&
            !placer->image.sections[location_output(function->key)].linker_made &&
            function->key - image_location(&placer->image, placer->link->output.entry) >= RUNTIME_BYTES)
            return false;
    vector_each (gap, &search->layout->gaps)
        if (placer->link->output_sections.items[location_output(gap->start)].flags & FLAG_CODE)
            return true;
    return false;
}

/* The first byte of the gap that is neither fill nor a thunk, or its end. gold jumps over a long fill. */
static uint64_t first_content(const struct image *image, const struct gap *gap)
{
    const bool is_code = image->link->output_sections.items[location_output(gap->start)].flags & FLAG_CODE;
    const uint64_t step = is_code ? image->arch->instruction_alignment : 1;
    uint64_t location = is_fill(image, gap->start, gap->end) ? gap->end : gap->start;
    while (location < gap->end) {
        const struct bytes rest = bytes_slice(image_bytes_from(image, location), 0, gap->end - location);
        const struct thunk jump = is_code ? arch_read_jump(image->arch, rest, image_address(image, location))
                                          : (struct thunk){0, 0};
        if (jump.size &&
            (image->arch->read_thunk || jump.destination - image_address(image, location) < rest.size))
            location += jump.size;
        else if (is_fill(image, location, smaller_of(location + step, gap->end)))
            location += step;
        else
            break;
    }
    return location;
}

/* Zeros may be room that a script reserved. */
static bool has_strange_bytes(struct search *search)
{
    const struct image *image = &search->placer->image;
    vector_each (gap, &search->layout->gaps) {
        const bool is_code =
            image->link->output_sections.items[location_output(gap->start)].flags & FLAG_CODE;
        const uint64_t location = is_code || image->sections[location_output(gap->start)].family
                                      ? first_content(image, gap)
                                      : gap->end;
        if (location < gap->end && !is_explicable(search, gap->start, location))
            return true;
    }
    return false;
}

/* The linker's thunks and the runtime have reserved names, or ones with a dot in them. */
static bool is_users_name(const struct search *search, const char *name)
{
    name = name_without_prefix(search->placer->link, name);
    if (text_starts_with(name, "_Z") || text_starts_with(name, "_R"))
        return true;
    return !strpbrk(name, ".@$") && !text_starts_with(name, search->lacks_runtime ? "_" : "__");
}

static bool has_strange_symbol(const struct search *search)
{
    const struct placer *placer = search->placer;
    struct text_table sought_names = {0};
    vector_each (row, &search->sought)
        each_defined_symbol (symbol, placer->link, placer_section(placer, *row)) {
            const char *name = placer->link->symbols.items[symbol].name;
            *text_table_slot(&sought_names, 0, name, strlen(name)) = symbol;
        }
    struct number_table copies = {0}; /* of shared libraries' variables, which bring their aliases along */
    vector_each (relocation, &placer->link->dynamic_relocations)
        if (relocation->type == placer->arch->dynamic.copy)
            *number_table_slot(&copies, image_location(&placer->image, relocation->address)) = 0;
    *number_table_slot(&copies, placer->image.loader_word) = 0;
    bool found = false;
    vector_each (entry, &search->layout->symbols) {
        const struct symbol *symbol = &placer->link->output_symbols.items[entry->row];
        if (found || !is_in_gap(search->layout, entry->key) || !is_users_name(search, symbol->name) ||
            number_table_find(&copies, entry->key) != NO_ROW)
            continue;
        const struct name *name = names_find(&placer->names, symbol->name);
        found = !(name && name->first_definition != NO_ROW) && !symbol->exported &&
                text_table_find(&sought_names, 0, symbol->name, strlen(symbol->name)) == NO_ROW;
    }
    text_table_free(&sought_names);
    number_table_free(&copies);
    return found && !placer->symbols_were_renamed;
}

/* Whether the name is one that the inputs leave undefined, and is neither reserved nor a shared library's. */
static bool needs_definition(const struct placer *placer, const struct name *name)
{
    const struct link *link = placer->link;
    if (!name || name->first_definition != NO_ROW || name_without_prefix(link, name->text)[0] == '_' ||
        name->is_copied)
        return false;
    if (name->output_symbol == NO_ROW)
        return true;
    const struct symbol *found = &link->output_symbols.items[name->output_symbol];
    return found->size && (found->type == SYMBOL_FUNCTION || link->output.kind == OUTPUT_SHARED ||
                           !placer->image.imports.count);
}

/* A script defines names too, but those have no size, and mark the ends of sections. */
static bool lacks_definition(const struct placer *placer)
{
    for (unsigned shard = 0; shard < NAME_SHARDS; shard++)
        vector_each (name, &placer->names.shards[shard].names)
            if (name->output_symbol != NO_ROW && needs_definition(placer, name))
                return true;
    vector_each (claim, &placer->claims) {
        for (uint32_t at = 0;
             at < claim->resolution_count && placer_section(placer, claim->section)->fate == FATE_PLACED &&
             claim->state == CLAIM_SOUND;
             at++) {
            const struct resolution resolution = placer->resolutions.items[claim->first_resolution + at];
            if (resolution.location && placer->image.sections[location_output(resolution.location)].family &&
                location_offset(resolution.location) <
                    placer->link->output_sections.items[location_output(resolution.location)].size &&
                needs_definition(placer, name_of(&placer->names, placer->link, resolution.symbol)) &&
                !is_linker_byte(&placer->image, resolution.location))
                return true;
        }
    }
    return false;
}

/* Whether the output names a source file more often than the inputs do. */
static bool has_strange_source(const struct link *link)
{
    struct text_table counts = {0};
    vector_each (symbol, &link->symbols) {
        uint32_t *count = symbol->type == SYMBOL_FILE
                              ? text_table_slot(&counts, 0, symbol->name, strlen(symbol->name))
                              : NULL;
        if (count)
            ++*count; /* from NO_ROW, so one less */
    }
    bool found = false;
    vector_each (symbol, &link->output_symbols) {
        if (symbol->type != SYMBOL_FILE || !symbol->name[0] || text_ends_with(symbol->name, ".o") ||
            text_starts_with(symbol->name, "crt"))
            continue;
        uint32_t *count = text_table_slot(&counts, 0, symbol->name, strlen(symbol->name));
        found |= (*count)-- == NO_ROW;
    }
    text_table_free(&counts);
    return found;
}

static bool lacks_runtime(const struct placer *placer, const struct layout *layout)
{
    vector_each (gap, &layout->gaps) {
        const struct output_section *output =
            &placer->link->output_sections.items[location_output(gap->start)];
        if (output->kind == SECTION_CONSTRUCTORS || output->kind == SECTION_DESTRUCTORS ||
            text_equals(output->name, ".init"))
            return true;
    }
    return false;
}

static void look_in_gaps(void *context)
{
    struct search *search = context;
    const struct placer *placer = search->placer;
    placer->link->has_all_inputs =
        placer->link->output.from_map ||
        !(has_strange_function(search) || has_strange_symbol(search) ||
          (search->lacks_runtime || !placer->follows_relocations ? has_code_without_unwind(search)
                                                                 : has_strange_bytes(search)));
}

static void look_at_names(void *context)
{
    struct search *search = context;
    const struct placer *placer = search->placer;
    search->lacks_names =
        !placer->link->linker_named_inputs &&
        (lacks_definition(placer) || (!placer->symbols_were_renamed && has_strange_source(placer->link)));
}

/* With its fields left out, it would explain any bytes. */
static bool is_unasked_import(const struct placer *placer, uint32_t row)
{
    const struct input_section *section = placer_section(placer, row);
    return !placer->inputs[section->input].may_be_linked && section_is_import_part(section);
}

void missing_inputs_detect(struct placer *placer, const struct layout *layout)
{
    struct link *link = placer->link;
    struct search search = {placer, layout, placer->buffers, .lacks_runtime = lacks_runtime(placer, layout)};
    for (uint32_t row = 0; row < link->sections.count && layout->gaps.count; row++)
        if (placer_is_sought(placer, row) && !placer->sections[row].is_absent &&
            (placer_section(placer, row)->flags & FLAG_LOADED) && !is_unasked_import(placer, row))
            vector_push(&search.sought, row);
    parallel_both(placer->jobs, look_in_gaps, look_at_names, &search);
    placer->may_lack_inputs = !link->has_all_inputs || search.lacks_names;
    vector_free(&search.sought);
}
