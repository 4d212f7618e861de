#include "core/place/missing.h"

#include "core/base/text.h"
#include "core/place/padding.h"
#include "core/place/verify.h"

enum {
    /* crt1.o has _start and _dl_relocate_static_pie. */
    RUNTIME_BYTES = 64,
    MAX_STRANGER_TRIES = 1 << 21
};

struct search {
    const struct placer *placer;
    const struct layout *layout;
    struct workbench *bench;
    row_list sought;
    uint64_t tries;
    bool lacks_runtime; /* people seldom give the C runtime's start-up objects, and lose little by it */
};

static bool is_in_gap(const struct layout *layout, uint64_t spot)
{
    const uint32_t gap = layout_first_gap_past(layout, spot);
    return gap < layout->gaps.count && layout->gaps.items[gap].start <= spot;
}

/* Whether a section that is still sought would fit over the spot, starting at `from` or after it. */
static bool is_explicable(struct search *search, uint64_t from, uint64_t spot)
{
    const struct placer *placer = search->placer;
    if (number_table_find(&placer->site_at, spot) != NO_ROW)
        return true;
    vector_each (row, &search->sought) {
        const struct input_section *section = placer_section(placer, *row);
        const uint64_t earliest = larger_of(from, spot - smaller_of(spot_offset(spot), section->size - 1));
        for (uint64_t start = aligned_spot(&placer->image, earliest, section_alignment(section));
             start && start <= spot; start = spot_after(start, section_alignment(section))) {
            if (++search->tries > MAX_STRANGER_TRIES)
                return false;
            if (verify(placer, search->bench, strict_trial(*row, start)).matches)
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
        search->lacks_runtime ? image_spot(&placer->image, placer->link->output.entry) : NO_SPOT;
    vector_each (function, &placer->unwind_by_spot)
        if (!(entry && function->key - entry < RUNTIME_BYTES) &&
            placer->unwind_entries.items[function->row].stream != NO_ROW &&
            is_in_gap(search->layout, function->key) && !is_explicable(search, function->key, function->key))
            return true;
    return false;
}

static bool has_code_without_unwind(const struct search *search)
{
    const struct placer *placer = search->placer;
    vector_each (function, &placer->unwind_by_spot)
        if (placer->unwind_entries.items[function->row].stream != NO_ROW &&
            !placer->image.sections[spot_output(function->key)].linker_made &&
            function->key - image_spot(&placer->image, placer->link->output.entry) >= RUNTIME_BYTES)
            return false;
    vector_each (gap, &search->layout->gaps)
        if (placer->link->output_sections.items[spot_output(gap->start)].flags & SHF_EXECINSTR)
            return true;
    return false;
}

/* Zeros may be room that a script reserved. */
static bool has_strange_bytes(struct search *search)
{
    const struct image *image = &search->placer->image;
    vector_each (gap, &search->layout->gaps) {
        if (!image->sections[spot_output(gap->start)].family || is_fill(image, gap->start, gap->end))
            continue;
        const struct bytes bytes = bytes_slice(image_bytes_from(image, gap->start), 0, gap->end - gap->start);
        const bool is_code =
            image->link->output_sections.items[spot_output(gap->start)].flags & SHF_EXECINSTR;
        uint64_t spot = gap->start;
        while (spot + 1 < gap->end &&
               bytes_are_fill(image->link, bytes_slice(bytes, spot - gap->start, 1), is_code))
            spot++;
        if (!is_explicable(search, gap->start, spot))
            return true;
    }
    return false;
}

/* The runtime's names are reserved ones, or have a dot in them. */
static bool has_strange_symbol(const struct search *search)
{
    const struct placer *placer = search->placer;
    struct text_table sought_names = {0};
    vector_each (row, &search->sought)
        each_defined_symbol (symbol, placer->link, placer_section(placer, *row)) {
            const char *name = placer->link->symbols.items[symbol].name;
            *text_table_slot(&sought_names, 0, name, strlen(name)) = symbol;
        }
    bool found = false;
    vector_each (entry, &search->layout->symbols) {
        const struct symbol *symbol = &placer->link->output_symbols.items[entry->row];
        if (found || !is_in_gap(search->layout, entry->key) || symbol->name[0] == '_' ||
            strpbrk(symbol->name, ".@$"))
            continue;
        const struct name *name = names_find(&placer->names, symbol->name);
        found = !(name && (name->is_copied || name->first_definition != NO_ROW)) && !symbol->exported &&
                text_table_find(&sought_names, 0, symbol->name, strlen(symbol->name)) == NO_ROW;
    }
    text_table_free(&sought_names);
    return found && placer->lists_all_globals;
}

/* A name that nothing given defines may still be a script's, or have been collected with its users. */
static bool lacks_definition(const struct placer *placer)
{
    const struct link *link = placer->link;
    struct text_table imports = {0};
    vector_each (symbol, &link->output_symbols)
        if (symbol->undefined)
            *text_table_slot(&imports, 0, symbol->name, strcspn(symbol->name, "@")) = 0;
    bool found = false;
    vector_each (input, &link->inputs) {
        for (uint32_t row = input->first_symbol; row < input->first_symbol + input->symbol_count && !found &&
                                                 placer->inputs[input - link->inputs.items].is_traced;
             row++) {
            const struct symbol *symbol = &link->symbols.items[row];
            const struct name *name = symbol->undefined && symbol->binding == STB_GLOBAL
                                          ? name_of(&placer->names, link, row)
                                          : NULL;
            found = name && name->first_definition == NO_ROW && name->text[0] != '_' && !name->is_copied &&
                    text_table_find(&imports, 0, name->text, strcspn(name->text, "@")) == NO_ROW &&
                    (name->output_symbol == NO_ROW || link->output_symbols.items[name->output_symbol].size);
        }
    }
    text_table_free(&imports);
    return found;
}

/* Whether the output names a source file more often than the inputs do. */
static bool has_strange_source(const struct link *link)
{
    struct text_table counts = {0};
    vector_each (symbol, &link->symbols) {
        uint32_t *count =
            symbol->type == STT_FILE ? text_table_slot(&counts, 0, symbol->name, strlen(symbol->name)) : NULL;
        if (count)
            ++*count; /* from NO_ROW, so one less */
    }
    bool found = false;
    vector_each (symbol, &link->output_symbols) {
        if (symbol->type != STT_FILE || !symbol->name[0] || text_ends_with(symbol->name, ".o") ||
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
        const struct output_section *output = &placer->link->output_sections.items[spot_output(gap->start)];
        if (output->type == SHT_INIT_ARRAY || output->type == SHT_FINI_ARRAY ||
            text_equals(output->name, ".init"))
            return true;
    }
    return false;
}

void missing_inputs_detect(struct placer *placer, const struct layout *layout)
{
    struct link *link = placer->link;
    struct search search = {placer, layout, workbenches_create(1),
                            .lacks_runtime = lacks_runtime(placer, layout)};
    for (uint32_t row = 0; row < link->sections.count && layout->gaps.count; row++)
        if (placer_is_sought(placer, row) && !placer->sections[row].is_absent &&
            (placer_section(placer, row)->flags & SHF_ALLOC))
            vector_push(&search.sought, row);
    link->has_all_inputs = link->output.from_map ||
                           !(has_strange_function(&search) || has_strange_symbol(&search) ||
                             (search.lacks_runtime || placer->arch->read_thunk || !placer->follows_relocations
                                  ? has_code_without_unwind(&search)
                                  : has_strange_bytes(&search)));
    placer->may_lack_inputs =
        !link->has_all_inputs ||
        (!link->linker_named_inputs && (lacks_definition(placer) || has_strange_source(link)));
    workbenches_destroy(search.bench, 1);
    vector_free(&search.sought);
}
