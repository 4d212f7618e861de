/* Budgets that name rows of `secmap size`. They count loaded bytes. */
#include "core/analyze/gate/passes.h"

enum {
    MOST_CAUSES = 10
};

bool budget_names_rows(const struct budget *budget)
{
    vector_each (pattern, &budget->rows)
        if (pattern->dimension && pattern->dimension != BY_SECTION)
            return true;
    return false;
}

static struct size_question question_of(const struct budget *budget)
{
    return (struct size_question){.by = {BY_SYMBOL}, .rows = budget->rows, .spans_builds = true, .jobs = 1};
}

unsigned budget_needs(const struct budget *budget)
{
    const struct size_question question = question_of(budget);
    return budget_names_rows(budget) ? size_needs(&question) : NEED_OUTPUT_SYMBOLS;
}

/* A stripped file shows the whole of an exported symbol, but not what else a glob may have meant. */
static const char *obstacle_to(const struct link *link, const struct row_pattern *pattern)
{
    if (pattern->dimension == BY_SYMBOL && !strpbrk(pattern->glob, "*?[")) {
        const char *glob = pattern->glob;
        vector_each (symbol, &link->output_symbols)
            if (symbol->exported && symbol->size && !symbol->undefined &&
                patterns_match_symbol(&(text_list){.items = &glob, .count = 1}, symbol->name))
                return NULL;
    }
    return size_obstacle(link, pattern->dimension);
}

static bool can_see(const struct link *link, const struct budget *budget, const char *role,
                    struct error *error)
{
    vector_each (pattern, &budget->rows) {
        const char *obstacle = obstacle_to(link, pattern);
        if (obstacle)
            return error_set(error, "--%s: '%s' cannot be judged, since %s%s %s",
                             budget_kind_words[budget->kind], budget->pattern, role, link->output.path,
                             obstacle);
    }
    return true;
}

bool row_budget_measure(struct tree *tree, const struct link *link, const struct link *baseline,
                        const struct budget *budget, struct error *error)
{
    const bool is_growth = budget->kind == BUDGET_GROWTH;
    struct error ignored;
    if (!can_see(link, budget, "", error) ||
        (is_growth && !can_see(baseline, budget, "the baseline ", error)))
        return false;
    if (baseline && (!baseline->has_output || !can_see(baseline, budget, "", &ignored)))
        baseline = NULL;
    struct size_question question = question_of(budget);
    question.skips_charges = is_growth && !links_tell_charges(link, baseline);
    sizes_add(tree, link, &question, false);
    if (baseline)
        sizes_add(tree, baseline, &question, true);
    if (tree->nodes.items->bytes || (is_growth && tree->nodes.items->old_bytes))
        return true;
    const struct row_pattern *last = &budget->rows.items[budget->rows.count - 1];
    return error_set(error,
                     "--%s: '%s' matches no loaded bytes of %s; 'secmap size --all --by %s' lists the rows",
                     budget_kind_words[budget->kind], budget->pattern, link->output.path,
                     dimension_words[last->dimension]);
}

void row_budget_add_causes(struct findings *findings, const struct tree *tree, bool by_growth)
{
    keyed_list order = {0};
    for (uint32_t row = ROOT_NODE + 1; row < tree->nodes.count; row++) {
        const struct node *node = &tree->nodes.items[row];
        const uint64_t before = by_growth ? node->old_bytes : 0;
        if (node->bytes > before)
            vector_push(&order, (struct keyed_row){~(node->bytes - before), row});
    }
    sort_keyed_rows(order.items, order.count);
    for (uint32_t i = 0; i < order.count && i < MOST_CAUSES; i++) {
        const struct node *node = &tree->nodes.items[order.items[i].row];
        if (node->kind == NODE_REST) {
            findings_add_part(findings, arena_copy(&findings->arena, node->name + 1, strlen(node->name) - 2),
                              ~order.items[i].key);
            continue;
        }
        findings_add_cause(findings, node->row, NO_ROW, ~order.items[i].key);
        findings_add_symbol(findings, arena_copy_string(&findings->arena, node->name));
    }
    vector_free(&order);
}

static bool is_named_owner(const struct budget *budget, const struct input *input)
{
    vector_each (pattern, &budget->rows)
        if (row_pattern_names_input(pattern, input))
            return true;
    return false;
}

uint64_t row_budget_unplaced_bytes(const struct link *link, const struct budget *budget)
{
    uint64_t bytes = 0;
    vector_each (input, &link->inputs) {
        if (input->used == USAGE_UNUSED || !is_named_owner(budget, input))
            continue;
        each_section_of (row, input) {
            const struct input_section *section = &link->sections.items[row];
            bytes += section->fate == FATE_UNKNOWN && (section->flags & FLAG_LOADED) ? section->size : 0;
        }
    }
    return bytes;
}
