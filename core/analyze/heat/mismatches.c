/* What samples mean for the gate. Chance decides where a few of them fall, so a few fail nothing. */
#include "core/analyze/profile/mismatches.h"

#include <inttypes.h>

#include "core/analyze/heat/heat.h"

enum {
    BUSY_PERCENT = 1,
    LEAST_BUSY_SAMPLES = 5
};

struct judge {
    struct findings *findings;
    const struct samples *samples;
    sampled_symbol_list symbols;
    uint64_t totals[DOMAINS];
};

static bool is_busy(uint64_t count, uint64_t total)
{
    return count >= LEAST_BUSY_SAMPLES && count * 100 >= total * BUSY_PERCENT;
}

static void add_cause(struct findings *findings, const struct link *link, const struct holder *holder)
{
    findings_add_cause(findings, holder_owner(link, holder), holder->section, holder->size);
    if (holder->name)
        findings_add_symbol(findings, holder->name);
    findings->list.items[findings->list.count - 1].bytes += holder->size;
}

/* The rows are those of one output section: either the busy ones, or the rest. */
static void add_cold(const struct judge *judge, const struct keyed_row *rows, uint32_t count)
{
    const struct link *link = judge->samples->link;
    const struct holder *first = judge->symbols.items[rows->row].holder;
    const enum domain domain = holder_domain(first);
    const uint64_t total = judge->totals[domain];
    const bool are_busy = is_busy(first->count, total);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += judge->symbols.items[rows[i].row].holder->count;
    findings_add(
        judge->findings,
        (struct finding){
            .rule = RULE_PROFILE_MISMATCH,
            .severity = are_busy              ? SEVERITY_ERROR
                        : is_busy(sum, total) ? SEVERITY_WARNING
                                              : SEVERITY_NOTE,
            .message = arena_format(
                &judge->findings->arena,
                "%" PRIu64 " of %" PRIu64 " samples (%.1f%%) fall in %s %s of %s that is labelled cold", sum,
                total, 100.0 * (double)sum / (double)total, are_busy ? "busy" : "little-used",
                domain_noun(domain), link->output_sections.items[first->output].name),
            .hint = "the profile that it was compiled with lacks this workload, or the source marks it cold; "
                    "'secmap profile' has the counts",
            .output = first->output});
    for (uint32_t i = 0; i < count; i++)
        add_cause(judge->findings, link, judge->symbols.items[rows[i].row].holder);
}

static void check_cold(const struct judge *judge)
{
    keyed_list rows = {0};
    for (uint32_t row = 0; row < judge->symbols.count; row++) {
        const struct holder *holder = judge->symbols.items[row].holder;
        if (judge->symbols.items[row].label.is_cold)
            vector_push(&rows,
                        (struct keyed_row){(uint64_t)holder->output << 1 |
                                               !is_busy(holder->count, judge->totals[holder_domain(holder)]),
                                           row});
    }
    sort_keyed_rows(rows.items, rows.count);
    for (uint32_t first = 0, end; first < rows.count; first = end) {
        end = first_key_from(rows.items, rows.count, rows.items[first].key + 1);
        add_cold(judge, &rows.items[first], end - first);
    }
    vector_free(&rows);
}

/* Busy samples that may lie in cold bytes unseen. */
static void doubt_unplaced(const struct judge *judge, text_list *doubts)
{
    const struct samples *samples = judge->samples;
    const struct labeller labeller = labeller_for(samples->link);
    uint64_t hidden = samples_unplaced(samples);
    const uint64_t whole = samples->total + hidden;
    vector_each (candidate, &samples->candidates) {
        const struct holder *holder = &samples->holders.items[candidate->holder];
        if (is_busy(candidate->count, whole) && label_of(&labeller, holder).is_cold) {
            vector_push(doubts,
                        arena_format(&judge->findings->arena,
                                     "the busy '%s' is the name of several symbols, and one is labelled "
                                     "cold; give a perf.data, or a list of addresses",
                                     holder->name ? holder->name : "?"));
            return;
        }
    }
    bool has_cold_output = false;
    vector_each (name, &samples->ambiguous)
        hidden -= name->count;
    vector_each (section, &samples->link->output_sections)
        has_cold_output |= prefix_heat(section->prefix) == PREFIX_UNLIKELY;
    if (has_cold_output && is_busy(hidden, whole))
        vector_push(doubts, "the linked file is stripped, so sampled symbols may lie unseen in its unlikely "
                            "sections: add the objects, or give --debug-file");
}

static void note_unlabelled(const struct judge *judge, uint64_t count)
{
    if (is_busy(count, judge->samples->total))
        profile_add_note(judge->findings,
                         arena_format(&judge->findings->arena,
                                      "%" PRIu64 " of %" PRIu64
                                      " samples are in bytes whose input section is not "
                                      "known, so only the name of their output section was checked",
                                      count, judge->samples->total),
                         "add the objects, or --deps or --map");
}

void samples_check(struct findings *findings, text_list *doubts, const struct samples *samples,
                   const double *min_hot_coverage)
{
    struct judge judge = {.findings = findings, .samples = samples, .symbols = sampled_symbols(samples)};
    struct coverage coverage = {0};
    vector_each (symbol, &judge.symbols) {
        const uint64_t count = symbol->holder->count;
        judge.totals[holder_domain(symbol->holder)] += count;
        coverage.hot += symbol->label.prefix == PREFIX_HOT && !symbol->label.is_cold ? count : 0;
        coverage.undecided += symbol->label.is_known ? 0 : count;
    }
    check_cold(&judge);
    doubt_unplaced(&judge, doubts);
    note_unlabelled(&judge, coverage.undecided);
    coverage.undecided += samples_unplaced(samples);
    coverage.whole = samples->total + samples_unplaced(samples);
    if (min_hot_coverage)
        coverage_check(findings, doubts, coverage, *min_hot_coverage,
                       "'secmap profile' lists the busiest symbols with their prefixes");
    vector_free(&judge.symbols);
}
