#include "ui/text/gate.h"

#include "core/base/text.h"
#include "core/model/demangle.h"

static const enum style severity_styles[SEVERITIES] = {STYLE_BAD, STYLE_WARNING, STYLE_NOTE};

const char *finding_sentence(struct printer *printer, const struct finding *finding)
{
    return finding->bytes ? arena_format(&printer->arena, "%s (%s)", finding->message,
                                         size_phrase(printer, finding->bytes))
                          : finding->message;
}

const char *finding_tag(struct printer *printer, const struct finding *finding)
{
    static const char *const reasons[ACCEPTANCES] = {"", ", allowed", ", in the baseline"};
    return arena_format(&printer->arena, "%s%s", rule_words[finding->rule], reasons[finding->accepted]);
}

const char *cause_owner(struct printer *printer, const struct link *link, const struct cause *cause)
{
    if (cause->input != NO_ROW)
        return input_label(&printer->arena, &link->inputs.items[cause->input]);
    return cause->part ? arena_format(&printer->arena, "(%s)", cause->part) : NULL;
}

const char *cause_symbols(struct printer *printer, const struct findings *findings, const struct cause *cause,
                          uint32_t limit)
{
    const uint32_t shown = (uint32_t)smaller_of(cause->symbol_count, limit - limit / 2);
    text_list names = {0};
    for (uint32_t i = 0; i < shown; i++)
        vector_push(&names, demangle(&printer->arena, findings->symbols.items[cause->first_symbol + i]));
    if (shown < cause->symbol_count)
        vector_push(&names, arena_format(&printer->arena, "and %s more",
                                         format_count(cause->symbol_count - shown).text));
    const char *joined = list_phrase(printer, names.items, names.count);
    vector_free(&names);
    return joined;
}

const char *gate_verdict(struct printer *printer, const struct gate *gate)
{
    static const char *const outcomes[] = {"passed", "failed", "undecided"};
    const char *counts[SEVERITIES] = {0};
    for (unsigned severity = 0; severity < SEVERITIES; severity++) {
        const uint32_t count = findings_count(&gate->findings, severity);
        counts[severity] = count ? count_phrase(printer, count, severity_words[severity]) : NULL;
    }
    return arena_format(&printer->arena, "%s%s%s (--data=%s --text=%s)", outcomes[gate->outcome],
                        gate->findings.list.count ? " with " : "", list_phrase(printer, counts, SEVERITIES),
                        layout_words[gate->layouts[DOMAIN_DATA]], layout_words[gate->layouts[DOMAIN_TEXT]]);
}

struct table budget_table(struct printer *printer, const struct gate *gate)
{
    static const struct column columns[] = {{"Budget", COLUMN_NAME},
                                            {"Size", COLUMN_NUMBER},
                                            {"Growth", COLUMN_NUMBER},
                                            {"Limit", COLUMN_NUMBER},
                                            {"", COLUMN_WORDS}};
    struct table table = TABLE(printer, columns);
    vector_each (result, &gate->budgets) {
        const bool is_growth = result->budget.kind == BUDGET_GROWTH;
        const int64_t growth = (int64_t)(result->size - result->baseline_size);
        table_text(&table, STYLE_PLAIN, result->budget.pattern);
        table_size(&table, result->size);
        table_format(&table, STYLE_PLAIN, "%s",
                     is_growth ? format_size_change(growth, printer->exact_sizes).text : "");
        table_format(&table, STYLE_PLAIN, "%s%s", is_growth ? "+" : "", size_text(printer, result->limit));
        table_text(&table, result->exceeded ? STYLE_BAD : STYLE_GOOD, result->exceeded ? "over" : "ok");
    }
    return table;
}

static void print_subject(struct printer *printer, const struct link *link)
{
    print(printer, STYLE_STRONG, "%s: ", link->has_output ? link->output.path : "secmap");
}

void print_headline(struct printer *printer, const struct finding *finding)
{
    print(printer, severity_styles[finding->severity], "%s: ", severity_words[finding->severity]);
    print_text(printer, finding->severity == SEVERITY_NOTE ? STYLE_PLAIN : STYLE_STRONG,
               finding_sentence(printer, finding));
    print_line(printer, STYLE_FAINT, " [%s]", finding_tag(printer, finding));
}

static void print_cause(struct printer *printer, const struct link *link, const struct findings *findings,
                        const struct cause *cause, uint32_t limit)
{
    const char *const facts[] = {cause_owner(printer, link, cause),
                                 cause->section == NO_ROW ? NULL : link->sections.items[cause->section].name,
                                 cause->bytes ? size_phrase(printer, cause->bytes) : NULL};
    const char *origin = list_phrase(printer, facts, COUNT_OF(facts));
    print(printer, STYLE_PLAIN, "  %s%s", origin, *origin && cause->symbol_count ? ": " : "");
    print_line(printer, STYLE_STRONG, "%s", cause_symbols(printer, findings, cause, limit));
}

static void print_finding(struct printer *printer, const struct link *link, const struct findings *findings,
                          const struct finding *finding, uint32_t limit)
{
    print_subject(printer, link);
    print_headline(printer, finding);
    for (uint32_t i = 0; i < finding->cause_count && i < limit; i++)
        print_cause(printer, link, findings, &findings->causes.items[finding->first_cause + i], limit);
    if (finding->cause_count > limit)
        print_line(printer, STYLE_FAINT, "  and %s; --all shows them",
                   count_phrase(printer, finding->cause_count - limit, "more cause"));
}

static void print_hint(struct printer *printer, const char *hint)
{
    static const char lead[] = "  hint: ";
    print_text(printer, STYLE_GOOD, lead);
    print_flowing(printer, STYLE_PLAIN, strlen(lead), hint);
}

/* Neighbours that have the same hint share it. */
static void print_findings(struct printer *printer, const struct link *link, const struct findings *findings,
                           uint32_t limit)
{
    uint32_t seen[SEVERITIES][RULES] = {0};
    uint32_t left_out = 0;
    const char *owed_hint = NULL;
    vector_each (finding, &findings->list) {
        if (seen[finding->severity][finding->rule]++ >= limit) {
            left_out++;
            continue;
        }
        const char *hint = finding->accepted ? NULL : finding->hint;
        if (owed_hint && !(hint && text_equals(hint, owed_hint)))
            print_hint(printer, owed_hint);
        print_finding(printer, link, findings, finding, limit);
        owed_hint = hint;
    }
    if (owed_hint)
        print_hint(printer, owed_hint);
    if (left_out)
        print_line(printer, STYLE_FAINT, "%s left out; --all shows them",
                   count_phrase(printer, left_out, "finding"));
}

void print_gate(struct printer *printer, const struct link *link, const struct gate *gate, uint32_t limit)
{
    print_findings(printer, link, &gate->findings, limit);
    if (gate->outcome == OUTCOME_FAILED && !link->inputs.count)
        print_line(printer, STYLE_FAINT, "Add the objects and archives to see where these bytes come from.");
    if (gate->budgets.count) {
        struct table budgets = budget_table(printer, gate);
        if (gate->findings.list.count)
            print_newline(printer);
        table_print(&budgets);
        print_newline(printer);
    }
    print_subject(printer, link);
    print_line(printer, gate->outcome == OUTCOME_PASSED ? STYLE_GOOD : STYLE_BAD, "%s",
               gate_verdict(printer, gate));
}
