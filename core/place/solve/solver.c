#include "core/place/solve/solver.h"

#include "core/base/parallel.h"
#include "core/place/order/usage.h"
#include "core/place/review/review.h"

enum {
    EXTENTS_PER_REORDER = 256
};

static bool replay_took_displaced_member(const struct placer *placer)
{
    vector_each (row, &placer->likely_members)
        if (!placer->inputs[*row].contributes && input_is_displaced(placer, *row))
            return true;
    return false;
}

/* The replay changes only with the archives that are taken whole, and with the members that -u asked for. */
static void update_inputs(void *context)
{
    struct solver *solver = context;
    struct placer *placer = solver->placer;
    usage_update(placer);
    uint32_t whole = 0;
    bool has_silent_member = false;
    for (uint32_t row = 0; row < placer->link->inputs.count; row++) {
        whole += placer->inputs[row].is_of_whole_archive;
        has_silent_member |= placer->link->inputs.items[row].member && !placer->inputs[row].contributes;
    }
    const bool is_refuted = !solver->has_replayed_again && replay_took_displaced_member(placer);
    solver->has_replayed_again |= is_refuted;
    if (!has_silent_member || (solver->has_replayed && solver->whole_members == whole && !is_refuted))
        return;
    solver->has_replayed = solver->order_is_stale = true;
    solver->whole_members = whole;
    vector_free(&placer->likely_members);
    placer->likely_members = extraction_replay(placer);
}

static void update_layout(void *context)
{
    struct solver *solver = context;
    layout_update(&solver->layout, solver->placer);
}

static uint32_t count_unranked(const struct solver *solver)
{
    uint32_t count = 0;
    for (uint32_t row = 0; row < solver->placer->link->inputs.count; row++)
        count += solver->placer->inputs[row].contributes &&
                 (!solver->order.ranks[row].low || solver->order.ranks[row].high == UINT32_MAX);
    return count;
}

static void read_order(void *context)
{
    struct solver *solver = context;
    link_order_free(&solver->order);
    link_order_read(&solver->order, solver->placer, &solver->layout);
    solver->unranked_inputs = count_unranked(solver);
    solver->order_is_stale = false;
}

static void find_gaps(void *context)
{
    struct solver *solver = context;
    if (solver->placer->due & STEP_GAPS)
        layout_find_gaps(&solver->layout, solver->placer);
    solver->placer->due &= ~(unsigned)STEP_GAPS;
}

/* A few more placements in inputs that are ranked already add nothing to the order. */
static void refresh_layout_and_order(struct solver *solver)
{
    struct placer *placer = solver->placer;
    if (!(placer->due & STEP_LAYOUT))
        return;
    parallel_both(placer->jobs, update_layout, update_inputs, solver);
    placer->due &= ~(unsigned)STEP_LAYOUT;
    if (solver->order_is_stale || !solver->order.ranks || count_unranked(solver) != solver->unranked_inputs ||
        placer->changes_since_order >= solver->layout.extents.count / EXTENTS_PER_REORDER) {
        parallel_both(placer->jobs, read_order, find_gaps, solver);
        placer->changes_since_order = 0;
    }
}

void solver_refresh(struct solver *solver)
{
    refresh_layout_and_order(solver);
    find_gaps(solver);
}

/* Each claim that stands alone at its place is placed at once, and its relocations make more. */
static void propagate(struct solver *solver)
{
    struct placer *placer = solver->placer;
    do {
        claims_check(placer);
        propose_by_relocations(placer);
        if (placer->checked_claims == placer->claims.count)
            propose_by_unwind(placer, &solver->unwind_references);
    } while (placer->checked_claims < placer->claims.count);
}

static void take_step(struct solver *solver, enum step step)
{
    struct placer *placer = solver->placer;
    refresh_layout_and_order(solver);
    if (step >= STEP_ORDER)
        find_gaps(solver);
    placer->due &= ~(unsigned)step;
    if (step <= STEP_CONTESTS) {
        contests_decide(placer, &solver->layout, &solver->order, step == STEP_CONTESTS);
    } else if (step == STEP_RECHECK) {
        claims_recheck(placer);
        placer->due &= ~(unsigned)step; /* a refuted claim refutes no other */
    } else if (step <= STEP_TWINS) {
        twins_challenge_owners(placer, &solver->layout, &solver->order, step == STEP_TWINS);
    } else if (step == STEP_ORDER) {
        propose_by_order(placer, &solver->layout, &solver->order);
    } else {
        propose_by_fit(placer, &solver->layout);
        liveness_detect_gc(placer);
    }
}

/* Surest first. A step may cost as much as the link is large, so each is taken a limited number of times.
 * What more rounds would have found stays unknown. */
static const struct {
    enum step step;
    unsigned limit;
} steps[] = {{STEP_SURE_CONTESTS, 16}, {STEP_CONTESTS, 128}, {STEP_RECHECK, 64}, {STEP_SURVIVORS, 4},
             {STEP_TWINS, 4},          {STEP_ORDER, 24},     {STEP_FIT, 4}};

void solver_run(struct solver *solver, unsigned wanted)
{
    unsigned taken[COUNT_OF(steps)] = {0};
    propagate(solver);
    for (size_t next = 0; next < COUNT_OF(steps);) {
        if (!(steps[next].step & wanted & solver->placer->due) || taken[next] == steps[next].limit) {
            next++;
            continue;
        }
        taken[next]++;
        take_step(solver, steps[next].step);
        propagate(solver);
        next = 0;
    }
}

void solver_free(struct solver *solver)
{
    layout_free(&solver->layout);
    link_order_free(&solver->order);
    vector_free(&solver->unwind_references);
}
