#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/place/solve/claims.h"
#include "core/place/solve/solver.h"
#include "core/place/verify/verify.h"

enum {
    CLAIMS_IN_BATCH = 128,
    PREFETCH_DISTANCE = 16,
    /* Threads cost more than they save on fewer batches. */
    MIN_PARALLEL_BATCHES = 4
};

/* What the claims of one batch found. Their indexes count from the batch's own start until it is gathered. */
struct batch {
    resolution_list resolutions;
    deletion_list deletions;
    uint64_t got_address;
};

struct checking {
    const struct placer *placer;
    struct batch *batches;
};

static uint32_t batch_start(const struct placer *placer, uint32_t batch)
{
    return (uint32_t)smaller_of(placer->checked_claims + (uint64_t)batch * CLAIMS_IN_BATCH,
                                placer->claims.count);
}

/* Most sections are a few cache lines long, too short for the processor to run ahead by itself. */
static void prefetch_bytes(const struct placer *placer, const struct claim *claim)
{
    const struct input_section *sections = placer->link->sections.items;
    __builtin_prefetch(&sections[claim[3].section].data);
    __builtin_prefetch(&sections[claim[3].section].output);
    const uint32_t table = sections[claim[2].section].relocations;
    if (table != NO_ROW)
        __builtin_prefetch(&sections[table].size);
    const struct input_section *next = &sections[claim[1].section];
    __builtin_prefetch(next->data);
    image_prefetch(&placer->image, claim[1].location);
    if (next->relocations != NO_ROW)
        __builtin_prefetch(sections[next->relocations].data);
}

static void check_batch(void *context, uint32_t index, unsigned worker)
{
    const struct checking *checking = context;
    const struct placer *placer = checking->placer;
    struct section_buffer *buffer = &checking->placer->buffers[worker];
    struct batch batch = {0};
    for (uint32_t row = batch_start(placer, index); row < batch_start(placer, index + 1); row++) {
        struct claim *claim = placer_claim(placer, row);
        if (batch_start(placer, index + 1) - row > 3)
            prefetch_bytes(placer, claim);
        claim->first_resolution = batch.resolutions.count;
        const struct verdict verdict = verify(
            placer, buffer,
            (struct trial){
                claim->section, claim->location, claim->slack, claim->certainty < CERTAINTY_RIVAL,
                &batch.resolutions,
                .allows_edits = claim->certainty >= CERTAINTY_RIVAL && claim->evidence <= EVIDENCE_SYMBOL,
                .is_stated = claim->certainty == CERTAINTY_STATED, .stated_size = claim->stated_size});
        claim->state = verdict.matches ? CLAIM_SOUND : CLAIM_MISMATCHED;
        claim->is_edited = verdict.is_edited;
        if (!verdict.matches)
            continue;
        claim->location = verdict.location;
        claim->slack = 0;
        claim->reaches_own_input = verdict.reaches_own_input;
        claim->references = verdict.references;
        claim->calls_other_import = verdict.calls_other_import;
        if (!batch.got_address && (claim->certainty >= CERTAINTY_RIVAL || verdict.is_distinctive))
            batch.got_address = verdict.got_address;
        claim->is_distinctive = verdict.is_distinctive;
        claim->resolution_count = batch.resolutions.count - claim->first_resolution;
        claim->first_deletion = batch.deletions.count;
        claim->deletion_count = buffer->deletions.count;
        vector_each (deletion, &buffer->deletions)
            vector_push(&batch.deletions, *deletion);
    }
    checking->batches[index] = batch;
}

/* In code that shrinks, evidence of two bytes of one section makes two claims that turn out the same. */
static bool repeats_earlier(struct placer *placer, struct claim *claim)
{
    for (uint32_t row = claim->next_of_section; row != NO_ROW;
         row = placer_claim(placer, row)->next_of_section) {
        const struct claim *earlier = placer_claim(placer, row);
        if (earlier->state == CLAIM_SOUND && earlier->location == claim->location) {
            if (claim->certainty > earlier->certainty)
                claims_strengthen(
                    placer, row,
                    (struct proposal){.evidence = claim->evidence, .certainty = claim->certainty});
            claim->state = CLAIM_OVERRULED;
            return true;
        }
    }
    return false;
}

static void join_place(struct placer *placer, uint32_t row)
{
    struct claim *claim = placer_claim(placer, row);
    const uint32_t placement = placer->sections[claim->section].placement;
    if (placement != NO_ROW)
        claims_overrule(placer, placement);
    uint32_t *place_row = number_table_slot(&placer->place_at, claim->location);
    if (*place_row == NO_ROW) {
        *place_row = placer->places.count;
        vector_push(&placer->places, (struct place){.location = claim->location,
                                                    .first_claim = NO_ROW,
                                                    .owner = NO_ROW,
                                                    .is_open = true});
    }
    struct place *place = &placer->places.items[*place_row];
    claim->place = *place_row;
    claim->next_at_place = place->first_claim;
    place->first_claim = row;
    place->is_open = true;
    placer_note_change(placer, *place_row);
}

static void gather_batch(struct placer *placer, uint32_t index, struct batch *batch)
{
    for (uint32_t row = batch_start(placer, index); row < batch_start(placer, index + 1); row++) {
        struct claim *claim = placer_claim(placer, row);
        if (placer->claims.count - row > PREFETCH_DISTANCE)
            number_table_prefetch(&placer->place_at, claim[PREFETCH_DISTANCE].location);
        claim->first_resolution += placer->resolutions.count;
        claim->first_deletion += placer->deletions.count;
        if (claim->state == CLAIM_SOUND && !repeats_earlier(placer, claim))
            join_place(placer, row);
    }
    if (batch->got_address && !placer->image.code_gave_got_address) {
        placer->image.got_address = batch->got_address;
        placer->image.code_gave_got_address = true;
    }
    vector_each (resolution, &batch->resolutions)
        vector_push(&placer->resolutions, *resolution);
    vector_each (deletion, &batch->deletions)
        vector_push(&placer->deletions, *deletion);
    vector_free(&batch->resolutions);
    vector_free(&batch->deletions);
}

/* Another claim of its section that is as good makes it doubtful. */
static bool is_best_of_section(const struct placer *placer, uint32_t row)
{
    const struct claim *claim = placer_claim(placer, row);
    each_claim_of (other, placer, claim->section)
        if (other != row && placer_claim(placer, other)->state == CLAIM_SOUND &&
            placer_claim(placer, other)->certainty >= claim->certainty)
            return false;
    return true;
}

/* The copies in a contest are all the same code, so the names that they all refer to can be followed now. */
static void consider_place(struct placer *placer, struct place *place)
{
    uint32_t first = NO_ROW;
    bool is_alone = true;
    bool refer_alike = true;
    each_claim_at (row, placer, place) {
        if (!claim_is_alive(placer, row))
            continue;
        const struct claim *claim = placer_claim(placer, row);
        if (claim->certainty == CERTAINTY_STATED) {
            claims_place(placer, row);
            return;
        }
        if (claim->certainty == CERTAINTY_FIRM && !claim->followed_locals)
            vector_push(&placer->unfollowed, row);
        is_alone = first == NO_ROW;
        first = is_alone ? row : first;
        refer_alike &= claim->references == placer_claim(placer, first)->references;
    }
    if (first == NO_ROW || placer_claim(placer, first)->certainty < CERTAINTY_RIVAL)
        return;
    if (is_alone && is_best_of_section(placer, first)) {
        claims_place(placer, first);
        place->is_open = false;
    } else if (refer_alike) {
        vector_push(&placer->unfollowed, first);
    }
}

/* Placing a section reads its row, and then its symbols. */
static void prefetch_definition(const struct placer *placer, const struct claim *claim)
{
    __builtin_prefetch(&placer_section(placer, claim[PREFETCH_DISTANCE].section)->first_symbol);
    const uint32_t symbol = placer_section(placer, claim[PREFETCH_DISTANCE / 2].section)->first_symbol;
    if (symbol == NO_ROW)
        return;
    __builtin_prefetch(&placer->link->symbols.items[symbol]);
    if (placer->names.of_symbol[symbol] != NO_ROW)
        __builtin_prefetch(name_at(&placer->names, placer->names.of_symbol[symbol]));
}

void claims_check(struct placer *placer)
{
    const uint32_t fresh = placer->claims.count - placer->checked_claims;
    const uint32_t batches = (fresh + CLAIMS_IN_BATCH - 1) / CLAIMS_IN_BATCH;
    struct checking checking = {placer, memory_zeroed(batches, sizeof(struct batch))};
    parallel_for(batches < MIN_PARALLEL_BATCHES ? 1 : placer->jobs, batches, check_batch, &checking);
    number_table_reserve(&placer->place_at, (size_t)placer->places.count + fresh);
    vector_reserve(&placer->places, fresh);
    for (uint32_t index = 0; index < batches; index++)
        gather_batch(placer, index, &checking.batches[index]);
    free(checking.batches);

    for (uint32_t row = placer->checked_claims; row < placer->claims.count; row++) {
        const struct claim *claim = placer_claim(placer, row);
        if (placer->claims.count - row > PREFETCH_DISTANCE)
            prefetch_definition(placer, claim);
        if (claim->place != NO_ROW && placer->places.items[claim->place].first_claim == row)
            consider_place(placer, &placer->places.items[claim->place]);
    }
    placer->checked_claims = placer->claims.count;
}

struct rechecking {
    const struct placer *placer;
    row_list claims;
    struct verdict *verdicts;
};

static void recheck(void *context, uint32_t index, unsigned worker)
{
    const struct rechecking *rechecking = context;
    const struct placer *placer = rechecking->placer;
    const struct claim *claim = placer_claim(placer, rechecking->claims.items[index]);
    rechecking->verdicts[index] =
        verify(placer, &placer->buffers[worker], strict_trial(claim->section, claim->location));
}

void claims_recheck(struct placer *placer)
{
    struct rechecking rechecking = {.placer = placer};
    for (uint32_t row = 0; row < placer->claims.count; row++) {
        const struct claim *claim = placer_claim(placer, row);
        if (claim->certainty < CERTAINTY_RIVAL && claim_is_alive(placer, row) &&
            (placer->sections[claim->section].placement == NO_ROW || !claim->is_distinctive) &&
            placer_section(placer, claim->section)->relocations != NO_ROW)
            vector_push(&rechecking.claims, row);
    }
    rechecking.verdicts = memory_zeroed(rechecking.claims.count, sizeof *rechecking.verdicts);
    parallel_batches(placer->jobs, rechecking.claims.count, CLAIMS_IN_BATCH, recheck, &rechecking);
    for (uint32_t at = 0; at < rechecking.claims.count; at++) {
        struct claim *claim = placer_claim(placer, rechecking.claims.items[at]);
        const struct verdict verdict = rechecking.verdicts[at];
        if (!verdict.matches || (verdict.is_distinctive && !claim->is_distinctive &&
                                 placer->sections[claim->section].placement == NO_ROW))
            placer_note_change(placer, claim->place);
        claim->is_distinctive |= verdict.is_distinctive;
        claim->reaches_own_input |= verdict.reaches_own_input;
        if (!verdict.matches)
            claims_overrule(placer, rechecking.claims.items[at]);
    }
    vector_free(&rechecking.claims);
    free(rechecking.verdicts);
}
