#include "core/analyze/summary.h"

#include "core/analyze/tree.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

static int compare_ranked(const void *first, const void *second)
{
    const struct ranked *a = first;
    const struct ranked *b = second;
    return a->bytes != b->bytes ? compare_numbers(b->bytes, a->bytes) : strcmp(a->name, b->name);
}

static void rank(ranked_list *ranks, const struct tree *tree)
{
    vector_each (node, &tree->nodes)
        if (node->name && node_loaded_bytes(node))
            vector_push(ranks, (struct ranked){node->name, node_loaded_bytes(node)});
    vector_sort(ranks, compare_ranked);
    ranks->count = (uint32_t)smaller_of(ranks->count, SUMMARY_RANKS);
}

static void count_inputs(struct summary *summary, const struct link *link)
{
    const char *last_archive = NULL;
    vector_each (input, &link->inputs) {
        const bool is_used = input->used != USAGE_UNUSED;
        if (!input->member) {
            summary->objects += is_used;
            summary->unused_objects += !is_used;
            continue;
        }
        summary->members++;
        summary->used_members += input->used == USAGE_USED;
        summary->archives += !last_archive || !text_equals(last_archive, input->file);
        last_archive = input->file;
    }
    vector_each (section, &link->sections) {
        if (section_is_listed(link, section) && !section_is_trivial(section)) {
            summary->sections++;
            summary->fates[section->fate]++;
        }
    }
}

struct making {
    struct summary *summary;
    const struct link *link;
};

static void count_and_rank_sections(void *context)
{
    struct summary *summary = ((struct making *)context)->summary;
    const struct link *link = ((struct making *)context)->link;
    count_inputs(summary, link);
    struct tree tree = {0};
    rollup(&(struct rollup){.tree = &tree,
                            .link = link,
                            .by = DIMENSION_LIST(DIMENSION_OUTPUT_NAME, DIMENSION_KIND),
                            .measure = MEASURE_OUTPUT});
    summary->loaded_bytes = node_loaded_bytes(&tree.nodes.items[ROOT_NODE]);
    summary->unloaded_bytes = tree.nodes.items[ROOT_NODE].bytes - summary->loaded_bytes;
    vector_each (node, &tree.nodes)
        if (node->kind == NODE_PART && link->has_output)
            summary->bytes[node->row] += node->bytes;
    rank(&summary->largest_sections, &tree);
    arena_adopt(&summary->arena, &tree.arena);
    tree_free(&tree);
}

static void rank_owners_and_find_layouts(void *context)
{
    struct summary *summary = ((struct making *)context)->summary;
    const struct link *link = ((struct making *)context)->link;
    for (unsigned domain = 0; domain < DOMAINS; domain++)
        summary->layouts[domain] = layout_find(link, domain);
    struct tree tree = {0};
    rollup(&(struct rollup){
        .tree = &tree, .link = link, .by = DIMENSION_LIST(DIMENSION_FILE), .measure = MEASURE_MEMORY});
    rank(&summary->largest_owners, &tree);
    tree_free(&tree);
}

void summary_make(struct summary *summary, const struct link *link, unsigned jobs)
{
    *summary = (struct summary){.pools = pools_total(link, NULL)};
    parallel_both(jobs, count_and_rank_sections, rank_owners_and_find_layouts,
                  &(struct making){summary, link});
}

void summary_free(struct summary *summary)
{
    vector_free(&summary->largest_sections);
    vector_free(&summary->largest_owners);
    arena_free(&summary->arena);
}
