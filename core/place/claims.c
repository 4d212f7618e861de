#include "core/place/claims.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/place/verify.h"

enum {
    MAX_CLAIMS_OF_SECTION = 128,
    CLAIMS_IN_BATCH = 256,
    PREFETCH_DISTANCE = 16,
    /* Threads cost more than they save on fewer batches. */
    MIN_PARALLEL_BATCHES = 4
};

uint64_t claim_size(const struct placer *placer, const struct claim *claim)
{
    const uint64_t size = placer_section(placer, claim->section)->size;
    return claim->deletion_count
               ? size - placer->deletions.items[claim->first_deletion + claim->deletion_count - 1].total
               : size;
}

bool claim_is_alive(const struct placer *placer, uint32_t row)
{
    const struct claim *claim = placer_claim(placer, row);
    const uint32_t placement = placer->sections[claim->section].placement;
    return claim->state == CLAIM_SOUND &&
           (placement == row || (placement == NO_ROW && !placer_lost_group(placer, claim->section)));
}

uint32_t count_living_claims(const struct placer *placer, uint32_t section, enum certainty least)
{
    uint32_t count = 0;
    each_claim_of(row, placer, section) count +=
        claim_is_alive(placer, row) && placer_claim(placer, row)->certainty >= least;
    return count;
}

/* A weak definition says where its name is only if it has no rival, or won with its group. */
static void set_name_spots(struct placer *placer, const struct claim *claim, bool is_placed)
{
    const struct link *link = placer->link;
    const struct input_section *section = placer_section(placer, claim->section);
    each_defined_symbol (row, link, section) {
        const struct symbol *symbol = &link->symbols.items[row];
        struct name *name = name_of(&placer->names, link, row);
        if (!name)
            continue;
        const uint64_t spot = placer_spot_in(placer, claim->section, symbol->value);
        if (name->spot_is_firm && (is_placed || name->output_symbol != NO_ROW)) {
            if (name->spot == spot)
                name->kept_definition = is_placed ? row : NO_ROW;
            continue;
        }
        if (name_has_one_definition(name) || section->group != NO_ROW ||
            (symbol->binding == STB_GLOBAL && section->index != SHN_COMMON)) {
            name->spot = is_placed ? spot : NO_SPOT;
            name->kept_definition = is_placed ? row : NO_ROW;
            name->spot_is_firm = is_placed && claim->certainty >= CERTAINTY_RIVAL;
        }
    }
}

static void keep_group(struct placer *placer, uint32_t kept)
{
    struct name *signature = signature_of(&placer->names, placer->link, kept);
    if (signature->kept_group == kept)
        return;
    signature->kept_group = kept;
    each_group(group, &placer->names, signature) placer->sections[group].is_lost = group != kept;
}

static void settle(struct placer *placer, uint32_t row, enum fate fate)
{
    const struct claim *claim = placer_claim(placer, row);
    struct input_section *section = placer_section(placer, claim->section);
    section->fate = fate;
    section->evidence = claim->evidence;
    section->output = spot_output(claim->spot);
    section->offset = spot_offset(claim->spot);
    section->shrunk_by = (uint32_t)(section->size - claim_size(placer, claim));
    placer->sections[claim->section].placement = row;
    placer->inputs[section->input].is_traced = true;
    if (placer->output_of_family[section->family] == NO_ROW)
        placer->output_of_family[section->family] = section->output;
    if (section->group != NO_ROW)
        keep_group(placer, section->group);
    set_name_spots(placer, claim, true);
    vector_push(&placer->unfollowed, row);
    placer->changes++;
}

void claims_place(struct placer *placer, uint32_t row)
{
    struct site *site = &placer->sites.items[placer_claim(placer, row)->site];
    if (site->owner == row)
        return;
    if (site->owner != NO_ROW)
        claims_unplace(placer, site->owner);
    site->owner = row;
    site->is_listed = false;
    settle(placer, row, FATE_PLACED);
}

void claims_fold(struct placer *placer, uint32_t row)
{
    if (placer->sections[placer_claim(placer, row)->section].placement != row)
        settle(placer, row, FATE_FOLDED);
}

void claims_unplace(struct placer *placer, uint32_t row)
{
    const struct claim *claim = placer_claim(placer, row);
    struct input_section *section = placer_section(placer, claim->section);
    if (placer->sections[claim->section].placement != row)
        return;
    struct site *site = &placer->sites.items[claim->site];
    if (site->owner == row)
        site->owner = NO_ROW;
    site->is_open = true;
    site->is_listed = false;
    set_name_spots(placer, claim, false);
    placer->sections[claim->section].placement = section->output = NO_ROW;
    section->fate = FATE_UNKNOWN;
    section->evidence = EVIDENCE_NONE;
    section->offset = section->shrunk_by = 0;
    placer->changes++;
}

void claims_overrule(struct placer *placer, uint32_t row)
{
    claims_unplace(placer, row);
    placer_claim(placer, row)->state = CLAIM_OVERRULED;
}

static void strengthen(struct placer *placer, uint32_t row, struct proposal proposal)
{
    struct claim *claim = placer_claim(placer, row);
    claim->certainty = proposal.certainty;
    if (proposal.evidence < claim->evidence)
        claim->evidence = proposal.evidence;
    if (claim->state != CLAIM_SOUND)
        return;
    if (placer->sections[claim->section].placement == row) {
        placer_section(placer, claim->section)->evidence = claim->evidence;
        placer->sites.items[claim->site].is_listed = false;
        set_name_spots(placer, claim, true);
    } else {
        placer->sites.items[claim->site].is_open = true;
    }
    placer->changes++;
}

/* True if an earlier claim makes this one needless. */
static bool merge_with_earlier(struct placer *placer, uint64_t start, uint32_t slack,
                               struct proposal proposal)
{
    each_claim_of(row, placer, proposal.section)
    {
        const struct claim *claim = placer_claim(placer, row);
        if (claim->spot != start || claim->slack != slack)
            continue;
        if (claim->certainty >= proposal.certainty)
            return true;
        if (claim->state <= CLAIM_SOUND) {
            strengthen(placer, row, proposal);
            return true;
        }
    }
    return false;
}

void claims_propose(struct placer *placer, struct proposal proposal)
{
    struct section_state *state = &placer->sections[proposal.section];
    const struct input_section *section = placer_section(placer, proposal.section);
    const bool may_shrink = placer_may_shrink(placer, section);
    const uint32_t slack = may_shrink ? (uint32_t)proposal.offset : 0;
    const uint64_t start = may_shrink ? proposal.spot : spot_before(proposal.spot, proposal.offset);
    if (state->role == ROLE_MERGE && proposal.certainty == CERTAINTY_FIRM && proposal.spot &&
        proposal.offset < smaller_of(section->size, UINT32_MAX))
        vector_push(&placer->sightings,
                    (struct sighting){proposal.spot, proposal.section, (uint32_t)proposal.offset});
    if (!start || state->role != ROLE_COPY || state->is_doubted || proposal.offset > section->size ||
        merge_with_earlier(placer, start, slack, proposal) || state->claim_count == MAX_CLAIMS_OF_SECTION ||
        placer_lost_group(placer, proposal.section))
        return;
    if (state->placement != NO_ROW && (placer_claim(placer, state->placement)->certainty >= CERTAINTY_RIVAL ||
                                       proposal.certainty < CERTAINTY_FIRM))
        return;
    vector_push(&placer->claims, (struct claim){.spot = start,
                                                .section = proposal.section,
                                                .site = NO_ROW,
                                                .next_at_site = NO_ROW,
                                                .next_of_section = state->first_claim,
                                                .slack = slack,
                                                .evidence = proposal.evidence,
                                                .certainty = proposal.certainty});
    state->first_claim = placer->claims.count - 1;
    state->claim_count++;
}

void claims_propose_all(struct placer *placer, proposal_list *lists, uint32_t count)
{
    uint64_t total = 0;
    for (uint32_t index = 0; index < count; index++)
        total += lists[index].count;
    vector_reserve(&placer->claims, total + total / 2);
    for (proposal_list *list = lists; list < lists + count; list++) {
        vector_each (proposal, list)
            claims_propose(placer, *proposal);
        vector_free(list);
    }
    free(lists);
}

/* What the claims of one batch found. Their indexes count from the batch's own start until it is gathered. */
struct batch {
    lead_list leads;
    deletion_list deletions;
};

struct checking {
    const struct placer *placer;
    struct workbench *benches;
    struct batch *batches;
};

static uint32_t batch_start(const struct placer *placer, uint32_t batch)
{
    return (uint32_t)smaller_of(placer->checked_claims + (uint64_t)batch * CLAIMS_IN_BATCH,
                                placer->claims.count);
}

static void check_batch(void *context, uint32_t index, unsigned worker)
{
    const struct checking *checking = context;
    const struct placer *placer = checking->placer;
    struct workbench *bench = &checking->benches[worker];
    struct batch batch = {0};
    for (uint32_t row = batch_start(placer, index); row < batch_start(placer, index + 1); row++) {
        struct claim *claim = placer_claim(placer, row);
        claim->first_lead = batch.leads.count;
        const struct verdict verdict =
            verify(placer, bench,
                   (struct trial){claim->section, claim->spot, claim->slack,
                                  claim->certainty < CERTAINTY_RIVAL, &batch.leads});
        claim->state = verdict.matches ? CLAIM_SOUND : CLAIM_MISMATCHED;
        if (!verdict.matches)
            continue;
        claim->spot = verdict.spot;
        claim->slack = 0;
        claim->reaches_own_input = verdict.reaches_own_input;
        claim->references = verdict.references;
        claim->is_distinctive = verdict.is_distinctive;
        claim->lead_count = batch.leads.count - claim->first_lead;
        claim->first_deletion = batch.deletions.count;
        claim->deletion_count = bench->deletions.count;
        vector_each (deletion, &bench->deletions)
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
        if (earlier->state == CLAIM_SOUND && earlier->spot == claim->spot) {
            if (claim->certainty > earlier->certainty)
                strengthen(placer, row,
                           (struct proposal){.evidence = claim->evidence, .certainty = claim->certainty});
            claim->state = CLAIM_OVERRULED;
            return true;
        }
    }
    return false;
}

static void join_site(struct placer *placer, uint32_t row)
{
    struct claim *claim = placer_claim(placer, row);
    const uint32_t placement = placer->sections[claim->section].placement;
    if (placement != NO_ROW)
        claims_overrule(placer, placement);
    uint32_t *site_row = number_table_slot(&placer->site_at, claim->spot);
    if (*site_row == NO_ROW) {
        *site_row = placer->sites.count;
        vector_push(
            &placer->sites,
            (struct site){.spot = claim->spot, .first_claim = NO_ROW, .owner = NO_ROW, .is_open = true});
    }
    struct site *site = &placer->sites.items[*site_row];
    claim->site = *site_row;
    claim->next_at_site = site->first_claim;
    site->first_claim = row;
    site->is_open = true;
    placer->changes++;
}

static void gather_batch(struct placer *placer, uint32_t index, struct batch *batch)
{
    for (uint32_t row = batch_start(placer, index); row < batch_start(placer, index + 1); row++) {
        struct claim *claim = placer_claim(placer, row);
        if (placer->claims.count - row > PREFETCH_DISTANCE)
            number_table_prefetch(&placer->site_at, claim[PREFETCH_DISTANCE].spot);
        claim->first_lead += placer->leads.count;
        claim->first_deletion += placer->deletions.count;
        if (claim->state == CLAIM_SOUND && !repeats_earlier(placer, claim))
            join_site(placer, row);
    }
    vector_each (lead, &batch->leads)
        vector_push(&placer->leads, *lead);
    vector_each (deletion, &batch->deletions)
        vector_push(&placer->deletions, *deletion);
    vector_free(&batch->leads);
    vector_free(&batch->deletions);
}

/* Another claim of its section that is as good makes it doubtful. */
static bool is_best_of_section(const struct placer *placer, uint32_t row)
{
    const struct claim *claim = placer_claim(placer, row);
    each_claim_of(other, placer, claim->section) if (other != row &&
                                                     placer_claim(placer, other)->state == CLAIM_SOUND &&
                                                     placer_claim(placer, other)->certainty >=
                                                         claim->certainty) return false;
    return true;
}

/* The copies in a contest are all the same code, so the names that they all refer to can be followed now. */
static void consider_site(struct placer *placer, struct site *site)
{
    uint32_t first = NO_ROW;
    bool is_alone = true;
    bool refer_alike = true;
    each_claim_at(row, placer, site)
    {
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
        site->is_open = false;
    } else if (refer_alike) {
        vector_push(&placer->unfollowed, first);
    }
}

void claims_check(struct placer *placer)
{
    const uint32_t fresh = placer->claims.count - placer->checked_claims;
    const uint32_t batches = (fresh + CLAIMS_IN_BATCH - 1) / CLAIMS_IN_BATCH;
    struct checking checking = {placer, workbenches_create(placer->jobs),
                                memory_zeroed(batches, sizeof(struct batch))};
    parallel_for(batches < MIN_PARALLEL_BATCHES ? 1 : placer->jobs, batches, check_batch, &checking);
    number_table_reserve(&placer->site_at, (size_t)placer->sites.count + fresh);
    vector_reserve(&placer->sites, fresh);
    for (uint32_t index = 0; index < batches; index++)
        gather_batch(placer, index, &checking.batches[index]);
    workbenches_destroy(checking.benches, placer->jobs);
    free(checking.batches);

    for (uint32_t row = placer->checked_claims; row < placer->claims.count; row++) {
        const struct claim *claim = placer_claim(placer, row);
        if (claim->site != NO_ROW && placer->sites.items[claim->site].first_claim == row)
            consider_site(placer, &placer->sites.items[claim->site]);
    }
    placer->checked_claims = placer->claims.count;
}

struct rechecking {
    const struct placer *placer;
    struct workbench *benches;
    row_list claims;
    struct verdict *verdicts;
};

static void recheck_batch(void *context, uint32_t index, unsigned worker)
{
    const struct rechecking *rechecking = context;
    const uint64_t end = smaller_of((uint64_t)(index + 1) * CLAIMS_IN_BATCH, rechecking->claims.count);
    for (uint32_t at = index * CLAIMS_IN_BATCH; at < end; at++) {
        const struct claim *claim = placer_claim(rechecking->placer, rechecking->claims.items[at]);
        rechecking->verdicts[at] = verify(rechecking->placer, &rechecking->benches[worker],
                                          (struct trial){claim->section, claim->spot, 0, true, NULL});
    }
}

void claims_recheck(struct placer *placer)
{
    struct rechecking rechecking = {.placer = placer, .benches = workbenches_create(placer->jobs)};
    for (uint32_t row = 0; row < placer->claims.count; row++) {
        const struct claim *claim = placer_claim(placer, row);
        if (claim->certainty < CERTAINTY_RIVAL && claim_is_alive(placer, row) &&
            (placer->sections[claim->section].placement == NO_ROW || !claim->is_distinctive) &&
            placer_section(placer, claim->section)->relocations != NO_ROW)
            vector_push(&rechecking.claims, row);
    }
    rechecking.verdicts = memory_zeroed(rechecking.claims.count, sizeof *rechecking.verdicts);
    parallel_for(placer->jobs, (rechecking.claims.count + CLAIMS_IN_BATCH - 1) / CLAIMS_IN_BATCH,
                 recheck_batch, &rechecking);
    for (uint32_t at = 0; at < rechecking.claims.count; at++) {
        struct claim *claim = placer_claim(placer, rechecking.claims.items[at]);
        const struct verdict verdict = rechecking.verdicts[at];
        placer->changes += !verdict.matches || (verdict.is_distinctive && !claim->is_distinctive &&
                                                placer->sections[claim->section].placement == NO_ROW);
        claim->is_distinctive |= verdict.is_distinctive;
        claim->reaches_own_input |= verdict.reaches_own_input;
        if (!verdict.matches)
            claims_overrule(placer, rechecking.claims.items[at]);
    }
    workbenches_destroy(rechecking.benches, placer->jobs);
    vector_free(&rechecking.claims);
    free(rechecking.verdicts);
}
