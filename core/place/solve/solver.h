/* The one loop of the reconstruction. A change to a place puts it on the placer's worklist and makes every
 * step due again. The loop takes the surest step that is due, until none is. */
#ifndef SECMAP_PLACE_SOLVE_SOLVER_H
#define SECMAP_PLACE_SOLVE_SOLVER_H

#include "core/place/evidence/evidence.h"
#include "core/place/order/link_order.h"
#include "core/place/placer.h"

enum step {
    STEP_LAYOUT = 1 << 0,
    STEP_GAPS = 1 << 1,
    STEP_SURE_CONTESTS = 1 << 2, /* without "the first in link order wins": see contests_decide() */
    STEP_CONTESTS = 1 << 3,
    STEP_RECHECK = 1 << 4,
    STEP_SURVIVORS = 1 << 5, /* see twins_challenge_owners() */
    STEP_TWINS = 1 << 6,
    STEP_ORDER = 1 << 7,
    STEP_FIT = 1 << 8,
    STEPS_TO_DECIDE = STEP_CONTESTS | STEP_RECHECK
};

/* Set `placer`, and leave the rest zeroed. */
struct solver {
    struct placer *placer;
    struct layout layout;
    struct link_order order;
    unwind_reference_list unwind_references;
    uint32_t unranked_inputs; /* when the order was read */
    uint32_t whole_members;   /* when the extraction was replayed */
    bool has_replayed_again;  /* for a member that had displaced one of the replay's */
    bool has_replayed, order_is_stale;
};

/* Verifies the claims that have been made, and goes on with those steps. */
void solver_run(struct solver *solver, unsigned wanted);
/* Brings the layout, its gaps and the order up to date. */
void solver_refresh(struct solver *solver);
void solver_free(struct solver *solver);

/* Holds claims against the output, many at a time. */

/* Verifies the new claims, and gives each place that needs no contest its owner. */
void claims_check(struct placer *placer);
/* Verifies the weakest claims again: what has been placed since may contradict them. */
void claims_recheck(struct placer *placer);

/* Decides the places that have several claims, or only loose ones. */

/* Needs a current layout and order. "The first in link order wins" is only sound once most inputs are
 * known to contribute, so it is left out until `trusts_first`. */
void contests_decide(struct placer *placer, const struct layout *layout, const struct link_order *order,
                     bool trusts_first);

/* ICF may have kept a twin that nothing was seen to refer to, and folded the place's owner onto it. */

/* Needs a current layout and order. Until `is_final`, a twin may yet be found elsewhere, so only one that is
 * sure to be the survivor makes a claim. */
void twins_challenge_owners(struct placer *placer, const struct layout *layout,
                            const struct link_order *order, bool is_final);

/* Sets saw_unfolded_tables. */
void twins_look_for_unfolded(struct placer *placer);

/* Equal for sections that have the same bytes in their objects. */
uint64_t section_likeness(const struct input_section *section);
/* Whether ICF could keep `twin` and fold `owner` onto it, given their order in the link. */
bool twin_would_survive(const struct link *link, uint32_t twin, uint32_t owner, enum precedence order);

#endif
