#include "core/analyze/trend/jumps.h"

#include "core/analyze/diff/diff.h"

/* The child that moved furthest in the direction of `delta`, or null. */
static const struct node *leading_child(const struct tree *tree, const struct node *parent, int64_t delta)
{
    const struct node *leader = NULL;
    for (uint32_t i = 0; i < parent->child_count; i++) {
        const struct node *child = tree_child(tree, parent, i);
        const int64_t best = leader ? diff_delta(leader->size) : 0;
        if (delta > 0 ? diff_delta(child->size) > best : diff_delta(child->size) < best)
            leader = child;
    }
    return leader;
}

/* The dimensions in which both builds have answers, below `outer` if that is one. */
static struct size_question culprit_question(const struct trend *trend, enum dimension outer,
                                             const struct link *previous, const struct link *link)
{
    static const enum dimension culprits[] = {BY_OWNER, BY_SYMBOL};
    struct size_question question = trend->question;
    memset(question.by, 0, sizeof question.by);
    enum dimension *next = question.by;
    if (outer)
        *next++ = outer;
    for (size_t i = 0; i < COUNT_OF(culprits); i++)
        if (!size_obstacle(previous, culprits[i]) && !size_obstacle(link, culprits[i]))
            *next++ = culprits[i];
    return question;
}

static void add_jump(struct trend *trend, uint32_t row, const struct tree *tree, const struct node *node,
                     const enum dimension *by)
{
    const uint32_t build = trend->builds.count - 1;
    struct jump jump = {build, row, .delta = diff_delta(trend->bytes.items[row] + build - 1)};
    for (; *by && node && (node = leading_child(tree, node, jump.delta)); by++) {
        if (*by == BY_OWNER) {
            jump.owner = arena_copy_string(&trend->rows.arena, node->name);
            jump.owner_delta = diff_delta(node->size);
        } else if (node->kind == NODE_SYMBOL) {
            jump.symbol = arena_copy_string(&trend->rows.arena, node->name);
            jump.symbol_delta = diff_delta(node->size);
        }
    }
    vector_push(&trend->jumps, jump);
}

static bool has_jumped(const struct trend *trend, uint32_t row)
{
    const uint64_t *last = trend->bytes.items[row] + trend->builds.count - 1;
    return last[0] != last[-1];
}

/* Of the total or, with `outer`, of the outermost rows. */
static void add_jumps(struct trend *trend, const row_list *rows, enum dimension outer,
                      const struct link *previous, const struct link *link)
{
    if (!rows->count)
        return;
    struct size_question question = culprit_question(trend, outer, previous, link);
    struct tree tree = {0};
    sizes_add(&tree, link, &question, false);
    question.named_inputs = trend->previous_inputs;
    sizes_add(&tree, previous, &question, true);
    tree_sort(&tree);
    vector_each (row, rows) {
        const char *name = trend->rows.nodes.items[*row].name;
        const uint32_t node =
            outer ? text_table_find(&tree.by_name, ROOT_NODE, name, strlen(name)) : ROOT_NODE;
        add_jump(trend, *row, &tree, node == NO_ROW ? NULL : &tree.nodes.items[node], question.by + !!outer);
    }
    tree_free(&tree);
}

void jumps_add_build(struct trend *trend, const struct link *previous, const struct link *link)
{
    const uint32_t build = trend->builds.count - 1;
    trend->builds.items[build].first_jump = trend->jumps.count;
    row_list rows = {0};
    if (has_jumped(trend, ROOT_NODE))
        vector_push(&rows, ROOT_NODE);
    add_jumps(trend, &rows, DIMENSION_NONE, previous, link);
    rows.count = 0;
    for (uint32_t row = ROOT_NODE + 1; row < trend->rows.nodes.count; row++)
        if (trend->rows.nodes.items[row].parent == ROOT_NODE && has_jumped(trend, row))
            vector_push(&rows, row);
    sort_largest_first(row, &rows, change_size(trend->bytes.items[*row] + build - 1));
    add_jumps(trend, &rows, trend->question.by[0], previous, link);
    trend->builds.items[build].jump_count = trend->jumps.count - trend->builds.items[build].first_jump;
    vector_free(&rows);
}
