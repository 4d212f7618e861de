/* A diff by the dimensions of --by. Each table holds the children of one node. */
#include "core/analyze/size/changes.h"
#include "ui/view/results/changes.h"
#include "ui/view/results/sizes.h"

static const char *with_instances(struct arena *arena, const struct node *node)
{
    if (node->instances[DIFF_OLD] == node->instances[DIFF_NEW])
        return node->name;
    return arena_format(arena, "%s (%s, was %s)", node->name,
                        count_phrase(arena, node->instances[DIFF_NEW], "instance"),
                        format_count(node->instances[DIFF_OLD]).text);
}

static void fill_size_changes(struct table *table)
{
    const struct tree *tree = ((const struct size_view *)table->item)->tree;
    const struct node *parent = start_size_table(table);
    for (uint32_t i = 0; i < parent->child_count; i++) {
        const struct node *node = tree_child(tree, parent, i);
        const struct value name = node_name_value(table->scene, node);
        struct change change = change_of(
            name.is_verbatim ? "row" : "symbol",
            node->kind == NODE_TEMPLATE ? with_instances(table->arena, node) : name.text, node->size,
            !node->old_bytes ? DIFF_ADDED
            : !node->bytes   ? DIFF_REMOVED
                             : DIFF_CHANGED);
        change.style = name.style;
        change.below = route_below(table, node);
        add_change(table, change);
    }
}

bool add_size_changes(struct sheet *sheet, const struct size_changes *changes, bool has_limit)
{
    static const struct table_type type = {CHANGE_ROWS, .fill = fill_size_changes, .nests = true};
    const struct size_view view = {&changes->question, &changes->tree, has_limit};
    const struct node *root = changes->tree.nodes.items;
    struct table table =
        table_open(sheet->scene, &sheet->arena, (struct route){.type = &type, .item = &view});
    struct change total =
        change_of("total", total_label(&sheet->arena, &changes->question), root->size, DIFF_CHANGED);
    total.style = STYLE_FAINT;
    if (root->child_count)
        add_change(&table, total)->pinned = true;
    add_size_tree(sheet, &table);
    return root->child_count;
}
