/* The one loop of the reconstruction. A change to a place puts it on the placer's worklist and makes every
 * step due again. The loop takes the surest step that is due, until none is. */
#ifndef SECMAP_PLACE_SOLVE_SOLVER_H
#define SECMAP_PLACE_SOLVE_SOLVER_H

#include "core/place/evidence/evidence.h"

enum step {
    STEP_LAYOUT = 1 << 0,
    STEP_GAPS = 1 << 1,
    STEP_SURE_CONTESTS = 1 << 2, /* without "the first in link order wins": see contests.h */
    STEP_CONTESTS = 1 << 3,
    STEP_RECHECK = 1 << 4,
    STEP_SURVIVORS = 1 << 5, /* see twins.h */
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
    bool has_replayed, order_is_stale;
};

/* Verifies the claims that have been made, and goes on with those steps. */
void solver_run(struct solver *solver, unsigned wanted);
/* Brings the layout, its gaps and the order up to date. */
void solver_refresh(struct solver *solver);
void solver_free(struct solver *solver);

#endif
