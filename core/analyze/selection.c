#include "core/analyze/selection.h"

#include "core/base/memory.h"

static bool accepts_section(const struct filter *filter, const bool *named_outputs,
                            const struct input_section *section)
{
    if (filter->fates && !(filter->fates >> section->fate & 1))
        return false;
    return !filter->sections.count || (section->output != NO_ROW && named_outputs[section->output]) ||
           patterns_match(&filter->sections, section->name);
}

static void select_input(struct selection *selection, const struct link *link, const struct filter *filter,
                         const bool *named_outputs, uint32_t index)
{
    const struct input *input = &link->inputs.items[index];
    if (filter->files.count && !patterns_match_input(&filter->files, input))
        return;
    const uint32_t count_before = selection->sections.count;
    for (uint32_t row = input->first_section; row < input->first_section + input->section_count; row++) {
        const struct input_section *section = &link->sections.items[row];
        if (section_is_listed(link, section) && accepts_section(filter, named_outputs, section))
            vector_push(&selection->sections, row);
    }
    if (selection->sections.count > count_before || (!filter->sections.count && !filter->fates))
        vector_push(&selection->inputs, index);
}

void selection_make(struct selection *selection, const struct link *link, const struct filter *filter)
{
    const uint32_t output_count = link->output_sections.count;
    const bool takes_whole_outputs = !filter->files.count && !filter->fates;
    *selection = (struct selection){.is_partial = filter->sections.count || !takes_whole_outputs,
                                    .whole_outputs = memory_zeroed(output_count, sizeof(bool))};
    bool *named = memory_zeroed(output_count, sizeof *named);
    for (uint32_t row = 0; row < output_count; row++) {
        named[row] = !filter->sections.count ||
                     patterns_match(&filter->sections, link->output_sections.items[row].name);
        selection->whole_outputs[row] = named[row] && takes_whole_outputs;
    }
    for (uint32_t index = 0; index < link->inputs.count; index++)
        select_input(selection, link, filter, named, index);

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
    free(selection->whole_outputs);
}
