/* Turns the rollup into the result's rows: the tree of sections, parts and details, and the sums by owner and
 * by archive. */
#include "core/analyze/diff/comparison.h"
#include "core/analyze/diff/match.h"
#include "core/base/memory.h"

struct part_details {
    uint32_t first, count;
};

/* The result is by node. */
static struct part_details *sort_details(struct comparison *comparison)
{
    struct part_details *details = memory_zeroed(comparison->sizes.nodes.count, sizeof *details);
    sort_largest_first(entry, &comparison->details, change_size(entry->detail.size));
    sort_largest_first(entry, &comparison->details, entry->part);
    vector_each (entry, &comparison->details) {
        if (details[entry->part].count++ == 0)
            details[entry->part].first = comparison->diff->details.count;
        vector_push(&comparison->diff->details, entry->detail);
    }
    return details;
}

/* A group is quiet if it kept its size and no input or name changed in it. Bytes may still have gone from
 * padding to unknown, but that says only that one side's inputs were placed better than the other's. */
static void find_changed_groups(struct comparison *comparison, const struct part_details *details)
{
    const struct node *nodes = comparison->sizes.nodes.items;
    for (uint32_t row = ROOT_NODE + 1; row < comparison->sizes.nodes.count; row++) {
        const struct node *node = &nodes[row];
        const bool is_part = node->kind == NODE_INPUT;
        struct group *group = &comparison->groups.items[is_part ? nodes[node->parent].row : node->row];
        group->node = is_part ? node->parent : row;
        group->changed |= details[row].count || group->present[DIFF_OLD] != group->present[DIFF_NEW] ||
                          ((!is_part || node->row >= OWNER_INPUT) && diff_delta(node->size));
    }
}

static void list_tree(struct comparison *comparison, const struct part_details *details)
{
    struct diff *diff = comparison->diff;
    const struct node *nodes = comparison->sizes.nodes.items;
    row_list parts = {0};
    for (uint32_t row = 0; row < comparison->sizes.nodes.count; row++)
        if (nodes[row].kind == NODE_INPUT && comparison->groups.items[nodes[nodes[row].parent].row].changed &&
            (details[row].count || diff_delta(nodes[row].size)))
            vector_push(&parts, row);
    sort_largest_first(row, &parts, change_size(nodes[*row].size));
    sort_largest_first(row, &parts, ~nodes[nodes[*row].parent].row);
    vector_each (row, &parts)
        vector_push(&diff->parts,
                    (struct diff_part){.owner = owner_named(comparison, nodes[*row].row),
                                       .size = {nodes[*row].old_bytes, nodes[*row].bytes},
                                       .status = comparison->owners.items[nodes[*row].row].status,
                                       .first_detail = details[*row].first,
                                       .detail_count = details[*row].count});
    uint32_t next = 0;
    vector_each (group, &comparison->groups) {
        const uint32_t first = next;
        while (next < parts.count && nodes[parts.items[next]].parent == group->node)
            next++;
        if (group->changed)
            vector_push(
                &diff->sections,
                (struct diff_section){.name = group->name,
                                      .size = {nodes[group->node].old_bytes, nodes[group->node].bytes},
                                      .status = status_of(group->present[DIFF_OLD], group->present[DIFF_NEW]),
                                      .allocated = group->allocated,
                                      .is_symbol_table = is_symbol_table(group->name),
                                      .first_part = first,
                                      .part_count = next - first});
    }
    sort_largest_first(section, &diff->sections, change_size(section->size));
    sort_largest_first(section, &diff->sections, section->allocated);
    vector_free(&parts);
}

static uint32_t archive_node(struct tree *tree, const struct input *member)
{
    return tree_node(tree, ROOT_NODE, (struct node_key){.kind = NODE_INPUT, .name = member->file});
}

/* Gives each owner a node, below that of its archive. A member that only the old side has goes by the new
 * path of its archive. */
static uint32_t *make_owner_nodes(const struct comparison *comparison, struct tree *tree)
{
    vector_each (owner, &comparison->owners) {
        const struct input *was = owner_input(comparison, owner, DIFF_OLD);
        const struct input *is = owner_input(comparison, owner, DIFF_NEW);
        if (was && is && was->member && is->member)
            tree_alias(tree, archive_node(tree, is), was->file);
    }
    uint32_t *nodes = no_rows(comparison->owners.count);
    for (uint32_t owner = 0; owner < comparison->owners.count; owner++) {
        const struct input *input = owner_named(comparison, owner).input;
        nodes[owner] = tree_node(tree, input && input->member ? archive_node(tree, input) : ROOT_NODE,
                                 (struct node_key){.kind = NODE_INPUT, .row = owner});
    }
    return nodes;
}

static void list_owners(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    struct tree tree = {0};
    uint32_t *owner_nodes = make_owner_nodes(comparison, &tree);
    vector_each (part, &comparison->sizes.nodes) {
        if (part->kind != NODE_INPUT)
            continue;
        const struct group *group = &comparison->groups.items[tree_parent(&comparison->sizes, part)->row];
        each_side (side) {
            const uint64_t bytes =
                group->changed ? part->size[side] : smaller_of(part->old_bytes, part->bytes);
            tree_add(&tree, owner_nodes[part->row],
                     &(struct portion){.bytes = bytes, .is_loaded = group->allocated}, side == DIFF_OLD);
        }
    }
    vector_each (node, &tree.nodes) {
        if (node->kind == NODE_ROOT || (!diff_delta(node->size) && !diff_delta(node->loaded)))
            continue;
        if (node->name)
            vector_push(&diff->archives,
                        (struct diff_archive){node->name,
                                              {node->old_bytes, node->bytes},
                                              {node->loaded[DIFF_OLD], node->loaded[DIFF_NEW]}});
        else
            vector_push(&diff->owners,
                        (struct diff_owner_row){.owner = owner_named(comparison, node->row),
                                                .size = {node->old_bytes, node->bytes},
                                                .allocated = {node->loaded[DIFF_OLD], node->loaded[DIFF_NEW]},
                                                .status = comparison->owners.items[node->row].status,
                                                .archive = tree_parent(&tree, node)->name});
    }
    sort_largest_first(row, &diff->owners, change_size(row->size));
    sort_largest_first(archive, &diff->archives, change_size(archive->size));
    sort_largest_first(row, &diff->owners, change_size(row->allocated));
    sort_largest_first(archive, &diff->archives, change_size(archive->allocated));
    free(owner_nodes);
    tree_free(&tree);
}

void list_sizes(struct comparison *comparison)
{
    struct part_details *details = sort_details(comparison);
    find_changed_groups(comparison, details);
    list_tree(comparison, details);
    list_owners(comparison);
    free(details);
}
