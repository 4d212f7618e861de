#include "core/analyze/profile/mismatches.h"

#include <inttypes.h>

#include "core/analyze/footprint.h"
#include "core/base/sort.h"

static const char *remedy(const struct datum *datum)
{
    if (datum->verdict == VERDICT_AMBIGUOUS)
        return "a profile knows a static by its name alone: rename them, or compile with "
               "-funique-internal-linkage-names, so that each has its own entry";
    if (datum->step == STEP_NONE)
        return "add the objects to see whether the compiler or the linker did it";
    if (datum->step == STEP_LINKER && datum->verdict == VERDICT_LOST)
        return "to keep the labels, group the prefixed sections in a linker script; a layout that suppresses "
               "them loses them by design";
    if (datum->step == STEP_LINKER)
        return "a rule of the linker script sends more than .unlikely input sections there";
    if (datum->verdict == VERDICT_LOST && datum->is_literal)
        return "compile with -fpartition-static-data-sections and -fmemory-profile-use= this profile; clang "
               "22 "
               "labels a string literal only by the counters of -fprofile-use";
    if (datum->verdict == VERDICT_LOST)
        return "compile with -fpartition-static-data-sections and -fmemory-profile-use= this profile";
    return "it was compiled with another profile, or with counters alone: rebuild with -fmemory-profile-use= "
           "this profile";
}

static const char *describe(struct arena *arena, const struct link *link, const struct datum *datum)
{
    static const char *const subjects[HEATS] = {"data that the profile does not know", "known-cold data",
                                                "sampled data"};
    static const char *const culprits[STEPS] = {"", " in the compiler", " in the linker"};
    const char *subject = subjects[datum->heat];
    const char *label = datum->heat == HEAT_HOT ? "hot" : "unlikely";
    const char *output = datum->output == NO_ROW ? NULL : link->output_sections.items[datum->output].name;
    const char *where = output ? arena_format(arena, ", and is in %s", output) : "";
    if (datum->verdict == VERDICT_AMBIGUOUS)
        return arena_format(arena, "data that shares its name with other %s is not labelled %s%s", subject,
                            label, where);
    if (datum->verdict == VERDICT_LOST)
        return arena_format(arena, "%s lost its %s label%s%s", subject, label, culprits[datum->step], where);
    if (datum->step == STEP_COMPILER)
        return arena_format(arena, "the compiler labelled %s unlikely%s", subject,
                            output ? arena_format(arena, ", and it is in %s", output) : "");
    return arena_format(arena, "%s %s %s", datum->step ? "the linker put" : subject,
                        datum->step ? arena_format(arena, "%s in", subject) : "is in", output);
}

static enum severity severity_of(enum verdict verdict)
{
    if (verdict == VERDICT_SAMPLED_UNLIKELY)
        return SEVERITY_ERROR;
    return verdict == VERDICT_AMBIGUOUS ? SEVERITY_NOTE : SEVERITY_WARNING;
}

/* Data with one key make one finding. */
static uint64_t finding_key(const struct datum *datum)
{
    const bool own_remedy =
        datum->is_literal && datum->verdict == VERDICT_LOST && datum->step == STEP_COMPILER;
    const uint64_t kind =
        (((unsigned)datum->verdict * HEATS + (HEAT_HOT - datum->heat)) * STEPS + datum->step) * 2 +
        own_remedy;
    return kind << 32 | datum->output;
}

static keyed_list group_disagreements(const struct profile_audit *audit)
{
    keyed_list rows = {0};
    for (uint32_t row = 0; row < audit->data.count; row++)
        if (audit->data.items[row].verdict <= VERDICT_AMBIGUOUS)
            vector_push(&rows, (struct keyed_row){audit->data.items[row].section, row});
    sort_keyed_rows(rows.items, rows.count);
    vector_each (item, &rows)
        item->key = finding_key(&audit->data.items[item->row]);
    sort_keyed_rows(rows.items, rows.count);
    return rows;
}

static void add_datum(struct findings *findings, const struct link *link, const struct datum *datum,
                      const struct datum *previous)
{
    if (!previous)
        findings_add(findings, (struct finding){.rule = RULE_PROFILE_MISMATCH,
                                                .severity = severity_of(datum->verdict),
                                                .message = describe(&findings->arena, link, datum),
                                                .hint = remedy(datum),
                                                .output = datum->output});
    const uint32_t owner = datum_owner(link, datum);
    if (!previous || previous->section != datum->section || datum->section == NO_ROW ||
        datum_owner(link, previous) != owner)
        findings_add_cause(findings, owner, datum->section, 0);
    findings->list.items[findings->list.count - 1].bytes += datum->size;
    findings->causes.items[findings->causes.count - 1].bytes += datum->size;
    findings_add_symbol(findings, datum->is_literal ? arena_format(&findings->arena, "\"%s\"", datum->name)
                                                    : datum->name);
}

void profile_add_note(struct findings *findings, const char *message, const char *hint)
{
    findings_add(findings, (struct finding){.rule = RULE_PROFILE_MISMATCH,
                                            .severity = SEVERITY_NOTE,
                                            .message = message,
                                            .hint = hint,
                                            .output = NO_ROW});
}

static void add_mismatches(struct findings *findings, const struct profile_audit *audit)
{
    if (!audit->has_data_access) {
        profile_add_note(
            findings,
            "the profile has no data-access part, so counters may label any data and none was checked", NULL);
        return;
    }
    keyed_list rows = group_disagreements(audit);
    vector_each (item, &rows) {
        const bool goes_on = item > rows.items && item[-1].key == item->key;
        add_datum(findings, audit->link, &audit->data.items[item->row],
                  goes_on ? &audit->data.items[item[-1].row] : NULL);
    }
    vector_free(&rows);
    if (audit->stale.entries == audit->all.entries)
        profile_add_note(findings, "no entry of the profile matches this build",
                         "it may be the profile of another program");
}

static bool has_unlikely_data(const struct link *link)
{
    vector_each (section, &link->output_sections)
        if (section->prefix == PREFIX_UNLIKELY && !(section->flags & FLAG_CODE))
            return true;
    return false;
}

static const char *hidden_mismatch(const struct profile_audit *audit)
{
    const struct link *link = audit->link;
    if (!link->has_output)
        return audit->unchecked.samples
                   ? "some objects are LTO bitcode, whose data has no section yet: give the "
                     "linked file, or the objects that LTO made"
                   : NULL;
    if (!has_unlikely_data(link))
        return NULL;
    if (audit->unchecked_names && audit->unchecked.samples)
        return "the linked file is stripped, so sampled variables may lie unseen in its unlikely sections: "
               "add the "
               "objects, or give --debug-file";
    vector_each (datum, &audit->data)
        if (datum->samples && datum->output == NO_ROW)
            return "some sampled data could not be followed into the linked file, and may lie in an unlikely "
                   "section: give the unstripped file, or --map";
    return NULL;
}

static bool reaches(uint64_t part, uint64_t whole, double percent)
{
    return (long double)part * 100 >= (long double)whole * percent;
}

static void add_shortfall(struct findings *findings, uint64_t hot, uint64_t whole, double percent,
                          const char *hint)
{
    const uint64_t per_mille = (uint64_t)((long double)hot * 1000 / whole);
    findings_add(findings,
                 (struct finding){.rule = RULE_BUDGET,
                                  .severity = SEVERITY_ERROR,
                                  .message = arena_format(&findings->arena,
                                                          "hot sections hold %" PRIu64 " of %" PRIu64
                                                          " samples (%.1f%%), under the budget of %g%%",
                                                          hot, whole, (double)per_mille / 10, percent),
                                  .subject = "--min-hot-coverage",
                                  .hint = hint,
                                  .output = NO_ROW});
}

static void doubt_coverage(struct findings *findings, text_list *doubts, const char *obstacle)
{
    vector_push(doubts, arena_format(&findings->arena, "--min-hot-coverage cannot be judged: %s", obstacle));
}

void coverage_check(struct findings *findings, text_list *doubts, struct coverage coverage, double percent,
                    const char *hint)
{
    if (!coverage.whole)
        doubt_coverage(findings, doubts, "no sample of the profile matches this build");
    else if (!reaches(saturating_sum(coverage.hot, coverage.undecided), coverage.whole, percent))
        add_shortfall(findings, coverage.hot, coverage.whole, percent, hint);
    else if (!reaches(coverage.hot, coverage.whole, percent))
        doubt_coverage(findings, doubts,
                       arena_format(&findings->arena,
                                    "of %" PRIu64 " samples, %" PRIu64 " are in hot sections and %" PRIu64
                                    " more may be; give the objects and the unstripped file, and see 'secmap "
                                    "profile' for names that several objects define",
                                    coverage.whole, coverage.hot, coverage.undecided));
}

void profile_check(struct findings *findings, text_list *doubts, const struct link *link,
                   const struct profile *profile, const double *min_hot_coverage)
{
    struct profile_audit audit = {0};
    profile_audit(&audit, link, profile, DEFAULT_PAGE_SIZE);
    add_mismatches(findings, &audit);
    const char *hidden = hidden_mismatch(&audit);
    if (hidden)
        vector_push(doubts, hidden);
    const struct coverage coverage = {audit.total.hot_samples,
                                      saturating_sum(audit.total.undecided_samples, audit.unchecked.samples),
                                      saturating_sum(audit.total.samples, audit.unchecked.samples)};
    if (min_hot_coverage && !audit.all.samples)
        doubt_coverage(findings, doubts, "the profile has no data-access samples");
    else if (min_hot_coverage)
        coverage_check(
            findings, doubts, coverage, *min_hot_coverage,
            "'secmap profile' lists the sampled data that is not hot, and which step lost its label");
    profile_audit_free(&audit);
}
