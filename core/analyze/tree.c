#include "core/analyze/tree.h"

#include "core/place/charges/holders.h"

/* An output section that is shown whole has its real size, and a row for each kind of byte in it. */
static void show_whole_outputs(struct tree *tree, const struct link *link, const struct selection *selection)
{
    vector_each (row, &selection->output_sections) {
        const struct output_section *section = &link->output_sections.items[*row];
        if (!selection->whole_outputs[*row])
            continue;
        const uint32_t output =
            tree_node(tree, ROOT_NODE, (struct node_key){.kind = NODE_OUTPUT, .row = *row});
        tree->nodes.items[output].bytes = section->size;
        for (unsigned kind = SPAN_MERGED; kind < SPAN_KINDS && link->inputs.count; kind++)
            if (section->bytes[kind])
                tree_node(tree, output, (struct node_key){.kind = NODE_PART, .row = kind});
    }
    vector_each (node, &tree->nodes) {
        const uint32_t output =
            node->kind == NODE_PART || node->kind == NODE_FOLDED ? tree_parent(tree, node)->row : NO_ROW;
        if (output != NO_ROW && selection->whole_outputs[output])
            node->bytes = node->kind == NODE_PART ? link->output_sections.items[output].bytes[node->row] : 0;
    }
}

/* Without the inputs, symbols are all that shows what a section holds. */
static void show_symbols(struct tree *tree, const struct link *link, const struct selection *selection)
{
    holder_list holders = holders_find(link);
    for (uint32_t at = 0; at < holders.count;) {
        const uint32_t row = location_output(holders.items[at].start);
        const uint32_t end = range_from(&holders, location_at(row, LOCATION_OFFSET_MASK), at);
        const uint32_t output =
            selection->whole_outputs[row]
                ? tree_node(tree, ROOT_NODE, (struct node_key){.kind = NODE_OUTPUT, .row = row})
                : NO_ROW;
        uint64_t left = link->output_sections.items[row].size;
        for (; at < end && output != NO_ROW; at++) {
            const struct symbol_holder *holder = &holders.items[at];
            const uint32_t node =
                tree_node(tree, output,
                          (struct node_key){.kind = NODE_OUTPUT_SYMBOL,
                                            .row = (uint32_t)(holder->symbol - link->output_symbols.items)});
            left -= tree->nodes.items[node].bytes = holder->end - holder->start;
        }
        if (output != NO_ROW && left) {
            const uint32_t node =
                tree_node(tree, output, (struct node_key){NODE_REST, NO_ROW, "(no symbol)"});
            tree->nodes.items[node].bytes = left;
        }
        at = end;
    }
    vector_free(&holders);
}

static void add_if_selected(const void *context, struct portion *portion)
{
    const struct rollup *map = context;
    if (selection_has_part(map->context, map->link, portion->section, portion->input))
        rollup_add(map, portion);
}

bool tree_node_is_unloaded(const struct link *link, const struct node *node)
{
    if (node->kind == NODE_OUTPUT)
        return !(link->output_sections.items[node->row].flags & FLAG_LOADED);
    return node->kind == NODE_UNLINKED && !(link->sections.items[node->row].flags & FLAG_LOADED);
}

void tree_make(struct tree *tree, const struct link *link, const struct selection *selection,
               bool with_trivial)
{
    const struct rollup map = {
        .tree = tree,
        .link = link,
        .context = &(struct selection){.owners = selection->owners},
        .by = DIMENSION_LIST(DIMENSION_OUTPUT, DIMENSION_PART, DIMENSION_OWNER, DIMENSION_SECTION)};
    *tree = (struct tree){0};
    vector_each (row, &selection->sections) {
        if (with_trivial || !section_is_trivial(&link->sections.items[*row]))
            portions_visit_section(link, *row, add_if_selected, &map);
        else
            tree->trivial_count++;
    }
    show_whole_outputs(tree, link, selection);
    if (!link->inputs.count)
        show_symbols(tree, link, selection);
    tree_sort(tree);
}
