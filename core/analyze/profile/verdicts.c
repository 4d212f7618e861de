/* Holds each datum's sections against what the profile says of it. */
#include "core/analyze/profile/gather.h"

/* Either is PREFIXES where the section is not known. */
struct labels {
    enum prefix input, output;
};

static struct labels labels_of(const struct link *link, const struct datum *datum)
{
    return (struct labels){datum->section == NO_ROW ? PREFIXES : link->sections.items[datum->section].prefix,
                           datum->output == NO_ROW ? PREFIXES
                                                   : link->output_sections.items[datum->output].prefix};
}

static enum prefix wanted_prefix(enum heat heat)
{
    return heat == HEAT_HOT ? PREFIX_HOT : PREFIX_UNLIKELY;
}

static void rule(struct datum *datum, enum verdict verdict, enum step step)
{
    datum->verdict = verdict;
    datum->step = step;
}

static void judge(const struct profile_audit *audit, struct datum *datum)
{
    const struct labels labels = labels_of(audit->link, datum);
    const enum step step_after_input = labels.input == PREFIXES ? STEP_NONE : STEP_LINKER;
    const enum step unlikely_step = labels.input == PREFIX_UNLIKELY ? STEP_COMPILER : step_after_input;
    const bool unlikely = labels.input == PREFIX_UNLIKELY || labels.output == PREFIX_UNLIKELY;
    /* A profile without hashes says nothing of literals, so counters may label them. */
    const bool in_scope = !datum->is_literal || audit->knows_literals;

    if (datum->heat == HEAT_HOT && unlikely)
        rule(datum, VERDICT_SAMPLED_UNLIKELY, unlikely_step);
    else if (datum->exemption)
        rule(datum, VERDICT_INELIGIBLE, STEP_NONE);
    else if (datum->heat == HEAT_UNKNOWN && unlikely && in_scope)
        rule(datum, VERDICT_UNKNOWN_UNLIKELY, unlikely_step);
    else if (datum->heat == HEAT_UNKNOWN)
        rule(datum, VERDICT_AGREES, STEP_NONE);
    else if (labels.input != PREFIXES && labels.input != wanted_prefix(datum->heat))
        rule(datum, VERDICT_LOST, STEP_COMPILER);
    else if (labels.output != PREFIXES && labels.output != wanted_prefix(datum->heat))
        rule(datum, VERDICT_LOST, step_after_input);
    else
        rule(datum,
             audit->link->has_output && labels.output == PREFIXES ? VERDICT_UNFOLLOWED : VERDICT_AGREES,
             STEP_NONE);
}

static void add_to_tally(const struct link *link, const struct datum *datum, struct tally *tally)
{
    const struct labels labels = labels_of(link, datum);
    tally->labelled +=
        (labels.input == PREFIXES ? labels.output : labels.input) == wanted_prefix(datum->heat);
    tally->hot += datum_final_prefix(link, datum) == PREFIX_HOT;
    tally->unlikely += datum->verdict == VERDICT_SAMPLED_UNLIKELY;
    tally->unfollowed += link->has_output && datum->output == NO_ROW;
}

/* An entry for `lock` may mean any object's `lock`. A disagreement is certain only if it holds of them all,
 * or if the linker dropped a label that the compiler gave. */
static bool may_be_a_namesakes(const struct datum *datum, const struct tally *tally)
{
    if (datum->verdict == VERDICT_SAMPLED_UNLIKELY)
        return tally->unlikely < tally->definitions;
    return datum->verdict == VERDICT_LOST && datum->step != STEP_LINKER && tally->labelled;
}

void judge_data(struct gathering *gathering)
{
    struct profile_audit *audit = gathering->audit;
    vector_each (datum, &audit->data)
        judge(audit, datum);
    vector_each (match, &gathering->matches)
        add_to_tally(audit->link, &audit->data.items[match->datum], &gathering->tallies[match->entry]);
    vector_each (datum, &audit->data) {
        if (datum->entry != NO_ROW) {
            const struct tally *tally = &gathering->tallies[datum->entry];
            datum->definitions = tally->definitions;
            if (may_be_a_namesakes(datum, tally))
                datum->verdict = VERDICT_AMBIGUOUS;
        }
        audit->verdicts[datum->verdict]++;
    }
}
