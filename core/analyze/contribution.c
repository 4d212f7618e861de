#include "core/analyze/contribution.h"

#include "core/analyze/rollup/rollup.h"
#include "core/base/memory.h"

static bool is_content(const struct rollup *rollup, struct portion *portion)
{
    return rollup->link->sections.items[portion->section].reason != REASON_METADATA;
}

static struct contribution *measure_by(const struct link *link, enum dimension dimension, uint32_t count)
{
    struct contribution *contributions = memory_zeroed(count, sizeof *contributions);
    struct tree tree = {0};
    rollup(&(struct rollup){.tree = &tree,
                            .link = link,
                            .by = DIMENSION_LIST(dimension, DIMENSION_FATE, DIMENSION_PREFIX),
                            .measure = MEASURE_RELAXED_INPUTS,
                            .admit = is_content});
    vector_each (prefix, &tree.nodes) {
        const struct node *fate = prefix->kind == NODE_PREFIX ? tree_parent(&tree, prefix) : NULL;
        const struct node *home = fate ? tree_parent(&tree, fate) : NULL;
        if (!home || (home->kind != NODE_INPUT && home->kind != NODE_OUTPUT))
            continue;
        struct contribution *sum =
            &contributions[dimension == DIMENSION_FILE ? link_end_of_file(link, home->row) - 1 : home->row];
        sum->by_fate[fate->row] += prefix->bytes;
        if (fate->row == FATE_DISCARDED || fate->row == FATE_FOLDED)
            continue;
        sum->kept += prefix->bytes;
        sum->by_prefix[prefix_heat(prefix->row)] += prefix->bytes;
        sum->kept_sections += prefix->portions;
    }
    tree_free(&tree);
    return contributions;
}

void contributions_measure(struct contributions *contributions, const struct link *link)
{
    contributions->inputs = measure_by(link, DIMENSION_OWNER, link->inputs.count);
    contributions->files = measure_by(link, DIMENSION_FILE, link->inputs.count);
    contributions->outputs = measure_by(link, DIMENSION_OUTPUT, link->output_sections.count);
}

void contributions_free(struct contributions *contributions)
{
    free(contributions->inputs);
    free(contributions->files);
    free(contributions->outputs);
    *contributions = (struct contributions){0};
}

struct contribution archive_contribution(const struct contributions *contributions, const struct link *link,
                                         uint32_t first)
{
    const uint32_t end = link_end_of_file(link, first);
    struct contribution sum = contributions->files[end - 1];
    sum.inputs = end - first;
    for (uint32_t row = first; row < end; row++)
        sum.used_inputs += link->inputs.items[row].used == USAGE_USED;
    return sum;
}
