#include "core/model/demangle.h"
#include "ui/json/results.h"

static void write_symbols(struct json *json, const struct findings *findings, const struct cause *cause)
{
    const uint32_t end = cause->first_symbol + cause->symbol_count;
    json_open_array(json, "symbols");
    for (uint32_t row = cause->first_symbol; row < end; row++)
        json_string(json, NULL, findings->symbols.items[row]);
    json_close_array(json);

    struct arena scratch = {0};
    const char **names = arena_allocate(&scratch, cause->symbol_count, sizeof *names);
    bool any_differs = false;
    for (uint32_t i = 0; i < cause->symbol_count; i++) {
        const char *raw = findings->symbols.items[cause->first_symbol + i];
        names[i] = demangle(&scratch, raw);
        any_differs |= names[i] != raw;
    }
    if (any_differs) {
        json_open_array(json, "demangled");
        for (uint32_t i = 0; i < cause->symbol_count; i++)
            json_string(json, NULL, names[i]);
        json_close_array(json);
    }
    arena_free(&scratch);
}

static void write_finding(struct json *json, const struct link *link, const struct findings *findings,
                          const struct finding *finding)
{
    json_string(json, "rule", rule_words[finding->rule]);
    json_string(json, "severity", severity_words[finding->severity]);
    json_string(json, "accepted", acceptance_words[finding->accepted]);
    json_string(json, "message", finding->message);
    json_string(json, "hint", finding->hint);
    json_output_name(json, "output", link, finding->output);
    json_unsigned(json, "bytes", finding->bytes);
    json_open_array(json, "causes");
    for (uint32_t i = 0; i < finding->cause_count; i++) {
        const struct cause *cause = &findings->causes.items[finding->first_cause + i];
        json_open_object(json, NULL);
        json_holder_name(json, link, cause->section, cause->input);
        json_string(json, "section",
                    cause->section == NO_ROW ? NULL : link->sections.items[cause->section].name);
        if (cause->part)
            json_string(json, "part", cause->part);
        json_unsigned(json, "bytes", cause->bytes);
        write_symbols(json, findings, cause);
        json_close_object(json);
    }
    json_close_array(json);
}

void json_findings(struct json *json, const char *key, const struct link *link,
                   const struct findings *findings)
{
    json_each_row (finding, json, key, &findings->list)
        write_finding(json, link, findings, finding);
}

static void write_budget(struct json *json, const struct budget_result *result)
{
    json_string(json, "kind", budget_kind_words[result->budget.kind]);
    json_string(json, "pattern", result->budget.pattern);
    json_unsigned(json, "size", result->size);
    json_unsigned_if(json, "baseline_size", result->budget.kind == BUDGET_GROWTH, result->baseline_size);
    json_unsigned(json, "limit", result->limit);
    json_boolean(json, "exceeded", result->exceeded);
}

void json_gate(struct json *json, const struct link *link, const struct gate *gate)
{
    json_boolean(json, "passed", gate->outcome == OUTCOME_PASSED);
    json_open_object(json, "layouts");
    for (unsigned domain = 0; domain < DOMAINS; domain++)
        json_string(json, domain_words[domain], layout_words[gate->layouts[domain]]);
    json_close_object(json);
    json_texts(json, "doubts", gate->doubts.items, gate->doubts.count);
    json_each_row (result, json, "budgets", &gate->budgets)
        write_budget(json, result);
    json_each_row (result, json, "page_budgets", &gate->page_budgets) {
        json_string(json, "family", family_words[result->budget.family]);
        json_boolean(json, "measured", result->is_measured);
        json_page_need(json, &result->need);
        json_unsigned(json, "limit", result->budget.pages);
        json_boolean(json, "exceeded", result->exceeded);
    }
    json_findings(json, "findings", link, &gate->findings);
}
