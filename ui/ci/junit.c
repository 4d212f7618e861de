/* A test case for each finding, doubt and budget. An error is a failure, and a doubt is an error: the check
 * could not be made. Warnings and notes do not fail the gate, and are skipped cases. */
#include "core/base/text.h"
#include "ui/ci/ci.h"
#include "ui/view/escape.h"

struct suite {
    struct stream *stream;
    struct arena *arena;
    const char *name;
};

/* The text has passed escape_text(), which leaves only two characters that XML cannot hold. */
static void put_text(struct stream *stream, const char *text)
{
    static const struct {
        const char *raw, *written;
    } escapes[] = {{"&", "&amp;"},
                   {"<", "&lt;"},
                   {">", "&gt;"},
                   {"\"", "&quot;"},
                   {"\xef\xbf\xbe", "\\ufffe"},
                   {"\xef\xbf\xbf", "\\uffff"}};
    while (*text) {
        size_t i = 0;
        while (i < COUNT_OF(escapes) && !text_starts_with(text, escapes[i].raw))
            i++;
        if (i < COUNT_OF(escapes)) {
            stream_text(stream, escapes[i].written);
            text += strlen(escapes[i].raw);
        } else {
            stream_byte(stream, *text++);
        }
    }
}

static void put_attribute(const struct suite *suite, const char *name, const char *value)
{
    stream_text(suite->stream, arena_format(suite->arena, " %s=\"", name));
    put_text(suite->stream, escape_text(suite->arena, value));
    stream_byte(suite->stream, '"');
}

/* Without an outcome, the case passed. */
static void put_case(const struct suite *suite, const char *name, const char *outcome, const char *message,
                     const char *details)
{
    stream_text(suite->stream, "    <testcase");
    put_attribute(suite, "classname", suite->name);
    put_attribute(suite, "name", name);
    if (!outcome) {
        stream_text(suite->stream, "/>\n");
        return;
    }
    stream_text(suite->stream, arena_format(suite->arena, ">\n      <%s", outcome));
    put_attribute(suite, "message", message);
    stream_byte(suite->stream, '>');
    put_text(suite->stream, details);
    stream_text(suite->stream, arena_format(suite->arena, "</%s>\n    </testcase>\n", outcome));
}

/* The layouts hold only if nothing is in doubt, and every error is a budget's. */
static text_list passed_cases(struct arena *arena, const struct gate *gate)
{
    text_list names = {0};
    bool layouts_hold = !gate->doubts.count;
    vector_each (finding, &gate->findings.list)
        layouts_hold &= finding->severity != SEVERITY_ERROR || finding->rule == RULE_BUDGET;
    if (layouts_hold)
        vector_push(&names, arena_format(arena, "layout: --data=%s --text=%s",
                                         layout_words[gate->layouts[DOMAIN_DATA]],
                                         layout_words[gate->layouts[DOMAIN_TEXT]]));
    vector_each (result, &gate->budgets)
        if (!result->exceeded)
            vector_push(&names, arena_format(arena, "%s: %s", rule_words[RULE_BUDGET],
                                             budget_subject(arena, &result->budget)));
    vector_each (result, &gate->page_budgets)
        if (!result->exceeded)
            vector_push(&names, arena_format(arena, "%s: --max-hot-pages %s", rule_words[RULE_BUDGET],
                                             family_words[result->budget.family]));
    return names;
}

void junit_gate(struct stream *stream, struct sheet *sheet)
{
    const struct gate *gate = sheet->scene->gate;
    const struct suite suite = {stream, &sheet->arena, checked_file(sheet->scene->link)};
    const struct reported_finding *reported = report_findings(sheet);
    const uint32_t count = gate->findings.list.count;
    const uint32_t failures = findings_count(&gate->findings, SEVERITY_ERROR);
    text_list passed = passed_cases(suite.arena, gate);

    stream_text(stream,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"secmap\">\n  <testsuite");
    put_attribute(&suite, "name", suite.name);
    stream_text(stream,
                arena_format(suite.arena, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\">\n",
                             gate->doubts.count + count + passed.count, failures, gate->doubts.count,
                             count - failures));
    for (uint32_t i = 0; i < gate->doubts.count; i++)
        put_case(&suite, arena_format(suite.arena, "doubt #%u", i + 1), "error", gate->doubts.items[i],
                 escape_text(suite.arena, gate->doubts.items[i]));
    for (uint32_t i = 0; i < count; i++)
        put_case(&suite, reported[i].name,
                 reported[i].finding->severity == SEVERITY_ERROR ? "failure" : "skipped",
                 reported[i].headline, reported[i].details);
    vector_each (name, &passed)
        put_case(&suite, *name, NULL, NULL, NULL);
    stream_text(stream, "  </testsuite>\n</testsuites>\n");
    vector_free(&passed);
}
