#include "core/analyze/gate/passes.h"
#include "core/analyze/profile/mismatches.h"
#include "core/analyze/strings/missed.h"

unsigned policy_needs(const struct policy *policy)
{
    bool follows_inputs = false;
    for (unsigned domain = 0; domain < DOMAINS; domain++)
        follows_inputs |= layout_follows_inputs(policy->layouts[domain]);
    unsigned needs = (follows_inputs ? NEED_SYMBOLS : 0) | (policy->baseline ? DIFF_SIZES_NEEDS : 0) |
                     (policy->profile ? PROFILE_NEEDS : 0);
    vector_each (budget, &policy->budgets)
        needs |= budget_needs(budget);
    return needs;
}

const struct samples *policy_samples(const struct policy *policy, const struct link *link,
                                     struct samples *carried)
{
    const struct samples *samples = profile_samples(policy->profile);
    if (!samples || samples->link == link)
        return samples;
    samples_carry_over(carried, samples, link);
    return carried;
}

static void apply_rules(struct findings *findings, text_list *doubts, const struct link *link,
                        const struct policy *policy)
{
    gate_check_layouts(findings, link, policy->layouts);
    const double *min_hot_coverage = policy->has_min_hot_coverage ? &policy->min_hot_coverage : NULL;
    struct samples carried = {0};
    const struct samples *samples = policy_samples(policy, link, &carried);
    if (samples)
        samples_check(findings, doubts, samples, min_hot_coverage);
    else if (policy->profile)
        profile_check(findings, doubts, link, policy->profile, min_hot_coverage);
    samples_free(&carried);
}

static void accept_baseline(struct findings *findings, const struct policy *policy, struct diff *diff)
{
    struct findings lists[DIFF_SIDES] = {[DIFF_NEW] = *findings};
    text_list ignored = {0}; /* what cannot be judged of the baseline excuses nothing */
    apply_rules(&lists[DIFF_OLD], &ignored, policy->baseline, policy);
    vector_free(&ignored);
    gate_accept_old(findings, findings_only_on(diff, DIFF_NEW, lists));
    findings_free(&lists[DIFF_OLD]);
}

static bool compare_and_weigh(struct gate *gate, const struct link *link, const struct policy *policy,
                              struct error *error)
{
    if (!policy->baseline)
        return gate_check_budgets(gate, link, policy, NULL, error);
    struct diff diff = {0};
    diff_links(&diff, policy->baseline, link, 1);
    if (policy->new_only)
        accept_baseline(&gate->findings, policy, &diff);
    const bool judged = gate_check_budgets(gate, link, policy, &diff, error);
    diff_free(&diff);
    return judged;
}

bool gate_check(struct gate *gate, const struct link *link, const struct policy *policy, struct error *error)
{
    *gate = (struct gate){0};
    memcpy(gate->layouts, policy->layouts, sizeof gate->layouts);
    apply_rules(&gate->findings, &gate->doubts, link, policy);
    if (policy->allowed.count)
        gate_accept_allowed(&gate->findings, link, &policy->allowed);
    if (!compare_and_weigh(gate, link, policy, error) || !gate_check_hot_pages(gate, link, policy, error))
        return false;
    missed_savings_add_notes(&gate->findings, link);
    findings_sort(&gate->findings);
    if (findings_count(&gate->findings, SEVERITY_ERROR))
        gate->outcome = OUTCOME_FAILED;
    else
        gate->outcome = gate->doubts.count ? OUTCOME_UNDECIDED : OUTCOME_PASSED;
    gate_find_doubts(gate, link, policy);
    return true;
}

void gate_free(struct gate *gate)
{
    findings_free(&gate->findings);
    vector_free(&gate->doubts);
    vector_free(&gate->budgets);
    vector_free(&gate->page_budgets);
}
