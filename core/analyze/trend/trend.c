#include "core/analyze/trend/trend.h"

#include "core/analyze/diff/pair_inputs.h"
#include "core/analyze/trend/jumps.h"
#include "core/analyze/trend/series.h"
#include "core/base/memory.h"

unsigned trend_needs(const struct size_question *question)
{
    return size_needs(question) | size_needs(&(struct size_question){.by = {BY_OWNER, BY_SYMBOL}});
}

static void add_series_of_bytes(struct trend *trend)
{
    vector_push(&trend->bytes, arena_allocate(&trend->rows.arena, trend->build_count, sizeof(uint64_t)));
}

void trend_start(struct trend *trend, const struct size_question *question, uint32_t build_count)
{
    *trend = (struct trend){.question = *question, .build_count = build_count};
    trend->question.spans_builds = true;
    tree_add(&trend->rows, ROOT_NODE, &(struct portion){0}, false);
    add_series_of_bytes(trend);
}

/* The names of a link go with it, so the trend keeps copies. */
static uint32_t row_for(struct trend *trend, uint32_t parent, const struct node *node)
{
    const uint32_t row = text_table_find(&trend->rows.by_name, parent, node->name, strlen(node->name));
    if (row != NO_ROW)
        return row;
    add_series_of_bytes(trend);
    return tree_node(
        &trend->rows, parent,
        (struct node_key){node->kind, NO_ROW, arena_copy_string(&trend->rows.arena, node->name)});
}

static void name_inputs(struct trend *trend, const struct link *previous, const struct link *link)
{
    uint32_t *partners[DIFF_SIDES] = {0};
    if (previous)
        inputs_find_partners(previous, link, partners);
    free(trend->previous_inputs);
    trend->previous_inputs = trend->inputs;
    trend->inputs = inputs_named_after(link, partners[DIFF_NEW], trend->previous_inputs);
    trend->question.named_inputs = trend->inputs;
    for (uint32_t row = 0; row < link->inputs.count; row++) {
        struct input *input = &trend->inputs[row];
        if (partners[DIFF_NEW] && partners[DIFF_NEW][row] != NO_ROW)
            continue;
        input->file = arena_copy_string(&trend->rows.arena, input->file);
        input->member = input->member ? arena_copy_string(&trend->rows.arena, input->member) : NULL;
    }
    each_side (side)
        free(partners[side]);
}

static void add_sizes(struct trend *trend, const struct link *link)
{
    struct tree tree = {0};
    sizes_add(&tree, link, &trend->question, false);
    uint32_t *rows = memory_zeroed(tree.nodes.count, sizeof *rows);
    for (uint32_t at = 0; at < tree.nodes.count; at++) {
        const struct node *node = &tree.nodes.items[at];
        rows[at] = at == ROOT_NODE ? ROOT_NODE : row_for(trend, rows[node->parent], node);
        trend->bytes.items[rows[at]][trend->builds.count - 1] = node->bytes;
    }
    free(rows);
    tree_free(&tree);
}

/* Bytes that one build cannot name would seem to have left their rows. */
static bool can_follow(const struct trend *trend, const char *file, const struct link *previous,
                       const struct link *link, struct error *error)
{
    if (previous && previous->has_output != link->has_output)
        return error_set(error,
                         "%s has %s linked file, unlike the build before it; give each its linked file", file,
                         link->has_output ? "a" : "no");
    for (const enum dimension *dimension = trend->question.by; *dimension; dimension++) {
        const char *obstacle = size_obstacle(link, *dimension);
        if (obstacle)
            return error_set(error, "--by %s: %s %s", dimension_words[*dimension], file, obstacle);
    }
    return true;
}

bool trend_add(struct trend *trend, const char *file, const struct link *previous, const struct link *link,
               const struct gate *gate, struct error *error)
{
    if (!can_follow(trend, file, previous, link, error))
        return false;
    struct arena *arena = &trend->rows.arena;
    const char *build_id = link->output.build_id;
    vector_push(&trend->builds,
                (struct trend_build){.name = link->label ? arena_copy_string(arena, link->label) : file,
                                     .file = file,
                                     .build_id = build_id ? arena_copy_string(arena, build_id) : NULL});
    name_inputs(trend, previous, link);
    add_sizes(trend, link);
    series_add_build(trend, link, gate);
    if (previous)
        jumps_add_build(trend, previous, link);
    return true;
}

void trend_sort(struct trend *trend)
{
    const uint64_t largest_unmoved = trend->bytes.items[ROOT_NODE][0];
    for (uint32_t row = 0; row < trend->rows.nodes.count; row++) {
        struct node *node = &trend->rows.nodes.items[row];
        for (uint32_t build = 1; build < trend->build_count; build++)
            node->old_bytes += change_size(trend->bytes.items[row] + build - 1);
        node->bytes =
            trend_movement(node) ? largest_unmoved + trend_movement(node) : trend->bytes.items[row][0];
    }
    tree_sort(&trend->rows);
    series_finish(trend);
}

void trend_free(struct trend *trend)
{
    free(trend->previous_inputs);
    free(trend->inputs);
    vector_free(&trend->builds);
    vector_free(&trend->bytes);
    vector_free(&trend->series);
    vector_free(&trend->jumps);
    text_table_free(&trend->series_rows);
    tree_free(&trend->rows);
}
