/* A table of addresses, such as PowerPC64's .toc or Xtensa's .literal, may have lost any of its entries, and
 * the rest are relocated words that would fit anywhere. But placed code shows where each entry that it still
 * loads is, and a function's descriptor is the one that points at it. */
#include "core/base/memory.h"
#include "core/place/evidence/evidence.h"
#include "core/place/solve/claims.h"
#include "core/place/verify/verify.h"

/* What is known of an entry. A later one outweighs an earlier. */
enum entry_state {
    ENTRY_UNUSED,
    ENTRY_NEEDLESS, /* the code that named it is gone, or does without it */
    ENTRY_UNSEEN,   /* code that was not found may load it */
    ENTRY_LOADED
};

struct entry {
    uint64_t location;
    enum entry_state state;
};

struct table {
    uint32_t section;
    unsigned entry_size;
    uint32_t first_entry, entry_count;
    bool is_in_doubt;
};

struct survey {
    struct placer *placer;
    const struct layout *layout;
    const struct link_order *order;
    VECTOR(struct table) tables;
    VECTOR(struct entry) entries;
    struct number_table table_of_section;
    struct number_table keeper_at;     /* by location: the table that has the entry there */
    struct number_table descriptor_of; /* by the address of code: its offset in .opd, if it has just one */
};

#define MANY_DESCRIPTORS (NO_ROW - 1)

static void note_entry(struct survey *survey, uint32_t section, uint64_t offset, enum entry_state state,
                       uint64_t location)
{
    const uint32_t row = number_table_find(&survey->table_of_section, section);
    if (row == NO_ROW)
        return;
    struct table *table = &survey->tables.items[row];
    if (offset % table->entry_size || offset / table->entry_size >= table->entry_count) {
        table->is_in_doubt = true;
        return;
    }
    struct entry *entry = &survey->entries.items[table->first_entry + offset / table->entry_size];
    if (state == ENTRY_LOADED && !location)
        state = ENTRY_UNSEEN;
    if (state > entry->state || (state == ENTRY_LOADED && location > entry->location))
        *entry = (struct entry){location, state};
}

static enum entry_state state_without_place(const struct placer *placer, uint32_t user)
{
    const struct section_state *state = &placer->sections[user];
    return state->placement == NO_ROW && (state->is_absent || placer_lost_group(placer, user))
               ? ENTRY_NEEDLESS
               : ENTRY_UNSEEN;
}

static void read_loads(struct survey *survey, uint32_t row)
{
    const struct placer *placer = survey->placer;
    struct section_buffer *buffer = placer->buffers;
    const struct input_section *section = placer_section(placer, row);
    if (!(section->flags & FLAG_CODE) || section->relocations == NO_ROW ||
        !section_buffer_load(buffer, placer->link, section) || !buffer->entry_uses.count)
        return;
    const bool is_seen =
        section->fate == FATE_PLACED &&
        verify(placer, buffer,
               (struct trial){.section = row, .location = location_at(section->output, section->offset)})
            .matches;
    vector_each (use, &buffer->entry_uses) {
        const struct target target =
            is_seen ? placer->arch->read_entry(&buffer->view, &buffer->relocations.items[use->relocation])
                    : NO_TARGET;
        if (target.kind == TARGET_GOT_SLOT)
            note_entry(survey, use->table, use->offset, ENTRY_LOADED,
                       image_location(&placer->image, target.value));
        else if (target.kind == TARGET_ADDRESS || !is_seen)
            note_entry(survey, use->table, use->offset,
                       is_seen ? ENTRY_NEEDLESS : state_without_place(placer, row), NO_LOCATION);
    }
}

static void index_descriptors(struct survey *survey)
{
    const struct address_space *space = &survey->placer->image.space;
    for (uint64_t at = 0; at < smaller_of(space->descriptors_size, MANY_DESCRIPTORS);
         at += survey->placer->arch->entry_size(".opd")) {
        uint32_t *offset =
            number_table_slot(&survey->descriptor_of, space_word(space, space->descriptors + at));
        *offset = *offset == NO_ROW ? (uint32_t)at : MANY_DESCRIPTORS;
    }
}

static void read_descriptors(struct survey *survey, const struct table *table)
{
    const struct placer *placer = survey->placer;
    const struct image *image = &placer->image;
    struct section_buffer *buffer = placer->buffers;
    if (!section_buffer_load(buffer, placer->link, placer_section(placer, table->section)))
        return;
    vector_each (relocation, &buffer->relocations) {
        const struct symbol *code =
            relocation->symbol == NO_ROW ? NULL : &placer->link->symbols.items[relocation->symbol];
        if (relocation->offset % table->entry_size || !code || code->section == NO_ROW)
            continue;
        const uint64_t location =
            placer_section(placer, code->section)->fate == FATE_PLACED
                ? placer_location_in(placer, code->section, code->value + relocation->addend)
                : NO_LOCATION;
        const uint32_t offset =
            location ? number_table_find(&survey->descriptor_of, image_address(image, location)) : NO_ROW;
        if (offset < MANY_DESCRIPTORS)
            note_entry(survey, table->section, relocation->offset, ENTRY_LOADED,
                       image_location(image, image->space.descriptors + offset));
        else
            note_entry(survey, table->section, relocation->offset, state_without_place(placer, code->section),
                       NO_LOCATION);
    }
}

static void survey_input(struct survey *survey, const struct input *input)
{
    const struct placer *placer = survey->placer;
    const uint32_t first_table = survey->tables.count;
    each_section_of (row, input) {
        const struct input_section *section = placer_section(placer, row);
        const unsigned size = placer->sections[row].role == ROLE_COPY && section->data
                                  ? placer->arch->entry_size(section->name)
                                  : 0;
        if (!size || section->size % size || section->size > UINT32_MAX || section->compression)
            continue;
        *number_table_slot(&survey->table_of_section, row) = survey->tables.count;
        vector_push(&survey->tables, (struct table){row, size, survey->entries.count,
                                                    (uint32_t)(section->size / size), false});
        for (uint64_t at = 0; at < section->size; at += size)
            vector_push(&survey->entries, (struct entry){0});
    }
    if (survey->tables.count == first_table)
        return;
    each_section_of (row, input)
        read_loads(survey, row);
    for (uint32_t at = first_table; at < survey->tables.count; at++)
        if (survey->tables.items[at].entry_size > 8)
            read_descriptors(survey, &survey->tables.items[at]);
}

/* Of equal entries, the first in link order stays. */
static void choose_keeper(struct survey *survey, uint32_t row, uint64_t location)
{
    uint32_t *keeper = number_table_slot(&survey->keeper_at, location);
    if (slot_keep_first(keeper, row) == row)
        return;
    struct table *other = &survey->tables.items[*keeper];
    struct table *table = &survey->tables.items[row];
    const uint32_t other_input = placer_section(survey->placer, other->section)->input;
    const uint32_t input = placer_section(survey->placer, table->section)->input;
    const enum precedence order =
        input == other_input ? FOLLOWS : order_of_inputs(survey->order, input, other_input);
    if (order == UNORDERED || !survey->placer->arch->shares_entries)
        table->is_in_doubt = other->is_in_doubt = true;
    else if (order == PRECEDES)
        *keeper = row;
}

/* Whether an entry that no placed code loads could lie there. */
static bool is_free(const struct survey *survey, uint64_t location)
{
    const struct placer *placer = survey->placer;
    if (!location || number_table_find(&survey->keeper_at, location) != NO_ROW ||
        location_offset(location) >= placer->link->output_sections.items[location_output(location)].size)
        return false;
    const uint32_t gap = layout_first_gap_past(survey->layout, location);
    return placer->image.sections[location_output(location)].linker_made ||
           (gap < survey->layout->gaps.count && survey->layout->gaps.items[gap].start <= location);
}

/* From the first entry that it is seen to keep to the last, where no unseen one could lie beyond them. */
static void propose_edited(struct survey *survey, uint32_t row)
{
    const struct table *table = &survey->tables.items[row];
    uint64_t start = NO_LOCATION;
    uint64_t end = NO_LOCATION;
    uint64_t unseen_bytes = 0;
    for (uint32_t at = 0; at < table->entry_count; at++) {
        const struct entry *entry = &survey->entries.items[table->first_entry + at];
        unseen_bytes += entry->state == ENTRY_UNUSED || entry->state == ENTRY_UNSEEN ? table->entry_size : 0;
        if (entry->state != ENTRY_LOADED || number_table_find(&survey->keeper_at, entry->location) != row ||
            (entry->location >= start && entry->location < end))
            continue;
        if (start ? entry->location - end > unseen_bytes
                  : unseen_bytes && is_free(survey, location_before(entry->location, table->entry_size)))
            return;
        start = start ? start : entry->location;
        end = entry->location + table->entry_size;
        unseen_bytes = 0;
    }
    if (!start)
        survey->placer->sections[table->section].is_absent = !unseen_bytes;
    else if (!unseen_bytes || !is_free(survey, end))
        claims_propose(survey->placer, (struct proposal){table->section, start, 0, EVIDENCE_RELOCATION,
                                                         CERTAINTY_FIRM, end - start});
}

static void propose_whole(struct survey *survey, const struct table *table)
{
    for (uint32_t at = 0; at < table->entry_count; at++) {
        const struct entry *entry = &survey->entries.items[table->first_entry + at];
        if (entry->state != ENTRY_LOADED)
            continue;
        claims_propose(survey->placer,
                       (struct proposal){table->section,
                                         location_before(entry->location, (uint64_t)at * table->entry_size),
                                         0, .evidence = EVIDENCE_RELOCATION, .certainty = CERTAINTY_FIRM});
        return;
    }
}

void propose_by_tables(struct placer *placer, const struct layout *layout, const struct link_order *order)
{
    struct survey survey = {.placer = placer, .layout = layout, .order = order};
    index_descriptors(&survey);
    for (uint32_t row = 0; row < placer->link->inputs.count; row++)
        if (placer->inputs[row].contributes)
            survey_input(&survey, &placer->link->inputs.items[row]);
    for (uint32_t row = 0; row < survey.tables.count; row++)
        for (uint32_t at = 0; at < survey.tables.items[row].entry_count; at++) {
            const struct entry *entry = &survey.entries.items[survey.tables.items[row].first_entry + at];
            if (entry->state == ENTRY_LOADED)
                choose_keeper(&survey, row, entry->location);
        }
    placer->referrer = NO_ROW;
    for (uint32_t row = 0; row < survey.tables.count; row++) {
        const struct table *table = &survey.tables.items[row];
        if (table->is_in_doubt)
            continue;
        if (placer->sections[table->section].is_edited_table)
            propose_edited(&survey, row);
        else
            propose_whole(&survey, table);
    }
    vector_free(&survey.tables);
    vector_free(&survey.entries);
    number_table_free(&survey.table_of_section);
    number_table_free(&survey.keeper_at);
    number_table_free(&survey.descriptor_of);
}
