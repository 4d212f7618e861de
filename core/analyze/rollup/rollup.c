#include "core/analyze/rollup/rollup.h"

#include "core/base/memory.h"

static struct node *root_of(struct tree *tree)
{
    if (!tree->nodes.count)
        vector_push(&tree->nodes, (struct node){.kind = NODE_ROOT, .parent = NO_ROW});
    return tree->nodes.items;
}

uint32_t tree_node(struct tree *tree, uint32_t parent, struct node_key key)
{
    /* Neighbouring portions mostly have the same keys, which saves the look-up. */
    const uint32_t last_used = root_of(tree)[parent].last_used_child;
    const struct node *last = &tree->nodes.items[last_used];
    if (last->kind == key.kind && last->name == key.name && (key.name || last->row == key.row))
        return last_used;
    uint32_t *node = key.name ? text_table_slot(&tree->by_name, parent, key.name, strlen(key.name))
                              : number_table_slot(&tree->by_row[key.kind], (uint64_t)parent << 32 | key.row);
    if (slot_keep_first(node, tree->nodes.count) == tree->nodes.count)
        vector_push(&tree->nodes,
                    (struct node){.kind = key.kind, .row = key.row, .name = key.name, .parent = parent});
    return tree->nodes.items[parent].last_used_child = *node;
}

void tree_alias(struct tree *tree, uint32_t node, const char *name)
{
    slot_keep_first(text_table_slot(&tree->by_name, tree->nodes.items[node].parent, name, strlen(name)),
                    node);
}

void tree_add(struct tree *tree, uint32_t node, const struct portion *portion, bool is_old)
{
    for (struct node *nodes = root_of(tree); node != NO_ROW; node = nodes[node].parent) {
        nodes[node].size[!is_old] += portion->bytes;
        nodes[node].loaded[!is_old] += portion->is_loaded ? portion->bytes : 0;
        nodes[node].portions++;
    }
}

uint32_t rollup_add(const struct rollup *rollup, const struct portion *portion)
{
    uint32_t node = ROOT_NODE;
    struct portion asked = *portion;
    for (const enum dimension *dimension = rollup->by; *dimension; dimension++) {
        asked.repeat = dimension > rollup->by && dimension[-1] == *dimension ? asked.repeat + 1 : 0;
        const struct node_key key = dimension_keys[*dimension](rollup, &asked);
        node = key.kind == NODE_ROOT ? node : tree_node(rollup->tree, node, key);
    }
    tree_add(rollup->tree, node, portion, rollup->is_old);
    return node;
}

static void add_if_admitted(const void *context, struct portion *portion)
{
    const struct rollup *rollup = context;
    if (!rollup->admit || rollup->admit(rollup, portion))
        rollup_add(rollup, portion);
}

void rollup(const struct rollup *rollup)
{
    root_of(rollup->tree);
    portions_visit(rollup->link, rollup->measure, add_if_admitted, rollup);
}

/* Makes the nodes in `order` the children of their parents, by their keys. */
static void adopt_in_order(struct tree *tree)
{
    struct node *nodes = tree->nodes.items;
    sort_keyed_rows(tree->order.items, tree->order.count);
    vector_each (item, &tree->order)
        item->key = nodes[item->row].parent;
    sort_keyed_rows(tree->order.items, tree->order.count);
    for (uint32_t at = 0; at < tree->order.count; at++) {
        struct node *parent = &nodes[tree->order.items[at].key];
        if (!parent->child_count++)
            parent->first_child = at;
    }
}

void tree_sort(struct tree *tree)
{
    const struct node *nodes = root_of(tree);
    for (uint32_t row = ROOT_NODE + 1; row < tree->nodes.count; row++) {
        const bool comes_last = nodes[row].kind == NODE_DISCARDED || nodes[row].kind == NODE_LOST;
        vector_push(&tree->order, (struct keyed_row){comes_last ? UINT64_MAX : ~(nodes[row].bytes + 1), row});
    }
    adopt_in_order(tree);
}

void tree_sort_changes(struct tree *tree)
{
    const struct node *nodes = root_of(tree);
    bool *changed = memory_zeroed(tree->nodes.count, sizeof *changed);
    for (uint32_t row = tree->nodes.count; --row > ROOT_NODE;) {
        changed[row] |= nodes[row].bytes != nodes[row].old_bytes;
        changed[nodes[row].parent] |= changed[row];
    }
    for (uint32_t row = ROOT_NODE + 1; row < tree->nodes.count; row++) {
        const uint64_t *size = nodes[row].size;
        if (changed[row])
            vector_push(
                &tree->order,
                (struct keyed_row){~(larger_of(size[0], size[1]) - smaller_of(size[0], size[1])), row});
    }
    free(changed);
    adopt_in_order(tree);
}

void tree_free(struct tree *tree)
{
    vector_free(&tree->nodes);
    vector_free(&tree->order);
    for (unsigned kind = 0; kind < NODE_KINDS; kind++)
        number_table_free(&tree->by_row[kind]);
    text_table_free(&tree->by_name);
    arena_free(&tree->arena);
}
