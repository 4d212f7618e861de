#include "core/place/review/review.h"

/* Each doubt may raise another. The last round takes back every guess that its bytes alone do not bear out.
 */
enum {
    MAX_ROUNDS = 16
};

void review_placements(struct solver *solver)
{
    struct placer *placer = solver->placer;
    struct layout *layout = &solver->layout;
    twins_look_for_unfolded(placer);
    liveness_weigh_symbols(placer);
    stale_doubt_retargeted(placer, layout);
    solver_refresh(solver);
    missing_inputs_detect(placer, layout);
    if (placer->may_lack_inputs) {
        doubt_copies(placer, layout, &solver->order);
        doubt_fillers(placer, layout);
    }
    unsigned round = 0;
    do {
        solver_refresh(solver);
        withdraw_doubted_inputs(placer);
        liveness_mark(placer, &solver->unwind_references);
        round++;
    } while (round <= MAX_ROUNDS && rivals_doubt_placements(placer, layout, round == MAX_ROUNDS));
    liveness_recheck_absence(placer, layout);
    layout->piece_references.count = 0;
}
