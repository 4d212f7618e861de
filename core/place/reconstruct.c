/* The passes, in order: the strongest and cheapest evidence first, so that the searches have little left to
 * search. Each makes claims, and has the solver follow them as far as they go. */
#include "core/place/reconstruct.h"

#include "core/base/parallel.h"
#include "core/place/order/name_order.h"
#include "core/place/order/usage.h"
#include "core/place/pools/pools.h"
#include "core/place/review/review.h"
#include "core/place/solve/solver.h"

enum {
    /* With this much unexplained, a quick search for large, aligned sections comes before the full one. */
    LARGE_SEARCH_BYTES = 8 << 20,
    QUICK_SEARCH_SIZE = 96,
    QUICK_SEARCH_ALIGNMENT = 8
};

struct reconstruction {
    struct solver solver;
    struct error *error;
    bool has_failed;
    uint32_t warnings_before_pools, references_in_pools;
};

/* On an ordinary link this places nearly everything, and most of it with no contest. */
static void follow_symbols(struct reconstruction *run)
{
    struct placer *placer = run->solver.placer;
    set_copies_aside(placer);
    usage_read_file_symbols(placer);
    imports_match_members(placer);
    name_order_rank(placer);
    place_by_names(placer, &run->solver.layout, &run->solver.unwind_references);
    solver_run(&run->solver, placer->is_stripped ? STEP_SURE_CONTESTS : STEPS_TO_DECIDE);
}

static uint64_t unexplained_code_bytes(const struct solver *solver)
{
    uint64_t bytes = 0;
    vector_each (gap, &solver->layout.gaps)
        if (solver->placer->link->output_sections.items[location_output(gap->start)].flags & FLAG_CODE)
            bytes += gap->end - gap->start;
    return bytes;
}

/* Without symbols, only their content shows most inputs to contribute, and no contest is decided before that.
 */
static void search_by_content(struct solver *solver, uint64_t min_size, unsigned min_alignment)
{
    solver_refresh(solver);
    propose_by_content(solver->placer, &solver->layout, min_size, min_alignment);
    if (solver->placer->is_stripped)
        solver_run(solver, STEP_SURE_CONTESTS);
    solver_run(solver, STEPS_TO_DECIDE);
}

static void search_gaps(struct reconstruction *run)
{
    struct solver *solver = &run->solver;
    solver_refresh(solver);
    if (unexplained_code_bytes(solver) > LARGE_SEARCH_BYTES) {
        search_by_content(solver, QUICK_SEARCH_SIZE, QUICK_SEARCH_ALIGNMENT);
        solver_run(solver, STEPS_TO_DECIDE | STEP_ORDER);
    }
    search_by_content(solver, 0, 1);
    for (unsigned round = 0; round < 2 && solver->placer->link->linker_ranges.count; round++) {
        solver_refresh(solver);
        propose_by_imports(solver->placer);
        solver_run(solver, STEPS_TO_DECIDE);
    }
    liveness_detect_gc(solver->placer);
    if (solver->placer->link->saw_icf)
        solver_run(solver, STEPS_TO_DECIDE | STEP_SURVIVORS);
    solver_run(solver, STEPS_TO_DECIDE | STEP_ORDER);
    solver_refresh(solver);
    set_fat_objects_aside(solver->placer, &solver->layout);
}

static void read_pools(struct reconstruction *run)
{
    struct placer *placer = run->solver.placer;
    solver_refresh(&run->solver);
    run->warnings_before_pools = placer->link->warnings.count;
    pools_observe(placer, &run->solver.layout);
    run->references_in_pools = placer->piece_references.count;
    placer->due |= STEP_GAPS | STEP_ORDER;
}

static void fill_gaps(struct reconstruction *run)
{
    struct placer *placer = run->solver.placer;
    solver_run(&run->solver, STEPS_TO_DECIDE | STEP_ORDER | STEP_FIT);
    if (placer->arch->entry_size && placer->follows_relocations) {
        solver_refresh(&run->solver);
        propose_by_tables(placer, &run->solver.layout, &run->solver.order);
        solver_run(&run->solver, STEPS_TO_DECIDE | STEP_ORDER | STEP_FIT);
    }
    run->has_failed = placer->link->map_path && !finish_by_map(placer, run->error);
}

/* The pools stand, unless what came after them bears on them. */
static bool pools_are_stale(const struct reconstruction *run)
{
    const struct placer *placer = run->solver.placer;
    for (uint32_t row = 0; row < placer->link->sections.count; row++) {
        if (placer->sections[row].role != ROLE_MERGE)
            continue;
        const struct input_section *section = placer_section(placer, row);
        if (placer_takes_part(placer, section->input) != placer->inputs[section->input].is_in_pools)
            return true;
    }
    return placer->piece_references.count != run->references_in_pools ||
           layout_overlaps_pools(&run->solver.layout);
}

static void review(struct reconstruction *run)
{
    solver_run(&run->solver, STEPS_TO_DECIDE | STEP_TWINS);
    if (run->solver.placer->link->linker_ranges.count) {
        run->solver.layout.omits_linker_bytes = true;
        run->solver.placer->due |= STEP_GAPS | STEP_ORDER;
    }
    solver_run(&run->solver, STEPS_TO_DECIDE | STEP_ORDER);
    review_placements(&run->solver);
    if (pools_are_stale(run)) {
        run->solver.placer->link->warnings.count = run->warnings_before_pools;
        read_pools(run);
    }
}

static bool has_missing_input(const struct link *link)
{
    vector_each (input, &link->inputs)
        if (input->kind == INPUT_MISSING)
            return true;
    return false;
}

static void build_spans(void *context)
{
    const struct solver *solver = context;
    spans_build(solver->placer->link, &solver->placer->image, &solver->layout);
}

/* Unmapping takes a while, and would otherwise be done on one thread at the end. */
static void release_pages(void *context)
{
    const struct placer *placer = ((const struct solver *)context)->placer;
    if (!(placer->request->needs & (NEED_DIGESTS | NEED_REFERENCES)))
        link_release_files(placer->link);
}

static void account_for_bytes(struct reconstruction *run)
{
    struct solver *solver = &run->solver;
    solver_refresh(solver);
    fates_assign(solver->placer, &solver->layout);
    if (has_missing_input(solver->placer->link))
        pools_of_output(solver->placer->link, &solver->layout.pool_stretches);
    parallel_both(solver->placer->jobs, build_spans, release_pages, solver);
}

static const struct pass {
    const char *name;
    unsigned percent; /* of the whole load, when it starts */
    void (*run)(struct reconstruction *run);
} passes[] = {
    {"following symbols", 35, follow_symbols},  {"searching the output", 60, search_gaps},
    {"reading merged strings", 75, read_pools}, {"filling gaps", 85, fill_gaps},
    {"reviewing placements", 90, review},       {"accounting for every byte", 95, account_for_bytes},
};

bool reconstruct(struct placer *placer, struct error *error)
{
    struct reconstruction run = {.solver.placer = placer, .error = error};
    for (const struct pass *pass = passes; pass < passes + COUNT_OF(passes) && !run.has_failed; pass++) {
        run.has_failed = !request_goes_on(placer->request, pass->name, pass->percent, error);
        if (!run.has_failed)
            pass->run(&run);
    }
    solver_free(&run.solver);
    return !run.has_failed;
}
