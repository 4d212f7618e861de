#include "core/analyze/selection.h"

#include "core/analyze/offsets.h"
#include "core/base/memory.h"
#include "core/model/origin.h"

/* .tbss has addresses, and takes none of them. */
bool range_meets(struct address_range range, const struct link *link, uint32_t output, uint64_t offset,
                 uint64_t size)
{
    if (!range.size)
        return true;
    const struct output_section *section = &link->output_sections.items[output];
    const uint64_t address = section->address + offset;
    return output_has_address(link, output) &&
           !((section->flags & FLAG_TLS) && section->kind == SECTION_ZEROS) &&
           (address - range.start < range.size || range.start - address < size);
}

static bool is_in_range(const struct link *link, struct address_range range,
                        const struct input_section *section)
{
    return !range.size ||
           (section_has_offset(section) &&
            range_meets(range, link, section->output, section->offset, section_output_size(section)));
}

static bool accepts_section(const struct filter *filter, const bool *named_outputs,
                            const struct input_section *section)
{
    if (filter->fates && !(filter->fates >> section->fate & 1))
        return false;
    return !filter->sections.count || (section->output != NO_ROW && named_outputs[section->output]) ||
           patterns_match(&filter->sections, section->name);
}

/* Whether an accepted input holds or owns some of the section. Those that do are marked. */
static bool take_section(const struct selection *selection, const struct link *link, uint32_t row,
                         bool *has_rows)
{
    const uint32_t holder = link->sections.items[row].input;
    const struct origin_runs runs = section_origin_runs(link, row);
    bool is_taken = selection->owners[holder];
    for (uint32_t at = 0; at < runs.count; at++)
        if (selection_has_part(selection, link, row, runs.items[at].input))
            is_taken = has_rows[runs.items[at].input] = true;
    has_rows[holder] |= is_taken;
    return is_taken;
}

static void select_inputs(struct selection *selection, const struct link *link, const struct filter *filter,
                          const bool *named_outputs)
{
    selection->owners = memory_zeroed(link->inputs.count, sizeof(bool));
    bool *has_rows = memory_zeroed(link->inputs.count, sizeof(bool));
    for (uint32_t index = 0; index < link->inputs.count; index++)
        selection->owners[index] =
            !filter->files.count || patterns_match_input(&filter->files, &link->inputs.items[index]);
    for (uint32_t index = 0; index < link->inputs.count; index++) {
        const struct input *input = &link->inputs.items[index];
        if (!selection->owners[index] && !input->made_by_lto)
            continue;
        each_section_of (row, input) {
            const struct input_section *section = &link->sections.items[row];
            if (section_is_listed(link, section) && accepts_section(filter, named_outputs, section) &&
                is_in_range(link, filter->range, section) && take_section(selection, link, row, has_rows))
                vector_push(&selection->sections, row);
        }
    }
    for (uint32_t index = 0; index < link->inputs.count; index++)
        if (has_rows[index] ||
            (selection->owners[index] && !filter->sections.count && !filter->fates && !filter->range.size))
            vector_push(&selection->inputs, index);
    free(has_rows);
}

void selection_make(struct selection *selection, const struct link *link, const struct filter *filter)
{
    const uint32_t output_count = link->output_sections.count;
    const bool takes_whole_outputs = !filter->files.count && !filter->fates;
    *selection =
        (struct selection){.is_partial = filter->sections.count || filter->range.size || !takes_whole_outputs,
                           .range = filter->range,
                           .whole_outputs = memory_zeroed(output_count, sizeof(bool))};
    bool *named = memory_zeroed(output_count, sizeof *named);
    for (uint32_t row = 0; row < output_count; row++) {
        named[row] = !filter->sections.count ||
                     patterns_match(&filter->sections, link->output_sections.items[row].name);
        selection->whole_outputs[row] =
            named[row] && takes_whole_outputs &&
            range_meets(filter->range, link, row, 0, link->output_sections.items[row].size);
    }
    select_inputs(selection, link, filter, named);

    bool *reached = memory_zeroed(output_count, sizeof *reached);
    vector_each (row, &selection->sections)
        if (link->sections.items[*row].output != NO_ROW)
            reached[link->sections.items[*row].output] = true;
    for (uint32_t row = 0; row < output_count; row++)
        if (reached[row] || selection->whole_outputs[row])
            vector_push(&selection->output_sections, row);
    free(reached);
    free(named);
}

void selection_free(struct selection *selection)
{
    vector_free(&selection->inputs);
    vector_free(&selection->output_sections);
    vector_free(&selection->sections);
    free(selection->owners);
    free(selection->whole_outputs);
}
