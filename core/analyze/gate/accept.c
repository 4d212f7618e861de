/* An accepted finding stays visible as a note. If only some of its causes are accepted, it becomes two: a
 * note with those, and the error or warning with the rest. */
#include "core/analyze/gate/passes.h"
#include "core/base/memory.h"
#include "core/model/origin.h"

/* What is accepted, by row of the list. A cause counts as accepted when all of its symbols are. */
struct marks {
    bool *findings, *causes, *symbols;
};

static struct marks marks_for(const struct findings *findings)
{
    return (struct marks){memory_zeroed(findings->list.count, sizeof(bool)),
                          memory_zeroed(findings->causes.count, sizeof(bool)),
                          memory_zeroed(findings->symbols.count, sizeof(bool))};
}

static uint32_t count_marks(const bool *marks, uint32_t first, uint32_t count)
{
    uint32_t marked = 0;
    for (uint32_t row = first; row < first + count; row++)
        marked += marks[row];
    return marked;
}

/* Adds a copy of the finding with its accepted causes and symbols, or with the others. The bytes of a cause
 * that is in both stay with the error. */
static void add_share(struct findings *findings, struct finding finding, const struct marks *marks,
                      bool accepted)
{
    findings_add(findings, finding);
    uint64_t bytes = 0;
    for (uint32_t row = finding.first_cause; row < finding.first_cause + finding.cause_count; row++) {
        const struct cause cause = findings->causes.items[row];
        const bool is_whole = marks->causes[row];
        if (accepted ? !is_whole && !count_marks(marks->symbols, cause.first_symbol, cause.symbol_count)
                     : is_whole)
            continue;
        findings_add_cause(findings, cause.input, cause.section, accepted == is_whole ? cause.bytes : 0);
        findings->causes.items[findings->causes.count - 1].part = cause.part;
        findings->causes.items[findings->causes.count - 1].source = cause.source;
        bytes += accepted == is_whole ? cause.bytes : 0;
        for (uint32_t at = cause.first_symbol; at < cause.first_symbol + cause.symbol_count; at++)
            if (is_whole || marks->symbols[at] == accepted)
                findings_add_symbol(findings, findings->symbols.items[at]);
    }
    findings->list.items[findings->list.count - 1].bytes = bytes;
}

static void accept_finding(struct findings *findings, struct finding finding, bool is_whole,
                           const struct marks *marks, enum acceptance how)
{
    bool is_partial = false;
    for (uint32_t row = finding.first_cause; row < finding.first_cause + finding.cause_count; row++) {
        const struct cause *cause = &findings->causes.items[row];
        const uint32_t symbols = count_marks(marks->symbols, cause->first_symbol, cause->symbol_count);
        marks->causes[row] |= symbols && symbols == cause->symbol_count;
        is_partial |= marks->causes[row] || symbols;
    }
    const bool has_all_parts = is_partial && count_marks(marks->causes, finding.first_cause,
                                                         finding.cause_count) == finding.cause_count;
    struct finding note = finding;
    note.accepted_by_parts = has_all_parts && !is_whole && how == ACCEPTED_BY_ALLOW;
    is_whole |= has_all_parts;
    note.severity = SEVERITY_NOTE;
    note.accepted = how;
    if (finding.severity == SEVERITY_NOTE || (!is_whole && !is_partial)) {
        vector_push(&findings->list, finding);
    } else if (is_whole) {
        vector_push(&findings->list, note);
    } else {
        add_share(findings, finding, marks, false);
        add_share(findings, note, marks, true);
    }
}

/* Frees the marks. */
static void accept_marked(struct findings *findings, struct marks marks, enum acceptance how)
{
    struct findings before = {.list = findings->list};
    memset(&findings->list, 0, sizeof findings->list);
    for (uint32_t row = 0; row < before.list.count; row++)
        accept_finding(findings, before.list.items[row], marks.findings[row], &marks, how);
    findings_free(&before);
    free(marks.findings);
    free(marks.causes);
    free(marks.symbols);
}

static bool place_is_allowed(const struct link *link, uint32_t input, const struct input_section *section,
                             const text_list *patterns)
{
    return (section && patterns_match(patterns, section->name)) ||
           (section && section->input != input &&
            patterns_match_input(patterns, &link->inputs.items[section->input])) ||
           (input != NO_ROW && patterns_match_input(patterns, &link->inputs.items[input]));
}

bool section_is_allowed(const struct link *link, const struct input_section *section,
                        const text_list *patterns)
{
    if (place_is_allowed(link, section_owner(link, (uint32_t)(section - link->sections.items)), section,
                         patterns))
        return true;
    each_defined_symbol (row, link, section)
        if (!patterns_match_symbol(patterns, link->symbols.items[row].name) &&
            !place_is_allowed(link, symbol_owner(link, &link->symbols.items[row]), NULL, patterns))
            return false;
    return section->first_symbol != NO_ROW;
}

static void mark_allowed(const struct findings *findings, const struct finding *finding,
                         const struct link *link, const text_list *patterns, const struct marks *marks)
{
    for (uint32_t row = finding->first_cause; row < finding->first_cause + finding->cause_count; row++) {
        const struct cause *cause = &findings->causes.items[row];
        const struct input_section *section =
            cause->section == NO_ROW ? NULL : &link->sections.items[cause->section];
        marks->causes[row] = place_is_allowed(link, cause->input, section, patterns);
        for (uint32_t at = cause->first_symbol; at < cause->first_symbol + cause->symbol_count; at++)
            marks->symbols[at] = patterns_match_symbol(patterns, findings->symbols.items[at]);
    }
}

void gate_accept_allowed(struct findings *findings, const struct link *link, const text_list *patterns)
{
    const struct marks marks = marks_for(findings);
    for (uint32_t row = 0; row < findings->list.count; row++) {
        const struct finding *finding = &findings->list.items[row];
        if (finding->rule == RULE_BUDGET) /* a pattern that was meant for a leak must not lift a limit */
            continue;
        marks.findings[row] = finding->output != NO_ROW &&
                              patterns_match(patterns, link->output_sections.items[finding->output].name);
        mark_allowed(findings, finding, link, patterns, &marks);
    }
    accept_marked(findings, marks, ACCEPTED_BY_ALLOW);
}

void gate_accept_old(struct findings *findings, struct novelties novelties)
{
    const struct marks marks = marks_for(findings);
    for (uint32_t row = 0; row < findings->list.count; row++)
        marks.findings[row] = novelties.findings[row] == NOVELTY_NONE;
    for (uint32_t row = 0; row < findings->causes.count; row++)
        marks.causes[row] = novelties.causes[row] == NOVELTY_NONE;
    accept_marked(findings, marks, ACCEPTED_BY_BASELINE);
}
