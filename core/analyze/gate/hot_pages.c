/* Limits on the pages that the hot bytes of a family touch. Where samples speak of code or of data, hot pages
 * are those that hold 99% of them. Otherwise the label decides. */
#include <inttypes.h>

#include "core/analyze/gate/passes.h"
#include "core/analyze/heat/labels.h"
#include "core/analyze/lacking_inputs.h"
#include "core/analyze/prefixes.h"

bool page_budget_parse(struct page_budget *budget, struct arena *arena, const char *text)
{
    text += text[0] == '.';
    const char *equals = strchr(text, '=');
    unsigned family = 0;
    if (!equals || !equals[1] || equals[1 + strspn(equals + 1, "0123456789")] ||
        !term_from_word(family_words, FAMILIES, arena_copy(arena, text, (size_t)(equals - text)), &family))
        return false;
    *budget = (struct page_budget){family, strtoull(equals + 1, NULL, 10)};
    return true;
}

/* What the files show, and the bounds of what they hide. */
struct estimate {
    struct page_need need;
    uint64_t at_least, at_most;
    bool is_measured;
    const char *hidden; /* what to give, where the bounds differ */
};

static sample_list samples_in_family(const struct samples *samples, const sample_list *all,
                                     enum family family)
{
    const struct labeller labeller = labeller_for(samples->link);
    sample_list chosen = {0};
    vector_each (sample, all)
        if (label_of(&labeller, &samples->holders.items[sample->holder]).family == family)
            vector_push(&chosen, *sample);
    return chosen;
}

static struct estimate estimate_samples(const struct samples *samples, enum family family,
                                        struct paging paging)
{
    sample_list own = samples_in_family(samples, samples_of(samples, domain_of(family)), family);
    sample_list candidates = samples_in_family(samples, &samples->candidates, family);
    struct estimate estimate = {.need = samples_count_pages(&own, paging).of[SHARE_99], .is_measured = true};
    estimate.at_least = estimate.need.pages;
    estimate.at_most = estimate.need.pages + samples_count_pages(&candidates, paging).of[SHARE_ALL].pages;
    estimate.hidden =
        "some names of the list are those of several symbols; give a perf.data, or a list of addresses";
    uint64_t hidden = samples_unplaced(samples);
    if (hidden) {
        /* At best, they all lie on a page that is counted anyway. */
        vector_push(&own, (struct sample){.address = UINT64_MAX - 1, .count = hidden, .size = 1});
        estimate.at_least = samples_count_pages(&own, paging).of[SHARE_99].pages - 1;
    }
    vector_each (name, &samples->ambiguous)
        hidden -= name->count;
    if (hidden) {
        estimate.at_most = UINT64_MAX;
        estimate.hidden =
            "the linked file is stripped of some symbols of the list; add the objects, or give --debug-file";
    }
    vector_free(&candidates);
    vector_free(&own);
    return estimate;
}

/* An output section of their own holds the hot bytes of inputs that were not given, too. */
static struct estimate estimate_labels(const struct link *link, enum family family, struct paging paging)
{
    struct estimate estimate = {.need = prefixes_hot_need(link, family, paging)};
    if (!labeller_for(link).keeps_hot[family] && !link->inputs.count)
        estimate.hidden =
            "the linker may have merged the hot sections away; add the objects, or give --profile";
    else if (!labeller_for(link).keeps_hot[family] && lacking_inputs(link))
        estimate.hidden = lacking_inputs(link);
    vector_each (section, &link->sections)
        if (section->family == family && section->prefix == PREFIX_HOT && section->size &&
            section->fate == FATE_UNKNOWN && section_is_listed(link, section) &&
            (section->output == NO_ROW || link->output_sections.items[section->output].prefix != PREFIX_HOT))
            estimate.hidden = "some hot sections could not be placed; give the unstripped file, or --map";
    estimate.at_least = estimate.need.pages;
    estimate.at_most = estimate.hidden ? UINT64_MAX : estimate.need.pages;
    return estimate;
}

static struct estimate estimate_pages(const struct link *link, const struct policy *policy,
                                      enum family family)
{
    const struct paging paging = paging_of(link, policy_page_size(policy));
    struct samples carried = {0};
    const struct samples *samples = policy_samples(policy, link, &carried);
    const struct estimate estimate = samples && (samples_of(samples, domain_of(family))->count ||
                                                 (samples->candidates.count && !samples->total))
                                         ? estimate_samples(samples, family, paging)
                                         : estimate_labels(link, family, paging);
    samples_free(&carried);
    return estimate;
}

static const char *hint_for_pages(struct arena *arena, const struct link *link, const struct policy *policy,
                                  const struct page_budget_result *result)
{
    const char *alignment = alignment_advice(arena, &result->need, paging_of(link, policy_page_size(policy)));
    if (result->need.ideal_pages > result->budget.pages)
        return "even packed they would take more, so shrink the hot bytes or raise the limit";
    if (alignment && result->need.relinked_pages <= result->budget.pages)
        return alignment;
    return arena_format(arena,
                        "'secmap %s' shows what else is on them, and 'secmap suggest order' packs them%s%s",
                        result->is_measured ? "profile" : "prefixes --pages", alignment ? "; " : "",
                        alignment ? alignment : "");
}

static void report_excess(struct findings *findings, const struct link *link, const struct policy *policy,
                          const struct page_budget_result *result)
{
    const struct page_budget budget = result->budget;
    const bool is_old =
        policy->new_only && policy->baseline->has_output &&
        estimate_pages(policy->baseline, policy, budget.family).at_least >= result->need.pages;
    findings_add(
        findings,
        (struct finding){
            .rule = RULE_BUDGET,
            .severity = is_old ? SEVERITY_NOTE : SEVERITY_ERROR,
            .accepted = is_old ? ACCEPTED_BY_BASELINE : ACCEPTED_NOT,
            .message = arena_format(&findings->arena,
                                    "%s %s %s %s%" PRIu64 " page%s of %s, over the limit of %" PRIu64
                                    "; the fewest possible is %" PRIu64,
                                    result->is_measured ? "99% of the samples in" : "hot",
                                    family_words[budget.family], result->is_measured ? "lie on" : "touches",
                                    result->need.least_pages < result->need.pages ? "up to " : "",
                                    result->need.pages, result->need.pages == 1 ? "" : "s",
                                    page_size_text(&findings->arena, policy_page_size(policy)), budget.pages,
                                    result->need.ideal_pages),
            .subject = arena_format(&findings->arena, "--max-hot-pages %s", family_words[budget.family]),
            .hint = hint_for_pages(&findings->arena, link, policy, result),
            .output = NO_ROW});
}

bool gate_check_hot_pages(struct gate *gate, const struct link *link, const struct policy *policy,
                          struct error *error)
{
    vector_each (budget, &policy->page_budgets) {
        const char *family = family_words[budget->family];
        if (!link->has_output || link->output.kind == OUTPUT_RELOCATABLE)
            return error_set(error,
                             "--max-hot-pages counts the pages of a program or a shared library; give the "
                             "linked file too");
        const struct estimate estimate = estimate_pages(link, policy, budget->family);
        if (!estimate.at_most)
            return error_set(error, "--max-hot-pages: %s has no %s %s, so the limit would hold nothing%s",
                             link->output.path, estimate.is_measured ? "samples in" : "hot pages in", family,
                             policy->profile ? "" : "; give --profile to count pages by samples");
        const struct page_budget_result result = {*budget, estimate.need, estimate.is_measured,
                                                  estimate.at_least > budget->pages};
        if (result.exceeded)
            report_excess(&gate->findings, link, policy, &result);
        if (result.exceeded || estimate.at_most <= budget->pages)
            vector_push(&gate->page_budgets, result);
        else
            gate_doubt(gate, "--max-hot-pages %s=%" PRIu64 " cannot be judged: %s", family, budget->pages,
                       estimate.hidden);
    }
    return true;
}
