/* The map of a link, as a tree. Each table holds the children of one node. */
#include <inttypes.h>

#include "core/model/origin.h"
#include "ui/view/results/results.h"
#include "ui/view/results/rows.h"

struct mapping {
    const struct tree *tree;
    struct tree_limits limits;
    uint64_t *left_out;
};

struct line {
    struct value name, address;
    const char *remark;
};

static const struct table_type nodes_table;

static struct value name_of_group(const char *name, enum prefix prefix)
{
    return text_value(name, prefix_style(prefix) == STYLE_PLAIN ? STYLE_STRONG : prefix_style(prefix));
}

/* In a section that is not loaded, an address is an offset. */
static struct value place_value(const struct table *table, uint32_t output, uint64_t offset)
{
    const struct link *link = table->scene->link;
    return output_has_address(link, output)
               ? number_value(link->output_sections.items[output].address + offset, STYLE_FAINT)
               : worded_value(offset, arena_format(table->arena, "+0x%" PRIx64, offset), STYLE_FAINT);
}

static struct line section_line(const struct table *table, const struct input_section *section)
{
    struct line line = {.name = text_value(section->name, prefix_style(section->prefix))};
    if (section_has_offset(section))
        line.address = place_value(table, section->output, section->offset);
    if (section->reason != REASON_NO_OUTPUT)
        line.remark = section->reason               ? reason_words[section->reason]
                      : section_has_offset(section) ? evidence_words[section->evidence]
                                                    : fate_words[section->fate];
    return line;
}

static struct line line_of(const struct table *table, const struct node *node)
{
    const struct link *link = table->scene->link;
    switch (node->kind) {
    case NODE_OUTPUT: {
        const struct output_section *section = &link->output_sections.items[node->row];
        return (struct line){name_of_group(section->name, section->prefix),
                             value_if(section->flags & FLAG_LOADED, place_value(table, node->row, 0)), NULL};
    }
    case NODE_UNLINKED: {
        const struct input_section *first = &link->sections.items[node->row];
        return (struct line){.name = name_of_group(section_group_name(table->arena, first), first->prefix)};
    }
    case NODE_DISCARDED:
        return (struct line){.name = text_value("(discarded)", STYLE_STRONG)};
    case NODE_LOST:
        return (struct line){.name = text_value("(output section unknown)", STYLE_STRONG)};
    case NODE_PART:
        return (struct line){.name = text_value(span_labels[node->row], STYLE_FAINT)};
    case NODE_FOLDED:
        return (struct line){.name = text_value("(folded)", STYLE_FAINT)};
    case NODE_INPUT:
        return (struct line){.name = plain_text(scene_input(table->scene, node->row))};
    default:
        if (section_is_mixed(link, node->row))
            return (struct line){.name = section_line(table, &link->sections.items[node->row]).name,
                                 .remark = "part"};
        return section_line(table, &link->sections.items[node->row]);
    }
}

/* An only child that is told on its parent's line: an object's section, or an output section's one kind of
 * byte. */
static const struct node *sharer_of(const struct tree *tree, const struct node *node)
{
    const struct node *child = node->child_count == 1 ? tree_child(tree, node, 0) : NULL;
    return child && (child->kind == NODE_SECTION || (child->kind == NODE_PART && !child->child_count)) ? child
                                                                                                       : NULL;
}

static uint64_t rows_below(const struct tree *tree, const struct node *node)
{
    uint64_t rows = 0;
    for (uint32_t i = 0; !sharer_of(tree, node) && i < node->child_count; i++)
        rows += 1 + rows_below(tree, tree_child(tree, node, i));
    return rows;
}

static bool is_part(const struct node *node)
{
    return node->kind == NODE_PART || node->kind == NODE_FOLDED;
}

static void add_node(struct table *table, const struct tree *tree, const struct node *node)
{
    struct line line = line_of(table, node);
    const struct node *guest = sharer_of(tree, node);
    if (guest && guest->kind == NODE_SECTION) {
        const char *owner = line.name.text;
        line = line_of(table, guest);
        line.name.text = arena_format(table->arena, "%s: %s", owner, line.name.text);
    } else if (guest) {
        line.remark = span_kind_words[guest->row];
    }
    table_add(table, ROW_OTHER, (uint32_t)(node - tree->nodes.items), line.name.text, node->bytes)->pinned =
        node->kind == NODE_DISCARDED || node->kind == NODE_LOST ||
        (node->kind == NODE_PART && node->row == SPAN_UNKNOWN);
    table_store(table, line.address, text_value(line.remark, STYLE_FAINT), line.name);
}

static void fill_nodes(struct table *table)
{
    const struct mapping *mapping = table->item;
    const struct tree *tree = mapping->tree;
    const struct node *node = &tree->nodes.items[table->index];
    table->limit = node->kind == NODE_ROOT    ? mapping->limits.outputs
                   : node->kind == NODE_INPUT ? mapping->limits.sections
                   : is_part(node)            ? mapping->limits.part_owners
                                              : mapping->limits.owners;
    uint32_t taken = 0;
    for (uint32_t i = 0; i < node->child_count; i++) {
        const struct node *child = tree_child(tree, node, i);
        add_node(table, tree, child);
        table->rows.items[i].gone = is_part(node) && !table->limit;
        if (!table->rows.items[i].pinned && taken++ >= table->limit)
            *mapping->left_out += 1 + rows_below(tree, child);
    }
}

static struct route open_node(const struct table *table, const struct row *row)
{
    const struct tree *tree = ((const struct mapping *)table->item)->tree;
    const struct node *node = &tree->nodes.items[row->index];
    return (struct route){.type = node->child_count && !sharer_of(tree, node) ? &nodes_table : NULL,
                          .index = row->index,
                          .item = table->item};
}

static const struct column columns[] = {{"Size", COLUMN_SIZE, 0, bytes_value},
                                        {"Address", COLUMN_ADDRESS, 0, NULL},
                                        {"How", COLUMN_WORD, 0, NULL},
                                        {"Name", COLUMN_TEXT, 0, NULL}};

static const struct table_type nodes_table = {COLUMNS(columns), .fill = fill_nodes, .open = open_node,
                                              .sums = true, .nests = true};

void describe_map(struct sheet *sheet, const struct tree *tree, struct tree_limits limits)
{
    uint64_t left_out = 0;
    const struct mapping mapping = {tree, limits, &left_out};
    scene_shorten_paths(sheet->scene);
    struct table table =
        table_open(sheet->scene, &sheet->arena, (struct route){.type = &nodes_table, .item = &mapping});
    sheet_add_tree(sheet, &table, (const char *const[]){"Name", NULL});
    const char *const omitted[] = {
        left_out ? count_phrase(&sheet->arena, left_out, "row") : NULL,
        tree->trivial_count ? count_phrase(&sheet->arena, tree->trivial_count, "empty or metadata section")
                            : NULL};
    if (left_out || tree->trivial_count)
        sheet_line(sheet, STYLE_FAINT, "Left out: %s. --all shows them.",
                   list_phrase(&sheet->arena, omitted, COUNT_OF(omitted)));
    else if (!tree->nodes.items->child_count)
        sheet_line(sheet, STYLE_PLAIN, "No section matches.");
    if (!sheet->scene->link->inputs.count)
        sheet_line(sheet, STYLE_FAINT, "Add the objects and archives to see what each section holds.");
}
