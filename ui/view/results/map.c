/* The map of a link: as a tree, in which each table holds the children of one node, or in address order. */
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

static const char *demangled(const struct table *table, const char *name)
{
    return names_demangled(&table->scene->names, name);
}

static struct line output_line(const struct table *table, uint32_t row)
{
    const struct output_section *section = &table->scene->link->output_sections.items[row];
    return (struct line){name_of_group(demangled(table, section->name), section->prefix),
                         value_if(section->flags & FLAG_LOADED, place_value(table, row, 0)), NULL};
}

static struct line section_line(const struct table *table, const struct input_section *section)
{
    struct line line = {
        .name = text_value(demangled(table, section_title(table, section)), prefix_style(section->prefix))};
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
    case NODE_OUTPUT:
        return output_line(table, node->row);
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
    case NODE_OUTPUT_SYMBOL: {
        const struct symbol *symbol = &link->output_symbols.items[node->row];
        return (struct line){
            plain_text(table_shows_next(table) ? demangled(table, symbol->name) : symbol->name),
            place_value(table, symbol->section, symbol->value), NULL};
    }
    case NODE_REST:
        return (struct line){.name = text_value(node->name, STYLE_FAINT)};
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

static struct row *add_line(struct table *table, uint32_t index, uint64_t bytes, struct line line)
{
    struct row *row = table_add(table, ROW_OTHER, index, line.name.text, bytes);
    table_store(table, line.address, text_value(line.remark, STYLE_FAINT), line.name);
    return row;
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
    add_line(table, (uint32_t)(node - tree->nodes.items), node->bytes, line)->pinned =
        node->kind == NODE_DISCARDED || node->kind == NODE_LOST ||
        (node->kind == NODE_PART && node->row == SPAN_UNKNOWN) ||
        tree_node_is_unloaded(table->scene->link, node);
}

/* They follow what is loaded, and are summed apart from it. */
static void add_unloaded(struct table *table, const struct mapping *mapping)
{
    const struct tree *tree = mapping->tree;
    uint64_t count = 0;
    uint64_t hidden_bytes = 0;
    for (uint32_t i = 0; i < tree->nodes.items[ROOT_NODE].child_count; i++) {
        const struct node *child = tree_child(tree, &tree->nodes.items[ROOT_NODE], i);
        if (!tree_node_is_unloaded(table->scene->link, child))
            continue;
        if (count++ < mapping->limits.unloaded) {
            add_node(table, tree, child);
            continue;
        }
        hidden_bytes += child->bytes;
        *mapping->left_out += 1 + rows_below(tree, child);
    }
    if (count <= mapping->limits.unloaded)
        return;
    const char *rest = arena_format(table->arena, "... %s more, not loaded",
                                    format_count(count - mapping->limits.unloaded).text);
    add_line(table, NO_ROW, hidden_bytes, (struct line){.name = text_value(rest, STYLE_FAINT)})->pinned =
        true;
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
    if (node->kind == NODE_ROOT)
        add_unloaded(table, mapping);
    uint32_t taken = 0;
    for (uint32_t i = 0; i < node->child_count; i++) {
        const struct node *child = tree_child(tree, node, i);
        if (tree_node_is_unloaded(table->scene->link, child))
            continue;
        add_node(table, tree, child);
        struct row *added = &table->rows.items[table->rows.count - 1];
        added->gone = is_part(node) && !table->limit;
        if (!added->pinned && taken++ >= table->limit)
            *mapping->left_out += 1 + rows_below(tree, child);
    }
}

static struct route open_node(const struct table *table, const struct row *row)
{
    if (row->index == NO_ROW)
        return (struct route){0};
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
        sheet_line(sheet, STYLE_FAINT, "Add the objects and archives to see where these came from.");
}

static struct line occupant_line(const struct table *table, const struct occupant *occupant)
{
    const struct link *link = table->scene->link;
    if (occupant->kind == OCCUPANT_SYMBOL)
        return (struct line){
            .name = plain_text(demangled(table, link->output_symbols.items[occupant->row].name))};
    if (occupant->kind != OCCUPANT_SECTION)
        return (struct line){
            .name = text_value(occupant->kind == OCCUPANT_BYTES ? span_labels[occupant->row] : "(no symbol)",
                               STYLE_FAINT)};
    struct line line = section_line(table, &link->sections.items[occupant->row]);
    line.name.text =
        arena_format(table->arena, "%s: %s%s", scene_input(table->scene, section_owner(link, occupant->row)),
                     line.name.text, occupant_is_folded(link, occupant) ? " (folded)" : "");
    return line;
}

static void fill_occupants(struct table *table)
{
    const struct occupied_output *occupied = table->item;
    vector_each (occupant, &occupied->occupants) {
        struct line line = table_shows_next(table) ? occupant_line(table, occupant) : (struct line){0};
        line.address = place_value(table, occupied->output, occupant->offset);
        add_line(table, NO_ROW, occupant_is_folded(table->scene->link, occupant) ? 0 : occupant->size, line);
    }
}

static void fill_occupied_outputs(struct table *table)
{
    const struct address_map *map = table->item;
    table->limit = UINT32_MAX;
    vector_each (occupied, &map->outputs)
        add_line(table, NO_ROW, occupied->bytes, output_line(table, occupied->output))->item = occupied;
}

static struct route open_occupied_output(const struct table *table, const struct row *row)
{
    static const struct table_type occupants_table = {COLUMNS(columns), .fill = fill_occupants, .sums = true,
                                                      .nests = true};
    (void)table;
    return (struct route){.type = &occupants_table, .item = row->item};
}

void describe_addresses(struct sheet *sheet, const struct address_map *map)
{
    static const struct table_type type = {COLUMNS(columns), .fill = fill_occupied_outputs,
                                           .open = open_occupied_output};
    struct table table = table_open(sheet->scene, &sheet->arena, (struct route){.type = &type, .item = map});
    sheet_add_tree(sheet, &table, (const char *const[]){"Name", NULL});
    if (map->unaddressed_count)
        sheet_line(sheet, STYLE_FAINT, "Left out: %s with no address. --sort size shows them.",
                   count_phrase(&sheet->arena, map->unaddressed_count, "input section"));
    else if (!map->outputs.count)
        sheet_line(sheet, STYLE_PLAIN, "No section matches.");
}
