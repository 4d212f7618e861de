/* The browser's view of sizes. A table lists what one row holds by one more dimension, which a key changes.
 */
#include "ui/view/results/sizes.h"

#include "ui/view/results/details.h"
#include "ui/view/views.h"

/* Names on the screen are known by their addresses, so a tree lasts as long as the scene. */
static const struct size_answer *answer_to(struct scene *scene, const struct size_question *question)
{
    for (const struct size_answer *answer = scene->size_answers; answer; answer = answer->next)
        if (memcmp(answer->question.by, question->by, sizeof question->by) == 0)
            return answer;
    struct size_answer *answer = arena_allocate(&scene->arena, 1, sizeof *answer);
    *answer = (struct size_answer){.question = *question, .next = scene->size_answers};
    sizes_add(&answer->tree, scene->link, question, false);
    tree_sort(&answer->tree);
    return scene->size_answers = answer;
}

static unsigned depth_of(const struct tree *tree, const struct node *node)
{
    return node->kind == NODE_ROOT ? 0 : 1 + depth_of(tree, tree_parent(tree, node));
}

/* The node that has the same names down from the root. Both trees have the same dimensions that far. */
static const struct node *same_node(const struct tree *tree, const struct tree *other,
                                    const struct node *node)
{
    if (node->kind == NODE_ROOT)
        return tree->nodes.items;
    const struct node *parent = same_node(tree, other, tree_parent(other, node));
    const uint32_t row = text_table_find(&tree->by_name, (uint32_t)(parent - tree->nodes.items), node->name,
                                         strlen(node->name));
    return row == NO_ROW ? parent : &tree->nodes.items[row];
}

/* Only a dimension that goes deeper is worth repeating. */
static bool is_offered(const struct table *table, const struct size_question *question, unsigned level,
                       enum dimension dimension)
{
    const bool deepens = dimension == BY_NAMESPACE || dimension == BY_DIRECTORY;
    for (unsigned above = 0; above < level; above++)
        if (question->by[above] == dimension && !(deepens && question->by[level - 1] == dimension))
            return false;
    const struct link *link = table->scene->link;
    return dimension >= BY_NAMESPACE || !size_obstacle(link, dimension);
}

/* The first from `dimension` on, and round again; DIMENSION_NONE if all are taken. */
static enum dimension offered_from(const struct table *table, const struct size_question *question,
                                   unsigned level, enum dimension dimension)
{
    enum {
        COUNT = DIMENSIONS - BY_REGION
    };
    for (unsigned step = 0; step < COUNT && level < MOST_LEVELS; step++) {
        const enum dimension candidate = BY_REGION + (dimension - BY_REGION + step) % COUNT;
        if (is_offered(table, question, level, candidate))
            return candidate;
    }
    return DIMENSION_NONE;
}

/* A route's `item` is the answer that has the row, or null at the top; its `index` the row's node, and its
 * `detail` the dimension. The table's become those of its own answer. */
static void fill_rows(struct table *table)
{
    const struct size_answer *above = table->item;
    const struct node *chosen = above ? &above->tree.nodes.items[table->index] : NULL;
    const unsigned level = above ? depth_of(&above->tree, chosen) : 0;
    struct size_question question = {.jobs = table->scene->jobs};
    for (unsigned at = 0; above && at < level; at++)
        question.by[at] = above->question.by[at];
    const enum dimension dimension = question.by[level] = above ? table->detail : BY_SECTION;

    const struct size_answer *answer = answer_to(table->scene, &question);
    const struct tree *tree = &answer->tree;
    const struct node *parent = above ? same_node(tree, &above->tree, chosen) : tree->nodes.items;
    const char *within =
        level ? scene_name(table->scene, node_name_value(table->scene, parent).text) : "memory";
    table->item = answer;
    table->index = (uint32_t)(parent - tree->nodes.items);
    table->title = arena_format(&table->scene->arena, "%s by %s", within, dimension_words[dimension]);
    table->when_empty = "Nothing here is loaded into memory.";
    table->regrouped = (struct route){.type = table->type,
                                      .item = answer,
                                      .index = table->index,
                                      .detail = offered_from(table, &question, level, dimension + 1)};
    table->regrouped_label =
        table->regrouped.detail == dimension ? NULL : dimension_words[table->regrouped.detail];
    for (uint32_t i = 0; i < parent->child_count; i++) {
        const struct node *node = tree_child(tree, parent, i);
        table_add(table, ROW_OTHER, (uint32_t)(node - tree->nodes.items),
                  node_name_value(table->scene, node).text, node->bytes);
    }
}

static const struct node *node_of(const struct table *table, const struct row *row)
{
    return &((const struct size_answer *)table->item)->tree.nodes.items[row->index];
}

/* A symbol opens to the sections that it is charged with. */
static struct route open_row_by_next(const struct table *table, const struct row *row)
{
    static const enum dimension next[DIMENSIONS] = {
        [BY_REGION] = BY_SECTION,   [BY_SEGMENT] = BY_SECTION, [BY_SECTION] = BY_SYMBOL,
        [BY_PREFIX] = BY_SYMBOL,    [BY_ARCHIVE] = BY_OWNER,   [BY_OWNER] = BY_SYMBOL,
        [BY_DIRECTORY] = BY_SOURCE, [BY_SOURCE] = BY_SYMBOL,   [BY_NAMESPACE] = BY_TEMPLATE,
        [BY_TEMPLATE] = BY_SYMBOL,  [BY_SYMBOL] = BY_SECTION};
    const struct size_answer *answer = table->item;
    const unsigned level = depth_of(&answer->tree, node_of(table, row));
    const enum dimension dimension = next[answer->question.by[level - 1]];
    const bool opens = level < MOST_LEVELS && !size_question_has(&answer->question, dimension);
    return (struct route){
        .type = opens ? table->type : NULL, .item = answer, .index = row->index, .detail = dimension};
}

static void describe_row_size(const struct table *table, const struct row *row, struct sheet *sheet)
{
    const struct size_answer *answer = table->item;
    const struct node *node = node_of(table, row);
    add_name(sheet, dimension_words[answer->question.by[depth_of(&answer->tree, node) - 1]], node->name);
    sheet_fact(sheet, "size", "%s, %s of all in memory", count_phrase(&sheet->arena, node->bytes, "byte"),
               format_percent(node->bytes, answer->tree.nodes.items->bytes).text);
    if (node->instances[DIFF_NEW])
        sheet_append(sheet, ", in %s", count_phrase(&sheet->arena, node->instances[DIFF_NEW], "instance"));
    add_other_spelling(sheet, node->name);
}

static struct value row_name(const struct table *table, const struct row *row)
{
    return node_name_value(table->scene, node_of(table, row));
}

static struct value row_instances(const struct table *table, const struct row *row)
{
    return nonzero_value(node_of(table, row)->instances[DIFF_NEW], STYLE_PLAIN);
}

static const struct column columns[] = {{"Size", COLUMN_SIZE, 0, bytes_value},
                                        {"Share", COLUMN_SHARE, 2, NULL},
                                        {"", COLUMN_BAR, 3, NULL},
                                        {"Name", COLUMN_NAME, 0, row_name},
                                        {"Instances", COLUMN_COUNT, 1, row_instances}};

const struct table_type size_rows_table = {COLUMNS(columns), .fill = fill_rows, .describe = describe_row_size,
                                           .open = open_row_by_next};
