#include "core/analyze/findings.h"

#include "core/base/sort.h"

const char *const rule_words[RULES] = {
    "hot-leak", "unlikely-leak",    "misplaced",       "orphan",         "relro-escape",
    "budget",   "profile-mismatch", "kept-duplicates", "unmerged-tails", "split-pools"};
const char *const severity_words[SEVERITIES] = {"error", "warning", "note"};
const char *const acceptance_words[ACCEPTANCES] = {NULL, "allow", "baseline"};

void findings_add(struct findings *findings, struct finding finding)
{
    finding.first_cause = findings->causes.count;
    finding.cause_count = 0;
    vector_push(&findings->list, finding);
}

void findings_add_cause(struct findings *findings, uint32_t input, uint32_t section, uint64_t bytes)
{
    vector_push(&findings->causes,
                (struct cause){input, section, bytes, .first_symbol = findings->symbols.count});
    findings->list.items[findings->list.count - 1].cause_count++;
}

void findings_add_part(struct findings *findings, const char *part, uint64_t bytes)
{
    findings_add_cause(findings, NO_ROW, NO_ROW, bytes);
    findings->causes.items[findings->causes.count - 1].part = part;
}

void findings_add_symbol(struct findings *findings, const char *name)
{
    vector_push(&findings->symbols, name);
    findings->causes.items[findings->causes.count - 1].symbol_count++;
}

void findings_add_section(struct findings *findings, const struct link *link, uint32_t row)
{
    const struct input_section *section = &link->sections.items[row];
    findings_add_cause(findings, section->input, row, section_output_size(section));
    row_list symbols = {0};
    each_defined_symbol (symbol, link, section)
        vector_push(&symbols, symbol);
    sort_largest_first(symbol, &symbols, link->symbols.items[*symbol].size);
    vector_each (symbol, &symbols)
        findings_add_symbol(findings, link->symbols.items[*symbol].name);
    vector_free(&symbols);
}

void findings_sort(struct findings *findings)
{
    vector_each (finding, &findings->list) {
        if (finding->cause_count < 2)
            continue;
        const VECTOR(struct cause) causes = {findings->causes.items + finding->first_cause,
                                             finding->cause_count, 0};
        sort_largest_first(cause, &causes, cause->bytes);
    }
    sort_largest_first(finding, &findings->list, SEVERITIES - finding->severity);
}

uint32_t findings_count(const struct findings *findings, enum severity severity)
{
    uint32_t count = 0;
    vector_each (finding, &findings->list)
        count += finding->severity == severity;
    return count;
}

void findings_free(struct findings *findings)
{
    vector_free(&findings->list);
    vector_free(&findings->causes);
    vector_free(&findings->symbols);
    arena_free(&findings->arena);
}
