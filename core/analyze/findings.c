#include "core/analyze/findings.h"

#include "core/base/sort.h"
#include "core/model/origin.h"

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
    row_list symbols = {0};
    each_defined_symbol (symbol, link, &link->sections.items[row])
        vector_push(&symbols, symbol);
    sort_largest_first(symbol, &symbols, link->symbols.items[*symbol].size);
    sort_largest_first(symbol, &symbols, symbol_owner(link, &link->symbols.items[*symbol]));
    owner_share_list shares = section_shares(link, row, true);
    sort_largest_first(share, &shares, share->input);
    uint32_t next = 0;
    vector_each (share, &shares) {
        findings_add_cause(findings, share->input, row, share->bytes);
        for (; next < symbols.count; next++) {
            const struct symbol *symbol = &link->symbols.items[symbols.items[next]];
            if (symbol_owner(link, symbol) < share->input)
                break;
            if (symbol_owner(link, symbol) == share->input) /* a label at the very end may have no share */
                findings_add_symbol(findings, symbol->name);
        }
    }
    vector_free(&shares);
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
