/* The passes of the gate. */
#ifndef SECMAP_ANALYZE_GATE_PASSES_H
#define SECMAP_ANALYZE_GATE_PASSES_H

#include "core/analyze/diff/findings.h"
#include "core/analyze/gate/gate.h"
#include "core/analyze/suggest/grouping.h"
#include "core/base/sort.h"

/* rules.c */
void gate_check_layouts(struct findings *findings, const struct link *link, const enum layout *layouts);
/* doubts.c */
void gate_find_doubts(struct gate *gate, const struct link *link, const struct policy *policy);
/* budgets.c. The diff, which names what grew, is null without a baseline. */
bool gate_check_budgets(struct gate *gate, const struct link *link, const struct policy *policy,
                        const struct diff *diff, struct error *error);

/* row_budgets.c: for a budget that names another dimension than the section. */
bool budget_names_rows(const struct budget *budget);
unsigned budget_needs(const struct budget *budget);
/* Fills the tree by symbol, from the baseline too if there is one. False if the budget cannot be judged. */
bool row_budget_measure(struct tree *tree, const struct link *link, const struct link *baseline,
                        const struct budget *budget, struct error *error);
void row_budget_add_causes(struct findings *findings, const struct tree *tree, bool by_growth);
/* Of the inputs that it names, the loaded sections whose fate is unknown. */
uint64_t row_budget_unplaced_bytes(const struct link *link, const struct budget *budget);

/* hot_pages.c */
bool gate_check_hot_pages(struct gate *gate, const struct link *link, const struct policy *policy,
                          struct error *error);
/* gate.c: the policy's samples, or null. For any link but their own they go into `carried`, to be freed. */
const struct samples *policy_samples(const struct policy *policy, const struct link *link,
                                     struct samples *carried);

/* accept.c: these turn errors and warnings into notes, and split a finding of which only a part is accepted.
 */
void gate_accept_allowed(struct findings *findings, const struct link *link, const text_list *patterns);
void gate_accept_old(struct findings *findings, struct novelties novelties);
/* Whether the patterns name the section, its file, or all that it defines. */
bool section_is_allowed(const struct link *link, const struct input_section *section,
                        const text_list *patterns);

/* contents.c: by output section, the causes that its symbols give for bytes that no input explains. */
struct unexplained {
    const struct link *link;
    keyed_list symbols;   /* by output section, then by address */
    const char **sources; /* by output symbol: see struct cause */
};

void unexplained_gather(struct unexplained *unexplained, const struct link *link);
void unexplained_add_causes(struct findings *findings, const struct unexplained *unexplained,
                            uint32_t output);
void unexplained_free(struct unexplained *unexplained);

/* hints.c. `input` is an input section of the finding, and may be null where an output is given. */
struct adviser {
    struct arena *arena;
    const struct link *link;
    const enum layout *layouts;
    struct labels labels;
    bool has_own_script;
    bool keeps_hot[DOMAINS]; /* the output has a section named exactly .FAMILY.hot */
};

struct adviser adviser_for(struct arena *arena, const struct link *link, const enum layout *layouts);
const char *hint_for_leak(const struct adviser *adviser, const struct output_section *output,
                          const struct input_section *input);
const char *hint_for_unlinked_leak(const struct adviser *adviser, const struct input_section *input);
const char *hint_for_grouping(const struct adviser *adviser, const struct input_section *input);
const char *hint_for_orphan(const struct adviser *adviser, const struct output_section *output);
const char *hint_for_crossing(const struct adviser *adviser, const struct output_section *output,
                              const struct input_section *input);
const char *hint_for_relro(const struct adviser *adviser, const struct output_section *output);

/* region_budgets.c */

struct region_weighing {
    uint64_t size, old_size;
    uint64_t whole;      /* what a percentage is of */
    bool is_of_contents; /* the use is the same in both builds, so the sizes are those of the sections within
                          */
    const char *doubt;   /* why it may be over its limit though the sizes pass, or null */
    const char *overcount; /* why it may be within its limit though they fail, or null */
};

bool budget_names_regions(const struct link *link, const struct budget *budget);
/* `baseline` may be null, unless the budget is of growth. */
bool region_budget_weigh(struct region_weighing *weighing, struct arena *arena, const struct link *link,
                         const struct link *baseline, const struct budget *budget, struct error *error);
/* The largest symbols or, with a baseline, those that grew most. */
void region_budget_add_causes(struct findings *findings, const struct link *link, const struct link *baseline,
                              const struct budget *budget);
/* Lists the link's regions, or says how to give them. */
const char *region_advice(struct arena *arena, const struct link *link);

#endif
