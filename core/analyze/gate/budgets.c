/* Limits on sizes and on growth. A size is that of the section's header, decompressed, as in a diff. */
#include <inttypes.h>

#include "core/analyze/gate/passes.h"
#include "core/analyze/quantity.h"
#include "core/analyze/rollup/rollup.h"
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/model/origin.h"

enum {
    MOST_OWNERS = 10,
    MOST_SYMBOLS = 5
};

const char *const budget_kind_words[BUDGET_KINDS] = {"max-size", "max-growth"};

bool budget_parse(struct budget *budget, struct arena *arena, enum budget_kind kind, const char *text)
{
    const char *equals = strrchr(text, '=');
    if (!equals || equals == text)
        return false;
    *budget = (struct budget){.kind = kind,
                              .pattern = arena_copy(arena, text, (size_t)(equals - text)),
                              .is_percent = text_ends_with(text, "%")};
    return row_patterns_parse(&budget->rows, arena, budget->pattern) &&
           (budget->is_percent ? parse_percent(equals + 1, &budget->percent)
                               : parse_size(equals + 1, &budget->bytes));
}

/* lld and mold round RELRO up to a page with .relro_padding, which shrinks by what the sections before it
 * grow. A section's name may hold a comma, so the whole pattern is tried too. */
static bool budget_covers(const struct budget *budget, const char *name, bool is_loaded)
{
    vector_each (part, &budget->rows) {
        const bool is_total = !part->dimension && text_equals(part->glob, "total");
        if (is_total || (!part->dimension && text_equals(part->glob, "loaded"))
                ? (is_total || is_loaded) && !text_equals(name, ".relro_padding")
                : pattern_matches(part->glob, name))
            return true;
    }
    return pattern_matches(budget->pattern, name);
}

static bool budget_covers_output(const struct budget *budget, const struct output_section *section)
{
    return budget_covers(budget, section->name, section->flags & FLAG_LOADED);
}

struct matches {
    uint32_t count, last;
    uint64_t bytes, unloaded_bytes;
};

static struct matches match_sections(const struct link *link, const struct budget *budget)
{
    struct matches matches = {0};
    for (uint32_t row = 0; link && row < link->output_sections.count; row++) {
        const struct output_section *section = &link->output_sections.items[row];
        if (!budget_covers_output(budget, section))
            continue;
        const uint64_t size = smaller_of(section->size, ~matches.bytes);
        matches = (struct matches){matches.count + 1, row, matches.bytes + size,
                                   matches.unloaded_bytes + (section->flags & FLAG_LOADED ? 0 : size)};
    }
    return matches;
}

/* Debug info and symbols that only the baseline has must not pay for loaded bytes. */
static uint64_t comparable_size(struct matches before, struct matches now)
{
    if (now.bytes == now.unloaded_bytes)
        return before.bytes;
    return before.bytes - before.unloaded_bytes + smaller_of(before.unloaded_bytes, now.unloaded_bytes);
}

struct blamed_symbol {
    const char *name;
    uint64_t bytes;
    uint32_t owner;
};

/* Who answers for a budget's bytes: the inputs by row, then the other kinds of owner. */
struct blame {
    const struct link *link;
    int64_t *bytes;
    VECTOR(struct blamed_symbol) symbols;
};

static void blame_growth(struct blame *blame, const struct diff *diff, const struct budget *budget)
{
    const struct link *link = blame->link;
    vector_each (section, &diff->sections) {
        for (uint32_t i = 0;
             budget_covers(budget, section->name, section->allocated) && i < section->part_count; i++) {
            const struct diff_part *part = &diff->parts.items[section->first_part + i];
            if (part->owner.input && part->status == DIFF_REMOVED)
                continue;
            const uint32_t owner = part->owner.input ? (uint32_t)(part->owner.input - link->inputs.items)
                                                     : link->inputs.count + part->owner.kind;
            blame->bytes[owner] += diff_delta(part->size);
            for (uint32_t at = part->first_detail; at < part->first_detail + part->detail_count; at++) {
                const struct diff_detail *detail = &diff->details.items[at];
                if (detail->symbol && diff_delta(detail->size) > 0)
                    vector_push(
                        &blame->symbols,
                        (struct blamed_symbol){detail->symbol, (uint64_t)diff_delta(detail->size), owner});
            }
        }
    }
}

static bool is_covered(const struct rollup *rollup, struct portion *portion)
{
    return ((const bool *)rollup->context)[portion->output];
}

static void blame_size(struct blame *blame, const struct budget *budget)
{
    const struct link *link = blame->link;
    const uint32_t nobody = link->inputs.count + OWNER_UNKNOWN;
    bool *covered = memory_zeroed(link->output_sections.count, sizeof *covered);
    for (uint32_t row = 0; row < link->output_sections.count; row++)
        covered[row] = budget_covers_output(budget, &link->output_sections.items[row]);
    struct tree tree = {0};
    rollup(&(struct rollup){.tree = &tree,
                            .link = link,
                            .by = DIMENSION_LIST(DIMENSION_OWNER),
                            .measure = MEASURE_OUTPUT,
                            .admit = is_covered,
                            .context = covered});
    vector_each (node, &tree.nodes)
        if (node->kind != NODE_ROOT)
            blame->bytes[node->kind == NODE_INPUT ? node->row
                                                  : link->inputs.count + owner_of_span(node->row)] =
                (int64_t)node->bytes;
    tree_free(&tree);
    vector_each (section, &link->sections) {
        if (section->fate != FATE_PLACED || !covered[section->output])
            continue;
        each_defined_symbol (row, link, section) {
            const struct symbol *symbol = &link->symbols.items[row];
            vector_push(&blame->symbols,
                        (struct blamed_symbol){symbol->name, symbol->size, symbol_owner(link, symbol)});
        }
    }
    vector_each (symbol, &link->output_symbols)
        if (!link->inputs.count && symbol->section != NO_ROW && covered[symbol->section] &&
            symbol_is_named(symbol) && !(symbol->exported && link->output.has_symbol_table))
            vector_push(&blame->symbols, (struct blamed_symbol){symbol->name, symbol->size, nobody});
    free(covered);
}

static void add_owner(struct findings *findings, const struct blame *blame, uint32_t owner)
{
    const uint32_t input_count = blame->link->inputs.count;
    if (owner < input_count)
        findings_add_cause(findings, owner, NO_ROW, (uint64_t)blame->bytes[owner]);
    else
        findings_add_part(findings, diff_owner_words[owner - input_count], (uint64_t)blame->bytes[owner]);
    uint32_t named = 0;
    vector_each (symbol, &blame->symbols)
        if (symbol->owner == owner && symbol->bytes && named++ < MOST_SYMBOLS)
            findings_add_symbol(findings, symbol->name);
}

/* With a baseline, the owners that grew most; without, the largest. */
static void add_causes(struct findings *findings, const struct link *link, const struct diff *diff,
                       const struct budget *budget)
{
    const uint32_t owner_count = link->inputs.count + OWNER_KINDS;
    struct blame blame = {.link = link, .bytes = memory_zeroed(owner_count, sizeof *blame.bytes)};
    if (diff)
        blame_growth(&blame, diff, budget);
    else
        blame_size(&blame, budget);
    sort_largest_first(symbol, &blame.symbols, symbol->bytes);
    keyed_list order = {0};
    for (uint32_t owner = 0; owner < owner_count; owner++)
        if (blame.bytes[owner] > 0)
            vector_push(&order, (struct keyed_row){~(uint64_t)blame.bytes[owner], owner});
    sort_keyed_rows(order.items, order.count);
    for (uint32_t i = 0; i < order.count && i < MOST_OWNERS; i++)
        add_owner(findings, &blame, order.items[i].row);
    vector_free(&order);
    vector_free(&blame.symbols);
    free(blame.bytes);
}

static const char *describe_excess(struct arena *arena, const struct budget_result *result)
{
    const struct budget *budget = &result->budget;
    const char *subject = text_equals(budget->pattern, "total") ? "the total"
                          : text_equals(budget->pattern, "loaded")
                              ? "the loaded total"
                              : arena_format(arena, "'%s'", budget->pattern);
    const char *percent = budget->is_percent ? arena_format(arena, " (%g%%)", budget->percent) : "";
    if (budget->kind == BUDGET_SIZE)
        return arena_format(arena, "%s is %" PRIu64 " bytes, %" PRIu64 " over its limit of %" PRIu64 "%s",
                            subject, result->size, result->size - result->limit, result->limit, percent);
    const uint64_t growth = result->size - result->baseline_size;
    return arena_format(
        arena, "%s grew by %" PRIu64 " byte%s, from %" PRIu64 " to %" PRIu64 "; the limit is %" PRIu64 "%s",
        subject, growth, growth == 1 ? "" : "s", result->baseline_size, result->size, result->limit, percent);
}

static void report_excess(struct findings *findings, const struct policy *policy,
                          const struct budget_result *result, bool names_growth, uint32_t output)
{
    const bool is_size = result->budget.kind == BUDGET_SIZE;
    const bool is_old = policy->new_only && is_size && result->baseline_size > result->limit;
    findings_add(findings,
                 (struct finding){
                     .rule = RULE_BUDGET,
                     .severity = is_old ? SEVERITY_NOTE : SEVERITY_ERROR,
                     .accepted = is_old ? ACCEPTED_BY_BASELINE : ACCEPTED_NOT,
                     .message = describe_excess(&findings->arena, result),
                     .subject = budget_subject(&findings->arena, &result->budget),
                     .hint = names_growth
                                 ? "these grew most since the baseline; 'secmap diff' has the whole change"
                                 : "these are its largest parts; with --baseline, the causes are what grew",
                     .output = output});
}

static uint64_t limit_of(const struct budget *budget, uint64_t whole)
{
    if (!budget->is_percent)
        return budget->bytes;
    /* In millionths of a percent, so that 0.7% of 1000 is 7 and not 6.999. */
    const long double millionths =
        (long double)(uint64_t)((budget->percent < 1e12 ? budget->percent : 1e12) * 1e6 + 0.5);
    const long double limit = (long double)whole * millionths / 1e8L;
    return limit < 0x1p63L ? (uint64_t)limit : UINT64_MAX;
}

static struct budget_result weigh_against(const struct budget *budget, uint64_t size, uint64_t old_size,
                                          uint64_t limit)
{
    const uint64_t counted = size - (budget->kind == BUDGET_GROWTH ? smaller_of(old_size, size) : 0);
    return (struct budget_result){*budget, size, old_size, limit, counted > limit};
}

static struct budget_result weigh(const struct budget *budget, uint64_t size, uint64_t old_size)
{
    return weigh_against(budget, size, old_size, limit_of(budget, old_size));
}

static bool check_regions(struct gate *gate, const struct link *link, const struct policy *policy,
                          const struct budget *budget, struct error *error)
{
    struct findings *findings = &gate->findings;
    struct region_weighing weighing;
    if (!region_budget_weigh(&weighing, &findings->arena, link, policy->baseline, budget, error))
        return false;
    const struct budget_result result =
        weigh_against(budget, weighing.size, weighing.old_size, limit_of(budget, weighing.whole));
    const bool names_growth = weighing.old_size && weighing.size > weighing.old_size;
    const char *doubt = result.exceeded && weighing.overcount ? weighing.overcount : weighing.doubt;
    vector_push(&gate->budgets, result);
    if (doubt) {
        gate_doubt(gate, "%s", doubt);
    } else if (result.exceeded) {
        report_excess(findings, policy, &result, names_growth, NO_ROW);
        const char **message = &findings->list.items[findings->list.count - 1].message;
        if (weighing.is_of_contents)
            *message = arena_format(&findings->arena,
                                    "the contents of %s; the region's use ends where it did", *message);
        region_budget_add_causes(findings, link, names_growth ? policy->baseline : NULL, budget);
    }
    return true;
}

static bool check_rows(struct gate *gate, const struct link *link, const struct policy *policy,
                       const struct budget *budget, struct error *error)
{
    struct tree tree = {0};
    const bool measured = row_budget_measure(&tree, link, policy->baseline, budget, error);
    if (measured) {
        const struct node *sum = tree.nodes.items;
        const struct budget_result result = weigh(budget, sum->bytes, sum->old_bytes);
        const bool names_growth = sum->old_bytes && sum->bytes > sum->old_bytes;
        const uint64_t unplaced = row_budget_unplaced_bytes(link, budget);
        vector_push(&gate->budgets, result);
        if (result.exceeded) {
            report_excess(&gate->findings, policy, &result, names_growth, NO_ROW);
            row_budget_add_causes(&gate->findings, &tree, names_growth);
        } else if (weigh(budget, sum->bytes + unplaced, sum->old_bytes).exceeded) {
            gate_doubt(gate,
                       "'%s' may be over its limit, since %" PRIu64 " bytes of it could not be placed; "
                       "give the linker's map with --map",
                       budget->pattern, unplaced);
        }
    }
    tree_free(&tree);
    return measured;
}

static bool check_budget(struct gate *gate, const struct link *link, const struct policy *policy,
                         const struct diff *diff, const struct budget *budget, struct error *error)
{
    const char *option = budget_kind_words[budget->kind];
    const bool is_growth = budget->kind == BUDGET_GROWTH;
    if (!link->has_output)
        return error_set(error, "--%s limits output sections; give the linked file too", option);
    if (is_growth && !policy->baseline->has_output)
        return error_set(error,
                         "--%s: the baseline has no linked file; save one with 'secmap --json APP OBJECT...'",
                         option);
    if (budget_names_regions(link, budget))
        return check_regions(gate, link, policy, budget, error);
    if (budget_names_rows(budget))
        return check_rows(gate, link, policy, budget, error);
    const struct matches now = match_sections(link, budget);
    const struct matches before = match_sections(policy->baseline, budget);
    if (!now.count && !(is_growth && before.count))
        return error_set(error, "--%s: '%s' matches no section of %s; 'secmap map --all %s' lists them%s%s",
                         option, budget->pattern, link->output.path, link->output.path,
                         budget->pattern[0] == '.' ? "" : "; ",
                         budget->pattern[0] == '.' ? "" : region_advice(&gate->findings.arena, link));

    const struct budget_result result = weigh(budget, now.bytes, comparable_size(before, now));
    const bool names_growth = diff && result.size > result.baseline_size;
    vector_push(&gate->budgets, result);
    if (result.exceeded) {
        report_excess(&gate->findings, policy, &result, names_growth, now.count == 1 ? now.last : NO_ROW);
        add_causes(&gate->findings, link, names_growth ? diff : NULL, budget);
    }
    return true;
}

bool gate_check_budgets(struct gate *gate, const struct link *link, const struct policy *policy,
                        const struct diff *diff, struct error *error)
{
    if (diff && diff->basis != DIFF_OF_OUTPUTS)
        diff = NULL;
    vector_each (budget, &policy->budgets)
        if (!check_budget(gate, link, policy, diff, budget, error))
            return false;
    return true;
}
