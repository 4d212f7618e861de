#include "cmd/gate.h"

#include "cmd/load.h"
#include "cmd/options.h"
#include "cmd/profiles.h"
#include "core/place/load.h"
#include "core/read/regions.h"

const struct option_spec layout_options[] = {
    {"data", "LAYOUT",
     "where hot and unlikely data belongs: no-hot (the default), merged, cold, split or any", 0},
    {"text", "LAYOUT", "the same for code", 0},
    {"allow", "GLOB", "accept a known section, object or symbol, which stays as a note; repeatable", 0},
    {"config", "FILE", "take options from FILE, one a line", 0},
    {0}};

const struct option_spec limit_options[] = {
    {"max-size", "GLOB=SIZE",
     "limit the sum of these output sections, of 'loaded' or 'total', of a memory region, as RAM=90%, or of "
     "rows of 'size', as source:net/*; "
     "commas join several; repeatable",
     0},
    {"max-growth", "GLOB=SIZE", "limit their growth since the baseline, also as GLOB=2%; repeatable", 0},
    {"max-hot-pages", "FAMILY=N",
     "limit the pages that hot bytes touch, or that hold 99% of the samples; repeatable", 0},
    PAGE_SIZE_OPTION,
    {"baseline", "FILE", "an earlier build: a snapshot, a saved report or a linked file", 0},
    {"new-only", NULL, "fail only on findings that the baseline lacks", 0},
    PROFILE_OPTION("hold the prefixes against a perf.data, a list of samples or a MemProf profile"),
    EVENT_OPTION,
    {"min-hot-coverage", "PERCENT", "the least share of the profile's samples in hot sections", 0},
    {0}};

static bool read_budgets(struct invocation *invocation, struct policy *policy)
{
    policy->budgets.items =
        arena_allocate(&invocation->arena, invocation->options.count, sizeof(struct budget));
    vector_each (option, &invocation->options) {
        unsigned kind = 0;
        if (term_from_word(budget_kind_words, BUDGET_KINDS, option->spec->name, &kind) &&
            !budget_parse(&policy->budgets.items[policy->budgets.count++], &invocation->arena, kind,
                          option->value))
            return error_set(&invocation->error, "--%s: '%s' is not SECTION=SIZE, such as %s",
                             option->spec->name, option->value,
                             kind == BUDGET_SIZE ? ".text=2M or total=0x200000" : ".rodata=4096 or total=2%");
    }
    return true;
}

static bool read_page_budgets(struct invocation *invocation, struct policy *policy)
{
    const text_list texts = option_texts(invocation, "max-hot-pages");
    policy->page_budgets.items = arena_allocate(&invocation->arena, texts.count, sizeof(struct page_budget));
    vector_each (text, &texts)
        if (!page_budget_parse(&policy->page_budgets.items[policy->page_budgets.count++], &invocation->arena,
                               *text))
            return error_set(
                &invocation->error,
                "--max-hot-pages: '%s' is not FAMILY=N, such as text=12, rodata=4, data=2 or bss=2", *text);
    policy->page_size = DEFAULT_PAGE_SIZE;
    return option_page_size(invocation, &policy->page_size);
}

bool policy_from_options(struct invocation *invocation, struct policy *policy)
{
    for (unsigned domain = 0; domain < DOMAINS; domain++) {
        unsigned layout = LAYOUT_NO_HOT;
        if (!option_choice(invocation, domain_words[domain], layout_words, LAYOUTS, &layout))
            return false;
        policy->layouts[domain] = layout;
    }
    policy->allowed = option_texts(invocation, "allow");
    policy->new_only = option_given(invocation, "new-only");
    policy->has_min_hot_coverage = option_given(invocation, "min-hot-coverage");
    return option_percent(invocation, "min-hot-coverage", &policy->min_hot_coverage) &&
           read_budgets(invocation, policy) && read_page_budgets(invocation, policy);
}

static bool has_companion(struct invocation *invocation, const char *name, const char *companion,
                          const char *advice)
{
    return !option_given(invocation, name) || option_given(invocation, companion) ||
           error_set(&invocation->error, "--%s needs --%s %s", name, companion, advice);
}

static bool load_profile(struct invocation *invocation, struct policy *policy)
{
    const char *path = option_text(invocation, "profile");
    policy->profile = path ? &invocation->profile : NULL;
    return open_profile(invocation, path);
}

static bool load_baseline(struct invocation *invocation, struct policy *policy)
{
    const char *path = option_text(invocation, "baseline");
    if (!path)
        return true;
    policy->baseline = &invocation->baseline;
    const struct side side = {.files = {.items = &path, .count = 1}};
    return load_request(invocation, &invocation->baseline,
                        request_for(invocation, &side, policy_needs(policy)));
}

bool policy_load(struct invocation *invocation, struct policy *policy)
{
    static const char report_advice[] = "FILE; make one with 'secmap save FILE... -o main.secmap'";
    return policy_from_options(invocation, policy) &&
           has_companion(invocation, "max-growth", "baseline", report_advice) &&
           has_companion(invocation, "new-only", "baseline", report_advice) &&
           has_companion(invocation, "min-hot-coverage", "profile", "PROFILE") &&
           load_profile(invocation, policy) && load_baseline(invocation, policy);
}

static bool passes_alone(struct invocation *invocation, const struct other_library *other,
                         const struct policy *policy)
{
    const struct link_request request = {.needs = policy_needs(policy), .jobs = invocation->jobs};
    struct link library = {0};
    struct gate gate = {0};
    struct error ignored;
    const bool passes = link_load_library(&library, &invocation->links[0], other, request, &ignored) &&
                        gate_check(&gate, &library, policy, &ignored) && gate.outcome == OUTCOME_PASSED;
    gate_free(&gate);
    link_free(&library);
    return passes;
}

/* `check *.so` must not pass on its first library alone. The budgets are not meant for one that is an
 * input, and only its section names can be judged. */
static void check_other_libraries(struct invocation *invocation, const struct link *link,
                                  const struct policy *policy)
{
    struct policy by_names = {.allowed = policy->allowed};
    for (unsigned domain = 0; domain < DOMAINS; domain++)
        by_names.layouts[domain] = policy->layouts[domain] == LAYOUT_SPLIT  ? LAYOUT_ANY
                                   : policy->layouts[domain] == LAYOUT_COLD ? LAYOUT_NO_HOT
                                                                            : policy->layouts[domain];
    vector_each (library, &link->other_libraries) {
        if (library_is_input(link, library) ? !passes_alone(invocation, library, &by_names)
                                            : policy->baseline || !passes_alone(invocation, library, policy))
            gate_doubt(&invocation->gate,
                       "%s is a second linked file, and does not pass by itself; check one link at a time, "
                       "and leave out the libraries that %s only uses",
                       library->path, link->output.path);
    }
}

const struct link *load_and_check(struct invocation *invocation, unsigned needs)
{
    struct policy policy = {0};
    if (!policy_load(invocation, &policy))
        return NULL;
    const struct link *link = load_side(invocation, 0, needs | policy_needs(&policy));
    if (link && policy.baseline)
        regions_share(&invocation->links[0], &invocation->baseline);
    if (!link || !load_samples(invocation, link) ||
        !gate_check(&invocation->gate, link, &policy, &invocation->error))
        return NULL;
    check_other_libraries(invocation, link, &policy);
    return link;
}
