/* Who uses the bytes, as a tree. Each table holds the children of one node. */
#include "ui/view/results/sizes.h"

#include <ctype.h>

#include "core/base/text.h"
#include "ui/view/results/regions.h"
#include "ui/view/results/results.h"
#include "ui/view/results/rows.h"

enum {
    FLAT_ROWS = 20,
    OUTER_ROWS = 10,
    INNER_ROWS = 5,
    DEEP_ROWS = 3
};

static uint32_t default_limit(const struct size_question *question, unsigned level)
{
    if (!level)
        return question->by[1] ? OUTER_ROWS : FLAT_ROWS;
    return question->by[2] ? DEEP_ROWS : INNER_ROWS;
}

const struct node *start_size_table(struct table *table)
{
    const struct size_view *view = table->item;
    const struct node *node = &view->tree->nodes.items[table->index];
    table->level = table->detail;
    table->title = node->name ? node->name : dimension_words[view->question->by[0]];
    if (!view->has_limit)
        table->limit = default_limit(view->question, table->level);
    return node;
}

struct value node_name_value(struct scene *scene, const struct node *node)
{
    const char *name = node->name;
    if (node->kind == NODE_INPUT && node->row != NO_ROW)
        name = scene_input(scene, node->row);
    else if (node->kind == NODE_NAMED)
        name = scene_path(scene, name);
    return (struct value){.text = name,
                          .style = node->kind == NODE_REST ? STYLE_FAINT : STYLE_PLAIN,
                          .is_verbatim = node->kind != NODE_SYMBOL};
}

static bool repeats_itself(const struct tree *tree, const struct node *node)
{
    const struct node *child = node->child_count == 1 ? tree_child(tree, node, 0) : NULL;
    return !node->child_count ||
           (child && text_equals(child->name, node->name) && repeats_itself(tree, child));
}

struct route route_below(const struct table *table, const struct node *node)
{
    const struct tree *tree = ((const struct size_view *)table->item)->tree;
    return (struct route){.type = repeats_itself(tree, node) ? NULL : table->type,
                          .index = (uint32_t)(node - tree->nodes.items),
                          .detail = table->detail + 1,
                          .item = table->item};
}

void add_size_tree(struct sheet *sheet, struct table *table)
{
    const struct size_question *question = ((const struct size_view *)table->item)->question;
    const char *titles[MOST_LEVELS + 1] = {0};
    for (unsigned level = 0; question->by[level]; level++) {
        char *title = arena_copy_string(&sheet->arena, dimension_words[question->by[level]]);
        title[0] = (char)toupper((unsigned char)title[0]);
        titles[level] = title;
    }
    sheet_add_tree(sheet, table, titles);
}

static const struct node *node_of(const struct table *table, const struct row *row)
{
    return &((const struct size_view *)table->item)->tree->nodes.items[row->index];
}

static void fill_sizes(struct table *table)
{
    const struct tree *tree = ((const struct size_view *)table->item)->tree;
    const struct node *parent = start_size_table(table);
    vector_reserve(&table->rows, parent->child_count);
    for (uint32_t i = 0; i < parent->child_count; i++) {
        const struct node *node = tree_child(tree, parent, i);
        table_add(table, ROW_OTHER, (uint32_t)(node - tree->nodes.items), node->name, node->bytes);
    }
}

static struct route open_size(const struct table *table, const struct row *row)
{
    return row->index == ROOT_NODE ? (struct route){0} : route_below(table, node_of(table, row));
}

static struct value subject_of(const struct table *table, const struct row *row)
{
    return row->index == ROOT_NODE ? text_value(row->label, STYLE_FAINT)
                                   : node_name_value(table->scene, node_of(table, row));
}

static struct value share_of(const struct table *table, const struct row *row)
{
    return percent_value(row->size, node_of(table, &(struct row){.index = ROOT_NODE})->bytes, STYLE_FAINT);
}

static struct value instances_of(const struct table *table, const struct row *row)
{
    return nonzero_value(node_of(table, row)->instances[DIFF_NEW], STYLE_PLAIN);
}

static const struct column columns[] = {{"Size", COLUMN_SIZE, 0, bytes_value},
                                        {"Share", COLUMN_PERCENT, 1, share_of},
                                        {"", COLUMN_BAR, 3, bytes_value},
                                        {"Instances", COLUMN_COUNT, 2, instances_of},
                                        {"Name", COLUMN_NAME, 0, subject_of}};

static const struct table_type sizes_table = {COLUMNS(columns), .fill = fill_sizes,      .open = open_size,
                                              .sums = true,     .spares_last_row = true, .nests = true};

const char *total_label(struct arena *arena, const struct size_question *question)
{
    return arena_format(arena, "%s %s",
                        question->sections.count || question->files.count ? "subtotal" : "total",
                        question->measure == MEASURE_FILE ? "in the file" : "in memory");
}

void add_size_advice(struct sheet *sheet, const struct size_question *question)
{
    const struct link *link = sheet->scene->link;
    const char *obstacles[DIMENSIONS] = {0};
    for (unsigned dimension = BY_REGION; dimension < DIMENSIONS && link->has_output; dimension++) {
        if (!size_question_depends_on(question, dimension))
            continue;
        bool is_new = (obstacles[dimension] = size_obstacle(link, dimension));
        for (unsigned earlier = 0; earlier < dimension; earlier++)
            is_new &= obstacles[earlier] != obstacles[dimension];
        if (is_new)
            sheet_add_caveat(sheet,
                             arena_format(&sheet->arena, "%s %s.", link->output.path, obstacles[dimension]));
    }
}

void describe_sizes(struct sheet *sheet, const struct size_question *question, const struct tree *tree,
                    bool has_limit)
{
    const struct link *link = sheet->scene->link;
    const struct size_view view = {question, tree, has_limit};
    if (sheet->scene->medium == MEDIUM_DOCUMENT)
        sheet_name(sheet, BLOCK_TITLE, link->has_output ? "secmap size of " : "secmap size",
                   link->has_output ? link->output.path : NULL);
    add_regions(sheet);
    struct table table =
        table_open(sheet->scene, &sheet->arena, (struct route){.type = &sizes_table, .item = &view});
    const char *total = total_label(&sheet->arena, question);
    if (table.rows.count)
        table_add(&table, ROW_OTHER, ROOT_NODE, total, tree->nodes.items->bytes)->pinned = true;
    else if (question->measure == MEASURE_MEMORY)
        sheet_line(sheet, STYLE_PLAIN, "No loaded bytes match. --measure file counts the others too.");
    else
        sheet_line(sheet, STYLE_PLAIN, "No bytes of the file match.");
    add_size_tree(sheet, &table);
    if (link->has_output && !link->regions.count) {
        sheet_line(sheet, STYLE_FAINT, "%s", "");
        append_image_sizes(sheet);
    }
    add_size_advice(sheet, question);
}
