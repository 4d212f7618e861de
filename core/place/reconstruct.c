/* The order of the passes: the strongest and cheapest evidence first, so that the searches have little left
 * to search. Each placement may lead to more, so every pass runs on until nothing changes. */
#include "core/place/reconstruct.h"

#include "core/base/parallel.h"
#include "core/place/evidence/evidence.h"
#include "core/place/image/unwind_table.h"
#include "core/place/order/extraction.h"
#include "core/place/order/usage.h"
#include "core/place/pools/pools.h"
#include "core/place/review/copies.h"
#include "core/place/review/fates.h"
#include "core/place/review/liveness.h"
#include "core/place/review/missing.h"
#include "core/place/review/rivals.h"
#include "core/place/review/stale.h"
#include "core/place/review/unseen_inputs.h"
#include "core/place/solve/checks.h"
#include "core/place/solve/claims.h"
#include "core/place/solve/contests.h"
#include "core/place/solve/twins.h"
#include "core/place/spans.h"

enum {
    MAX_ROUNDS = 16,
    MAX_FITTING_ROUNDS = 4,
    EXTENTS_PER_REORDER = 256,
    /* With this much unexplained, a quick search for large, aligned sections comes before the full one. */
    LARGE_SEARCH_BYTES = 8 << 20,
    QUICK_SEARCH_SIZE = 96,
    QUICK_SEARCH_ALIGNMENT = 8
};

struct work {
    struct placer *placer;
    struct layout layout;
    struct link_order order;
    struct local_matches *locals;
    unwind_reference_list unwind_references;
    /* So that no pass is repeated in vain: the placer's count of changes when it last ran, plus one. */
    uint64_t surveyed_at, gaps_at, decided_at, filled_at, rechecked_at;
    uint64_t ordered_at;
    uint32_t replayed_at, unranked;
};

static void propagate(struct work *work)
{
    struct placer *placer = work->placer;
    do {
        claims_check(placer);
        propose_by_relocations(placer);
        if (placer->checked_claims == placer->claims.count)
            propose_by_unwind(placer, &work->unwind_references);
    } while (placer->checked_claims < placer->claims.count);
}

/* The replay changes only with the archives that are taken whole. */
static void survey_inputs(void *context)
{
    struct work *work = context;
    struct placer *placer = work->placer;
    usage_update(placer);
    uint32_t whole = 0;
    bool has_silent_member = false;
    for (uint32_t row = 0; row < placer->link->inputs.count; row++) {
        whole += placer->inputs[row].is_of_whole_archive;
        has_silent_member |= placer->link->inputs.items[row].member && !placer->inputs[row].contributes;
    }
    if (!has_silent_member || work->replayed_at == whole + 1)
        return;
    work->replayed_at = whole + 1;
    vector_free(&placer->likely_members);
    placer->likely_members = extraction_replay(placer);
}

static void survey_layout(void *context)
{
    struct work *work = context;
    layout_update(&work->layout, work->placer);
}

static void read_order(void *context)
{
    struct work *work = context;
    link_order_free(&work->order);
    link_order_read(&work->order, work->placer, &work->layout);
}

static void find_gaps(void *context)
{
    struct work *work = context;
    if (work->gaps_at != work->surveyed_at)
        layout_find_gaps(&work->layout, work->placer);
    work->gaps_at = work->surveyed_at;
}

static uint32_t count_unranked(const struct work *work)
{
    uint32_t count = 0;
    for (uint32_t row = 0; row < work->placer->link->inputs.count; row++)
        count += work->placer->inputs[row].contributes &&
                 (!work->order.ranks[row].low || work->order.ranks[row].high == UINT32_MAX);
    return count;
}

/* A few more placements in inputs that are ranked already add nothing to the order. */
static void survey(struct work *work)
{
    struct placer *placer = work->placer;
    if (work->surveyed_at == placer->changes + 1)
        return;
    const uint32_t replayed_at = work->replayed_at;
    parallel_both(placer->jobs, survey_layout, survey_inputs, work);
    work->surveyed_at = placer->changes + 1;
    if (work->replayed_at == replayed_at && work->order.ranks && count_unranked(work) == work->unranked &&
        placer->changes - work->ordered_at < work->layout.extents.count / EXTENTS_PER_REORDER)
        return;
    parallel_both(placer->jobs, read_order, find_gaps, work);
    work->ordered_at = placer->changes;
    work->unranked = count_unranked(work);
}

static void survey_gaps(struct work *work)
{
    survey(work);
    find_gaps(work);
}

static void decide(struct work *work, bool trusts_first)
{
    struct placer *placer = work->placer;
    propagate(work);
    for (unsigned round = 0; round < MAX_ROUNDS && work->decided_at != placer->changes + 1; round++) {
        survey(work);
        work->decided_at = placer->changes + 1;
        contests_decide(placer, &work->layout, &work->order, trusts_first);
        propagate(work);
        if (trusts_first && work->decided_at == placer->changes + 1 &&
            work->rechecked_at != work->decided_at) {
            claims_recheck(placer);
            work->rechecked_at = placer->changes + 1;
        }
    }
    if (!trusts_first)
        work->decided_at = 0;
}

static uint64_t unexplained_code_bytes(const struct work *work)
{
    uint64_t bytes = 0;
    vector_each (gap, &work->layout.gaps)
        if (work->placer->link->output_sections.items[location_output(gap->start)].flags & FLAG_CODE)
            bytes += gap->end - gap->start;
    return bytes;
}

static void search_by_content(struct work *work, uint64_t min_size, unsigned min_alignment, bool traces_first)
{
    survey_gaps(work);
    propose_by_content(work->placer, &work->layout, min_size, min_alignment);
    if (traces_first)
        decide(work, false);
    decide(work, true);
}

static void fill_by_order(struct work *work)
{
    struct placer *placer = work->placer;
    for (unsigned round = 0; round < MAX_ROUNDS && work->filled_at != placer->changes + 1; round++) {
        survey_gaps(work);
        work->filled_at = placer->changes + 1;
        propose_by_order(placer, &work->layout, &work->order);
        decide(work, true);
    }
}

static void follow_global_symbols(void *context)
{
    struct placer *placer = ((struct work *)context)->placer;
    propose_by_map(placer);
    propose_by_global_symbols(placer);
    claims_check(placer);
}

static void match_local_symbols(void *context)
{
    const struct work *work = context;
    local_symbols_match(work->placer, work->locals);
}

static void follow_lesser_symbols(void *context)
{
    struct work *work = context;
    propose_by_local_symbols(work->placer, work->locals);
    propose_by_entry_points(work->placer);
    propose_by_relocations(work->placer);
}

static void read_unwind_tables(void *context)
{
    struct work *work = context;
    if (!work->placer->follows_relocations)
        return;
    unwind_table_read(work->placer);
    gather_unwind_references(work->placer, &work->unwind_references);
}

static bool symbols_miss_most_code(const struct placer *placer)
{
    uint64_t code = 0;
    uint64_t named = 0;
    vector_each (section, &placer->link->output_sections)
        code += section->flags & FLAG_CODE ? section->size : 0;
    vector_each (symbol, &placer->link->output_symbols)
        named += symbol->type == SYMBOL_FUNCTION && !symbol->exported ? symbol->size : 0;
    return !placer->link->output.has_symbol_table || placer->symbols_were_renamed || named < code / 4;
}

static void follow_symbols(struct work *work)
{
    struct placer *placer = work->placer;
    set_copies_aside(placer);
    usage_read_file_symbols(placer);
    work->locals = local_symbols_prepare(placer);
    parallel_both(placer->jobs, follow_global_symbols, match_local_symbols, work);
    parallel_both(placer->jobs, follow_lesser_symbols, read_unwind_tables, work);
    placer->is_stripped = symbols_miss_most_code(placer);
    decide(work, !placer->is_stripped);
}

static void find_survivors(struct work *work, bool is_final)
{
    uint64_t audited_at = 0;
    for (unsigned round = 0; round < MAX_FITTING_ROUNDS && audited_at != work->placer->changes + 1; round++) {
        survey(work);
        audited_at = work->placer->changes + 1;
        twins_challenge_owners(work->placer, &work->layout, &work->order, is_final);
        decide(work, true);
    }
}

/* Without symbols, most inputs are only traced by their content, and no contest is decided before that. */
static void search(struct work *work)
{
    const bool is_stripped = work->placer->is_stripped;
    survey_gaps(work);
    if (unexplained_code_bytes(work) > LARGE_SEARCH_BYTES) {
        search_by_content(work, QUICK_SEARCH_SIZE, QUICK_SEARCH_ALIGNMENT, is_stripped);
        fill_by_order(work);
    }
    search_by_content(work, 0, 1, is_stripped);
    liveness_detect_gc(work->placer);
    if (work->placer->link->saw_icf)
        find_survivors(work, false);
    fill_by_order(work);
}

static void observe_pools(struct work *work)
{
    survey(work);
    pools_observe(work->placer, &work->layout);
    work->filled_at = work->gaps_at = 0;
}

static void search_what_is_left(struct work *work)
{
    struct placer *placer = work->placer;
    fill_by_order(work);
    uint64_t fitted_at = 0;
    for (unsigned round = 0; round < MAX_FITTING_ROUNDS && fitted_at != placer->changes + 1; round++) {
        survey_gaps(work);
        fitted_at = placer->changes + 1;
        propose_by_fit(placer, &work->layout);
        liveness_detect_gc(placer);
        decide(work, true);
        fill_by_order(work);
    }
}

static void audit(struct work *work)
{
    struct placer *placer = work->placer;
    find_survivors(work, true);
    fill_by_order(work);
    twins_look_for_unfolded(placer);
    liveness_weigh_symbols(placer);
    layout_index_symbols(&work->layout, placer);
    stale_doubt_retargeted(placer, &work->layout);
    survey_gaps(work);
    missing_inputs_detect(placer, &work->layout);
    if (placer->may_lack_inputs) {
        doubt_copies(placer, &work->layout, &work->order);
        doubt_fillers(placer, &work->layout);
    }
    unsigned round = 0;
    do {
        survey_gaps(work);
        withdraw_doubted_inputs(placer);
        liveness_mark(placer, &work->unwind_references);
    } while (++round < MAX_ROUNDS && rivals_doubt_placements(placer, &work->layout));
    liveness_recheck_absence(placer, &work->layout);
    work->layout.piece_references.count = 0;
}

/* The pools were read before the last searches. They stand unless those found more that bears on them. */
static bool pools_are_stale(const struct work *work, uint32_t piece_references_then)
{
    const struct placer *placer = work->placer;
    for (uint32_t row = 0; row < placer->link->sections.count; row++) {
        if (placer->sections[row].role != ROLE_MERGE)
            continue;
        const struct input_section *section = placer_section(placer, row);
        if (placer_takes_part(placer, section->input) != placer->inputs[section->input].is_in_pools)
            return true;
    }
    return placer->piece_references.count != piece_references_then || layout_overlaps_pools(&work->layout);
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
    const struct work *work = context;
    spans_build(work->placer->link, &work->placer->image, &work->layout);
}

/* Unmapping takes a while, and would otherwise be done on one thread at the end. */
static void release_pages(void *context)
{
    const struct placer *placer = ((const struct work *)context)->placer;
    if (placer->request->needs & (NEED_DIGESTS | NEED_REFERENCES))
        return;
    vector_each (file, &placer->link->mapped_files)
        link_release_pages(placer->link, (struct bytes){file->start, file->size});
}

static bool run_passes(struct work *work, struct error *error)
{
    struct placer *placer = work->placer;
    const struct link_request *request = placer->request;
    follow_symbols(work);
    if (!request_goes_on(request, "searching the output", 60, error))
        return false;
    search(work);
    survey_gaps(work);
    set_fat_objects_aside(placer, &work->layout);
    if (!request_goes_on(request, "reading merged strings", 75, error))
        return false;
    const uint32_t warnings = placer->link->warnings.count;
    observe_pools(work);
    const uint32_t piece_references = placer->piece_references.count;
    if (!request_goes_on(request, "filling gaps", 90, error))
        return false;
    search_what_is_left(work);
    if (placer->link->map_path && !finish_by_map(placer, error))
        return false;
    audit(work);
    survey(work);
    if (pools_are_stale(work, piece_references)) {
        placer->link->warnings.count = warnings;
        observe_pools(work);
    }
    survey_gaps(work);
    fates_assign(placer, &work->layout);
    if (has_missing_input(placer->link))
        pools_of_output(placer->link, &work->layout.pool_stretches);
    parallel_both(placer->jobs, build_spans, release_pages, work);
    return true;
}

bool reconstruct(struct placer *placer, struct error *error)
{
    struct work work = {.placer = placer};
    const bool done = run_passes(&work, error);
    layout_free(&work.layout);
    link_order_free(&work.order);
    vector_free(&work.unwind_references);
    return done;
}
