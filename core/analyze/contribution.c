#include "core/analyze/contribution.h"

#include "core/base/memory.h"

static void count_section(struct contribution *contribution, const struct link *link,
                          const struct input_section *section)
{
    const uint64_t size = section_output_size(section);
    contribution->by_fate[section->fate] += size;
    if (section_is_left_out(link, section))
        return;
    contribution->kept += size;
    contribution->by_prefix[prefix_heat(section->prefix)] += size;
    contribution->kept_sections++;
}

void contributions_measure(struct contributions *contributions, const struct link *link)
{
    contributions->inputs = memory_zeroed(link->inputs.count, sizeof *contributions->inputs);
    contributions->outputs = memory_zeroed(link->output_sections.count, sizeof *contributions->outputs);
    for (uint32_t row = 0; row < link->inputs.count; row++) {
        contributions->inputs[row].inputs = 1;
        contributions->inputs[row].used_inputs = link->inputs.items[row].used == USAGE_USED;
    }
    vector_each (section, &link->sections) {
        if (!section_is_listed(link, section) || section->reason == REASON_METADATA)
            continue;
        count_section(&contributions->inputs[section->input], link, section);
        if (section->output != NO_ROW)
            count_section(&contributions->outputs[section->output], link, section);
    }
}

void contributions_free(struct contributions *contributions)
{
    free(contributions->inputs);
    free(contributions->outputs);
    *contributions = (struct contributions){0};
}

struct contribution archive_contribution(const struct contributions *contributions, const struct link *link,
                                         uint32_t first)
{
    struct contribution sum = {0};
    const struct contribution *end = contributions->inputs + link_end_of_file(link, first);
    for (const struct contribution *member = contributions->inputs + first; member < end; member++) {
        for (enum fate fate = FATE_UNKNOWN; fate < FATES; fate++)
            sum.by_fate[fate] += member->by_fate[fate];
        for (enum prefix prefix = PREFIX_NONE; prefix < PREFIXES; prefix++)
            sum.by_prefix[prefix] += member->by_prefix[prefix];
        sum.kept += member->kept;
        sum.kept_sections += member->kept_sections;
        sum.inputs += member->inputs;
        sum.used_inputs += member->used_inputs;
    }
    return sum;
}
