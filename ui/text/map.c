#include "ui/text/map.h"

#include <inttypes.h>

#include "ui/text/paths.h"
#include "ui/text/table.h"

struct drawing {
    const struct link *link;
    const struct tree *tree;
    struct tree_limits limits;
    struct table table;
    struct arena *arena;
    struct short_paths paths;
    uint64_t left_out;
};

struct line {
    const char *name;
    enum style style;
    const char *address, *remark;
};

static enum style prefix_style(enum prefix prefix, enum style otherwise)
{
    return prefix == PREFIX_HOT ? STYLE_HOT : prefix_heat(prefix) == PREFIX_UNLIKELY ? STYLE_COLD : otherwise;
}

/* In a section that is not loaded, an address is an offset. */
static const char *address_text(const struct drawing *drawing, uint32_t output, uint64_t offset)
{
    const struct output_section *section = &drawing->link->output_sections.items[output];
    const bool is_loaded = section->flags & FLAG_LOADED && drawing->link->output.kind != OUTPUT_RELOCATABLE;
    return arena_format(drawing->arena, "%s0x%" PRIx64, is_loaded ? "" : "+",
                        (is_loaded ? section->address : 0) + offset);
}

static struct line section_line(const struct drawing *drawing, uint32_t row)
{
    const struct input_section *section = &drawing->link->sections.items[row];
    struct line line = {section->name, prefix_style(section->prefix, STYLE_PLAIN), NULL, NULL};
    if (section->fate == FATE_PLACED || section->fate == FATE_FOLDED)
        line.address = address_text(drawing, section->output, section->offset);
    if (section->reason != REASON_NO_OUTPUT)
        line.remark = section->reason ? reason_words[section->reason]
                      : line.address  ? evidence_words[section->evidence]
                                      : fate_words[section->fate];
    return line;
}

static struct line line_of(const struct drawing *drawing, const struct node *node)
{
    static const char *const parts[SPAN_KINDS] = {[SPAN_MERGED] = "(merged)",
                                                  [SPAN_LINKER] = "(made by the linker)",
                                                  [SPAN_PADDING] = "(padding)",
                                                  [SPAN_UNKNOWN] = "(unknown)"};
    const struct link *link = drawing->link;
    switch (node->kind) {
    case NODE_OUTPUT: {
        const struct output_section *section = &link->output_sections.items[node->row];
        return (struct line){section->name, prefix_style(section->prefix, STYLE_STRONG),
                             section->flags & FLAG_LOADED ? address_text(drawing, node->row, 0) : NULL, NULL};
    }
    case NODE_UNLINKED:
        return (struct line){.name = section_group_name(drawing->arena, &link->sections.items[node->row]),
                             .style = prefix_style(link->sections.items[node->row].prefix, STYLE_STRONG)};
    case NODE_DISCARDED:
        return (struct line){.name = "(discarded)", .style = STYLE_STRONG};
    case NODE_LOST:
        return (struct line){.name = "(output section unknown)", .style = STYLE_STRONG};
    case NODE_PART:
        return (struct line){.name = parts[node->row], .style = STYLE_FAINT};
    case NODE_FOLDED:
        return (struct line){.name = "(folded)", .style = STYLE_FAINT};
    case NODE_INPUT: {
        struct input input = link->inputs.items[node->row];
        input.file = short_path(&drawing->paths, input.file);
        return (struct line){.name = input_label(drawing->arena, &input)};
    }
    default:
        return section_line(drawing, node->row);
    }
}

static void add_line(struct drawing *drawing, unsigned depth, uint64_t bytes, struct line line)
{
    table_size(&drawing->table, bytes);
    table_text(&drawing->table, STYLE_FAINT, line.address);
    table_text(&drawing->table, STYLE_FAINT, line.remark);
    table_format(&drawing->table, line.style, "%*s%s", (int)depth * 2, "", line.name);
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

static void add_node(struct drawing *drawing, const struct node *node, unsigned depth);

static bool is_part(const struct node *node)
{
    return node->kind == NODE_PART || node->kind == NODE_FOLDED;
}

static bool is_always_shown(const struct node *node)
{
    return node->kind == NODE_DISCARDED || node->kind == NODE_LOST ||
           (node->kind == NODE_PART && node->row == SPAN_UNKNOWN);
}

static uint32_t limit_below(const struct drawing *drawing, const struct node *node)
{
    if (node->kind == NODE_ROOT)
        return drawing->limits.outputs;
    if (node->kind == NODE_INPUT)
        return drawing->limits.sections;
    return is_part(node) ? drawing->limits.part_owners : drawing->limits.owners;
}

static void add_children(struct drawing *drawing, const struct node *node, unsigned depth)
{
    const uint32_t limit = limit_below(drawing, node);
    uint32_t hidden = 0;
    uint64_t hidden_bytes = 0;
    for (uint32_t i = 0; i < node->child_count; i++) {
        const struct node *child = tree_child(drawing->tree, node, i);
        if (is_always_shown(child))
            continue;
        if (i < limit) {
            add_node(drawing, child, depth);
        } else {
            hidden++;
            hidden_bytes += child->bytes;
            drawing->left_out += 1 + rows_below(drawing->tree, child);
        }
    }
    if (hidden && (limit || !is_part(node))) {
        const char *more = arena_format(drawing->arena, "... %s more", format_count(hidden).text);
        add_line(drawing, depth, hidden_bytes, (struct line){.name = more, .style = STYLE_FAINT});
    }
    for (uint32_t i = 0; i < node->child_count; i++)
        if (is_always_shown(tree_child(drawing->tree, node, i)))
            add_node(drawing, tree_child(drawing->tree, node, i), depth);
}

static void add_node(struct drawing *drawing, const struct node *node, unsigned depth)
{
    struct line line = line_of(drawing, node);
    const struct node *guest = sharer_of(drawing->tree, node);
    if (guest && guest->kind == NODE_SECTION) {
        const char *owner = line.name;
        line = line_of(drawing, guest);
        line.name = arena_format(drawing->arena, "%s: %s", owner, line.name);
    } else if (guest) {
        line.remark = span_kind_words[guest->row];
    }
    add_line(drawing, depth, node->bytes, line);
    if (!guest)
        add_children(drawing, node, depth + 1);
}

void print_map(struct printer *printer, const struct link *link, const struct tree *tree,
               struct tree_limits limits)
{
    static const struct column columns[] = {
        {"Size", COLUMN_NUMBER}, {"Address", COLUMN_NUMBER}, {"How", COLUMN_WORDS}, {"Name", COLUMN_NAME}};
    struct drawing drawing = {.link = link,
                              .tree = tree,
                              .limits = limits,
                              .table = TABLE(printer, columns),
                              .arena = &printer->arena};
    short_paths_make(&drawing.paths, link);
    add_children(&drawing, tree->nodes.items, 0);
    short_paths_free(&drawing.paths);
    const bool is_empty = !drawing.table.cells.count;
    table_print(&drawing.table);
    const char *const omitted[] = {
        drawing.left_out ? count_phrase(printer, drawing.left_out, "row") : NULL,
        tree->trivial_count ? count_phrase(printer, tree->trivial_count, "empty or metadata section") : NULL};
    if (drawing.left_out || tree->trivial_count)
        print_line(printer, STYLE_FAINT, "Left out: %s. --all shows them.",
                   list_phrase(printer, omitted, COUNT_OF(omitted)));
    else if (is_empty)
        print_line(printer, STYLE_PLAIN, "No section matches.");
    if (!link->inputs.count)
        print_line(printer, STYLE_FAINT, "Add the objects and archives to see what each section holds.");
}
