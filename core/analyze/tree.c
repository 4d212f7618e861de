#include "core/analyze/tree.h"

#include "core/base/hash.h"

enum {
    ROOT = 0
};

struct builder {
    struct tree *tree;
    const struct link *link;
    struct number_table nodes[NODE_SECTION]; /* for each kind, by parent and key */
    struct text_table names;
};

const char *section_group_name(struct arena *arena, const struct input_section *section)
{
    if (!section->family)
        return section->name;
    return arena_format(arena, ".%s%s%s", family_words[section->family], section->prefix ? "." : "",
                        section->prefix ? prefix_words[section->prefix] : "");
}

static uint32_t add_node(struct tree *tree, uint32_t parent, enum node_kind kind, uint32_t row)
{
    vector_push(&tree->nodes, (struct node){.kind = kind, .row = row, .parent = parent});
    return tree->nodes.count - 1;
}

static uint32_t node_for(struct builder *builder, uint32_t parent, enum node_kind kind, uint32_t row)
{
    uint32_t *node = number_table_slot(&builder->nodes[kind], (uint64_t)parent << 32 | row);
    if (*node == NO_ROW)
        *node = add_node(builder->tree, parent, kind, row);
    return *node;
}

static uint32_t unlinked_node(struct builder *builder, uint32_t row)
{
    const struct input_section *section = &builder->link->sections.items[row];
    const char *name = section->family ? family_words[section->family] : section->name;
    const uint32_t scope = section->family ? 1U + section->prefix : 0;
    uint32_t *node = text_table_slot(&builder->names, scope, name, strlen(name));
    if (*node == NO_ROW)
        *node = add_node(builder->tree, ROOT, NODE_UNLINKED, row);
    return *node;
}

/* The node under which the section's object is listed. */
static uint32_t home_of(struct builder *builder, uint32_t row)
{
    static const enum span_kind parts[FATES] = {
        [FATE_UNKNOWN] = SPAN_UNKNOWN, [FATE_MERGED] = SPAN_MERGED, [FATE_REBUILT] = SPAN_LINKER};
    const struct input_section *section = &builder->link->sections.items[row];
    if (section->fate == FATE_DISCARDED)
        return node_for(builder, ROOT, NODE_DISCARDED, 0);
    if (section->output == NO_ROW)
        return builder->link->has_output ? node_for(builder, ROOT, NODE_LOST, 0)
                                         : unlinked_node(builder, row);
    const uint32_t output = node_for(builder, ROOT, NODE_OUTPUT, section->output);
    if (section->fate == FATE_PLACED)
        return output;
    return section->fate == FATE_FOLDED ? node_for(builder, output, NODE_FOLDED, 0)
                                        : node_for(builder, output, NODE_PART, parts[section->fate]);
}

static void add_section(struct builder *builder, uint32_t row)
{
    const struct input_section *section = &builder->link->sections.items[row];
    const uint32_t owner = node_for(builder, home_of(builder, row), NODE_INPUT, section->input);
    struct node *nodes = NULL;
    for (uint32_t at = add_node(builder->tree, owner, NODE_SECTION, row); at != NO_ROW;
         at = nodes[at].parent) {
        nodes = builder->tree->nodes.items;
        nodes[at].section_count++;
        nodes[at].bytes += section_output_size(section);
    }
}

/* An output section that is shown whole has its real size, and a row for each kind of byte in it. */
static void complete_output(struct builder *builder, uint32_t row)
{
    const struct output_section *section = &builder->link->output_sections.items[row];
    const uint32_t output = node_for(builder, ROOT, NODE_OUTPUT, row);
    builder->tree->nodes.items[output].bytes = section->size;
    for (unsigned kind = SPAN_MERGED; kind < SPAN_KINDS && builder->link->inputs.count; kind++) {
        if (!section->bytes[kind] &&
            number_table_find(&builder->nodes[NODE_PART], (uint64_t)output << 32 | kind) == NO_ROW)
            continue;
        const uint32_t part = node_for(builder, output, NODE_PART, kind);
        builder->tree->nodes.items[part].bytes = section->bytes[kind];
    }
    const uint32_t folded = number_table_find(&builder->nodes[NODE_FOLDED], (uint64_t)output << 32);
    if (folded != NO_ROW)
        builder->tree->nodes.items[folded].bytes = 0;
}

static void sort_children(struct tree *tree)
{
    for (uint32_t row = ROOT + 1; row < tree->nodes.count; row++) {
        const struct node *node = &tree->nodes.items[row];
        const bool comes_last = node->kind == NODE_DISCARDED || node->kind == NODE_LOST;
        vector_push(&tree->order, (struct keyed_row){comes_last ? UINT64_MAX : ~(node->bytes + 1), row});
    }
    sort_keyed_rows(tree->order.items, tree->order.count);
    vector_each (item, &tree->order)
        item->key = tree->nodes.items[item->row].parent;
    sort_keyed_rows(tree->order.items, tree->order.count);
    for (uint32_t at = 0; at < tree->order.count; at++) {
        struct node *parent = &tree->nodes.items[tree->order.items[at].key];
        if (!parent->child_count++)
            parent->first_child = at;
    }
}

void tree_make(struct tree *tree, const struct link *link, const struct selection *selection,
               bool with_trivial)
{
    struct builder builder = {.tree = tree, .link = link};
    *tree = (struct tree){0};
    add_node(tree, NO_ROW, NODE_ROOT, 0);
    vector_each (row, &selection->sections) {
        if (with_trivial || !section_is_trivial(&link->sections.items[*row]))
            add_section(&builder, *row);
        else
            tree->trivial_count++;
    }
    vector_each (row, &selection->output_sections)
        if (selection->whole_outputs[*row])
            complete_output(&builder, *row);
    sort_children(tree);
    for (size_t kind = 0; kind < COUNT_OF(builder.nodes); kind++)
        number_table_free(&builder.nodes[kind]);
    text_table_free(&builder.names);
}

void tree_free(struct tree *tree)
{
    vector_free(&tree->nodes);
    vector_free(&tree->order);
}
