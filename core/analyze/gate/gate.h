/* The gate: holds a link against a policy. It never passes on what it could not see. */
#ifndef SECMAP_ANALYZE_GATE_GATE_H
#define SECMAP_ANALYZE_GATE_GATE_H

#include "core/analyze/findings.h"
#include "core/analyze/footprint.h"
#include "core/analyze/heat/pages.h"
#include "core/analyze/layout.h"
#include "core/analyze/patterns.h"
#include "core/analyze/size/sizes.h"
#include "core/read/profile/profile.h"

enum budget_kind {
    BUDGET_SIZE,
    BUDGET_GROWTH,
    BUDGET_KINDS
};

/* A limit on the sum of the output sections, or of the rows of other dimensions, that match. */
struct budget {
    enum budget_kind kind;
    const char *pattern;      /* as it was written */
    struct row_patterns rows; /* its parts; without a dimension, one is of sections, "total" or "loaded" */
    bool is_percent;          /* of the baseline's size, or for a size of its region's length */
    uint64_t bytes;
    double percent;
};

struct page_budget {
    enum family family;
    uint64_t pages;
};

/* A zeroed policy is the default: no hot section may leak. */
struct policy {
    enum layout layouts[DOMAINS];
    text_list allowed;
    VECTOR(struct budget) budgets;
    VECTOR(struct page_budget) page_budgets;
    uint64_t page_size;          /* see policy_page_size() */
    const struct link *baseline; /* may be null, if no budget is of growth and `new_only` is false */
    bool new_only;
    const struct profile *profile; /* may be null */
    bool has_min_hot_coverage;
    double min_hot_coverage; /* percent */
};

struct budget_result {
    struct budget budget;
    uint64_t size, baseline_size; /* the second is 0 without a baseline */
    uint64_t limit;               /* in bytes: the largest size, or the largest growth, that passes */
    bool exceeded;
};

struct page_budget_result {
    struct page_budget budget;
    struct page_need need;
    bool is_measured; /* by samples, and not by labels */
    bool exceeded;
};

enum outcome {
    OUTCOME_PASSED,
    OUTCOME_FAILED,
    OUTCOME_UNDECIDED /* no error was found, and there are doubts */
};

struct gate {
    enum outcome outcome;
    enum layout layouts[DOMAINS];
    struct findings findings; /* sorted */
    text_list doubts;         /* what could not be seen, and what to give so that it can */
    VECTOR(struct budget_result) budgets;
    VECTOR(struct page_budget_result) page_budgets; /* those that could be judged */
};

extern const char *const budget_kind_words[BUDGET_KINDS];

/* WHAT=SIZE, or WHAT=PERCENT%. */
bool budget_parse(struct budget *budget, struct arena *arena, enum budget_kind kind, const char *text);

static inline bool budget_is_share(const struct budget *budget)
{
    return budget->is_percent && budget->kind == BUDGET_SIZE;
}

/* The option that set it, without its limit. */
static inline const char *budget_subject(struct arena *arena, const struct budget *budget)
{
    return arena_format(arena, "--%s %s", budget_kind_words[budget->kind], budget->pattern);
}

/* FAMILY=PAGES. */
bool page_budget_parse(struct page_budget *budget, struct arena *arena, const char *text);

static inline uint64_t policy_page_size(const struct policy *policy)
{
    return policy->page_size ? policy->page_size : DEFAULT_PAGE_SIZE;
}

/* What the link, and the baseline, must be loaded with: of enum need. */
unsigned policy_needs(const struct policy *policy);

/* Fills the gate, which borrows names from the link, the baseline and the policy. Free it whatever the
 * result. It fails only for a budget that cannot be judged, such as one that matches no section. */
bool gate_check(struct gate *gate, const struct link *link, const struct policy *policy, struct error *error);
/* Adds a doubt, after which the gate does not pass. */
PRINTF_LIKE(2, 3) void gate_doubt(struct gate *gate, const char *format, ...);
void gate_free(struct gate *gate);

#endif
