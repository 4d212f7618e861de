#include "core/place/verify/verify.h"

#include "core/base/text.h"

enum {
    DISTINCTIVE_SCORE = 16,
    AGREEMENT_SCORE = 6
};

/* GNU ld, gold and mold move .ctors into .init_array, which runs in the other direction. */
static bool is_reversed(const struct link *link, const struct output_section *output,
                        const struct input_section *section)
{
    const struct output *file = &link->output;
    const unsigned word = file->is_64 ? 8 : 4;
    if (traits_of(link)->keeps_relocated_ctors_order && file->kind != OUTPUT_EXECUTABLE &&
        file->kind != OUTPUT_STATIC)
        return false;
    return (output->kind == SECTION_CONSTRUCTORS || output->kind == SECTION_DESTRUCTORS) &&
           section->size > word && section->size % word == 0 &&
           (text_has_stem(section->name, ".ctors") || text_has_stem(section->name, ".dtors"));
}

static void aim(const struct placer *placer, struct section_buffer *buffer, uint64_t location)
{
    const struct output_section *output = &placer->link->output_sections.items[location_output(location)];
    struct relocated_section *view = &buffer->view;
    view->output = image_bytes_from(&placer->image, location);
    view->address = image_address(&placer->image, location);
    view->image_base = placer->link->output.image_base;
    view->space = &placer->image.space;
    view->global_pointer = placer->image.global_pointer;
    view->swapped_code = placer->image.swaps_code;
    view->reversed = is_reversed(placer->link, output, buffer->section);
    view->deletion_count = buffer->deletions.count = 0;
}

static bool differences_are_allowed(const struct section_buffer *buffer, struct plain_stretch stretch)
{
    const struct relocated_section *view = &buffer->view;
    for (uint64_t at = stretch.start; at < stretch.end; at++)
        if (view->input.data[at] != view->output.data[at] && !buffer->arch->may_differ(view, at))
            return false;
    return true;
}

static bool stretch_matches(const struct section_buffer *buffer, struct plain_stretch stretch)
{
    const struct relocated_section *view = &buffer->view;
    const uint64_t size = stretch.end - stretch.start;
    const uint8_t *was = bytes_at(view->input, stretch.start, size);
    const uint8_t *now = bytes_at(view->output, relocated_offset(view, stretch.start), size);
    return was && now &&
           (memcmp(was, now, (size_t)size) == 0 ||
            (buffer->arch->may_differ && differences_are_allowed(buffer, stretch)));
}

static bool bytes_match(const struct section_buffer *buffer, bool lacks_bytes)
{
    const struct relocated_section *view = &buffer->view;
    if (!view->output.data && lacks_bytes)
        return true;
    if (!view->input.data) {
        const uint8_t *now = bytes_at(view->output, 0, view->input.size);
        return !now || buffer->section->kind != SECTION_ZEROS || is_all_zero(now, view->input.size);
    }
    for (struct plain_stretch stretch = {0}; section_buffer_next_plain(buffer, &stretch);)
        if (!stretch_matches(buffer, stretch))
            return false;
    return view->output.data;
}

/* Runs of one byte, and of zeros between small numbers, match too easily to count. */
static unsigned score_bytes(const struct section_buffer *buffer)
{
    const uint8_t *data = buffer->view.input.data;
    unsigned score = 0;
    for (struct plain_stretch stretch = {0}; data && section_buffer_next_plain(buffer, &stretch);)
        for (uint64_t at = stretch.start; at < stretch.end; at++)
            if (data[at] && (!at || data[at] != data[at - 1]) && ++score == DISTINCTIVE_SCORE)
                return score;
    return score;
}

static bool starts_alike(const struct section_buffer *buffer)
{
    struct plain_stretch first = {0};
    return !section_buffer_next_plain(buffer, &first) || first.start || stretch_matches(buffer, first);
}

static bool shrinks(const struct placer *placer, const struct section_buffer *buffer)
{
    return placer_may_shrink(placer, buffer->section) && buffer->arch == placer->arch &&
           buffer->view.input.data;
}

static bool fits_at(const struct placer *placer, struct section_buffer *buffer, uint64_t location,
                    struct verdict *verdict)
{
    const struct output_section *output = &placer->link->output_sections.items[location_output(location)];
    aim(placer, buffer, location);
    const bool is_walked = shrinks(placer, buffer) && buffer->arch->rewrites_plain_code;
    if (shrinks(placer, buffer)) {
        if (!(is_walked || starts_alike(buffer)) ||
            !buffer->arch->find_deletions(&buffer->view, &buffer->deletions))
            return false;
        buffer->view.deletions = buffer->deletions.items;
        buffer->view.deletion_count = buffer->deletions.count;
    }
    verdict->location = location;
    verdict->size =
        buffer->section->size - deleted_before(buffer->deletions.items, buffer->deletions.count, UINT64_MAX);
    return verdict->size && range_fits(location_offset(location), verdict->size, output->size) &&
           location_after(location, verdict->size) && placer->image.loader_word - location >= verdict->size &&
           (is_walked || bytes_match(buffer, output_lacks_bytes(&placer->link->output)));
}

static bool entry_matches(const struct section_buffer *buffer, uint64_t from, uint64_t to, unsigned size)
{
    const struct relocation_list *list = &buffer->relocations;
    const uint32_t next = count_below(list->items, list->count, offset, from);
    const uint8_t *was = bytes_at(buffer->view.input, from, size);
    const uint8_t *now = bytes_at(buffer->view.output, to, size);
    return was && now &&
           ((next < list->count && list->items[next].offset < from + size) || memcmp(was, now, size) == 0);
}

/* What is left of a table is some of its entries, in their order. Nothing here can tell which. */
static bool table_fits(const struct placer *placer, struct section_buffer *buffer, struct trial trial,
                       struct verdict *verdict)
{
    const unsigned size = placer->arch->entry_size(buffer->section->name);
    uint64_t matched = 0;
    aim(placer, buffer, trial.location);
    for (uint64_t at = 0; at < buffer->section->size && matched < trial.stated_size; at += size)
        matched += entry_matches(buffer, at, matched, size) ? size : 0;
    if (!matched || matched != trial.stated_size)
        return false;
    *verdict = (struct verdict){
        .location = trial.location, .size = matched, .is_edited = matched < buffer->section->size};
    if (verdict->is_edited)
        vector_push(&buffer->deletions, (struct deletion){matched, buffer->section->size - matched});
    return true;
}

/* Where code shrinks, tries each number of bytes that may have gone ahead of the byte that was seen. */
static bool find_start(const struct placer *placer, struct section_buffer *buffer, struct trial trial,
                       struct verdict *verdict)
{
    if (!trial.slack)
        return fits_at(placer, buffer, trial.location, verdict);
    for (uint64_t gone = 0; gone <= trial.slack && gone <= MAX_SHRINK_AHEAD;
         gone += larger_of(placer->arch->instruction_alignment, 1)) {
        const uint64_t location = location_before(trial.location, trial.slack - gone);
        if (location && image_address(&placer->image, location) % section_alignment(buffer->section) == 0 &&
            fits_at(placer, buffer, location, verdict) &&
            deleted_before(buffer->deletions.items, buffer->deletions.count, trial.slack) == gone)
            return true;
    }
    return false;
}

/* Without a relocation table nothing says what a linker may change in code, some linkers change any of it,
 * and without bytes nothing can be seen. So there the map's word stands. */
static bool fits_edited(const struct placer *placer, struct section_buffer *buffer, struct trial trial,
                        struct verdict *verdict)
{
    const struct input_section *section = buffer->section;
    const bool is_unverifiable = (!buffer->arch->rules || buffer->arch->rewrites_plain_code ||
                                  !placer->image.sections[location_output(trial.location)].bytes.data) &&
                                 trial.is_stated;
    uint64_t size = trial.stated_size;
    if (!trial.allows_edits || trial.slack || !(section->flags & FLAG_CODE) || size > section->size)
        return false;
    aim(placer, buffer, trial.location);
    verdict->is_edited =
        is_unverifiable ||
        edits_explain(buffer, placer->link->inputs.items[section->input].splits_stack, &size);
    if (!verdict->is_edited || !size ||
        !range_fits(location_offset(trial.location), size,
                    placer->link->output_sections.items[location_output(trial.location)].size))
        return false;
    verdict->location = trial.location;
    verdict->size = size;
    if (size < section->size)
        vector_push(&buffer->deletions, (struct deletion){size, section->size - size});
    return true;
}

/* A debug file or a map has no bytes to tell one section from another. BOLT writes its own copies of
 * the code, and points the symbols at those. */
static bool may_be_in(const struct placer *placer, const struct input_section *section, struct trial trial)
{
    const struct output_section *output =
        &placer->link->output_sections.items[location_output(trial.location)];
    if (output_lacks_bytes(&placer->link->output) && !output->data)
        return !trial.is_strict && !((output->flags ^ section->flags) & (FLAG_LOADED | FLAG_TLS));
    if (placer->code_was_rewritten && ((section->flags & FLAG_CODE) || section_is_exception_table(section)))
        return false;
    return output_can_hold(output, section);
}

static bool fits(const struct placer *placer, struct section_buffer *buffer, struct trial trial,
                 struct verdict *verdict)
{
    if (placer->sections[trial.section].is_edited_table)
        return table_fits(placer, buffer, trial, verdict);
    const bool is_whole = find_start(placer, buffer, trial, verdict) &&
                          (!trial.stated_size || verdict->size == trial.stated_size ||
                           !(buffer->section->flags & FLAG_CODE) || trial.stated_size > verdict->size);
    return is_whole || fits_edited(placer, buffer, trial, verdict);
}

struct verdict verify(const struct placer *placer, struct section_buffer *buffer, struct trial trial)
{
    const struct input_section *section = placer_section(placer, trial.section);
    struct verdict verdict = {0};
    if (!may_be_in(placer, section, trial) || !section_buffer_load(buffer, placer->link, section) ||
        !fits(placer, buffer, trial, &verdict))
        return verdict;

    verdict.bytes_match = true;
    trial.location = verdict.location;
    verdict.got_address = buffer->view.is_code && placer->follows_relocations
                              ? arch_read_got_base(buffer->arch, &buffer->view)
                              : 0;
    buffer->view.got_address = verdict.got_address ? verdict.got_address : placer->image.got_address;
    trial.reads_fields = placer->follows_relocations && !(verdict.is_edited && verdict.size < section->size);
    const uint32_t old_count = trial.resolutions ? trial.resolutions->count : 0;
    const struct field_findings fields = fields_read(placer, buffer, trial);
    verdict.matches = !fields.contradicted;
    verdict.reaches_own_input = fields.reaches_own_input;
    verdict.references = fields.references;
    verdict.calls_other_import = fields.calls_other_import;
    verdict.is_distinctive =
        trial.is_strict &&
        (fields.reaches_own_input ||
         score_bytes(buffer) + AGREEMENT_SCORE * (uint64_t)fields.agreements >= DISTINCTIVE_SCORE);
    if (!verdict.matches && trial.resolutions)
        trial.resolutions->count = old_count;
    return verdict;
}
