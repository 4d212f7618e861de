/* Every linker keeps the first copy of a COMDAT group that it meets, and ICF keeps the first of its twins.
 * So among equal claims the first in link order wins, provided that the site lies where that input's
 * sections do. Other claims, as of two identical statics, are told apart by position alone. */
#include "core/place/contests.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/place/claims.h"
#include "core/place/position.h"
#include "core/place/usage.h"

enum {
    /* What it takes for bytes alone to show that an input was linked which nothing asked for. */
    MIN_UNPULLED_SIZE = 32,
    SITES_IN_BATCH = 512
};

struct contest {
    struct placer *placer;
    const struct layout *layout;
    const struct link_order *order;
    bool trusts_first;
    struct window window;
    row_list claims, allowed;
};

static uint32_t section_of(const struct contest *contest, uint32_t claim)
{
    return placer_claim(contest->placer, claim)->section;
}

static const struct input_state *input_state_of(const struct contest *contest, uint32_t claim)
{
    return &contest->placer->inputs[placer_section(contest->placer, section_of(contest, claim))->input];
}

static const struct name *signature_of_claim(const struct contest *contest, uint32_t claim)
{
    const uint32_t group = placer_section(contest->placer, section_of(contest, claim))->group;
    return group == NO_ROW ? NULL : signature_of(&contest->placer->names, contest->placer->link, group);
}

static bool has_replayed_claimant(const struct contest *contest, const struct site *site,
                                  enum certainty least)
{
    each_claim_at(
        row, contest->placer,
        site) if (placer_claim(contest->placer, row)->certainty >= least &&
                  claim_is_alive(contest->placer, row) &&
                  contest->order->ranks[placer_section(contest->placer, section_of(contest, row))->input]
                      .is_replayed) return true;
    return false;
}

/* Lists the claims that count: none of an input that the linker had no reason to take, if others have. A
 * member that the replay has not reached comes too late to win against one that it has. */
static void gather(struct contest *contest, const struct tenant *tenant, enum certainty least)
{
    const struct placer *placer = contest->placer;
    const struct site *site = &placer->sites.items[tenant->site];
    const bool has_replayed =
        tenant->certainty >= CERTAINTY_RIVAL && has_replayed_claimant(contest, site, least);
    bool any_taken = false;
    contest->claims.count = 0;
    each_claim_at(row, placer, site)
    {
        const enum certainty certainty = placer_claim(placer, row)->certainty;
        if (certainty < least || !claim_is_alive(placer, row))
            continue;
        const uint32_t input = placer_section(placer, section_of(contest, row))->input;
        const bool is_late =
            has_replayed && !contest->order->ranks[input].is_replayed && !placer_takes_part(placer, input);
        const bool is_taken = certainty >= CERTAINTY_FIRM || !contest->trusts_first ||
                              (order_may_have_taken(contest->order, placer, input) && !is_late);
        if (is_taken && !any_taken)
            contest->claims.count = 0;
        any_taken |= is_taken;
        if (is_taken == any_taken)
            vector_push(&contest->claims, row);
    }
}

static void keep_allowed(struct contest *contest)
{
    contest->allowed.count = 0;
    vector_each (row, &contest->claims)
        if (window_allows(&contest->window, section_of(contest, *row)))
            vector_push(&contest->allowed, *row);
    if (contest->allowed.count || !window_has_unwind(&contest->window))
        return;
    vector_each (row, &contest->claims)
        if (unwind_allows(&contest->window, section_of(contest, *row)))
            vector_push(&contest->allowed, *row);
}

/* Any other input whose section could be at this site comes after the input of the section just ahead. */
static enum precedence order_here(const struct contest *contest, uint32_t a, uint32_t b)
{
    const enum precedence known = order_of_sections(contest->order, a, b);
    const struct window *window = &contest->window;
    const struct input_section *sections = contest->placer->link->sections.items;
    uint32_t ahead = window->input_before;
    if (ahead == NO_ROW && window->before_count &&
        order_bucket(contest->placer->link, &sections[window->before[0]]) ==
            order_bucket(contest->placer->link, &sections[a]))
        ahead = sections[window->before[0]].input;
    if (known != UNORDERED || sections[a].input == sections[b].input)
        return known;
    return sections[a].input == ahead ? PRECEDES : sections[b].input == ahead ? FOLLOWS : UNORDERED;
}

/* The claim that is known to precede all others of the list, or of those with this signature. */
static uint32_t first_of(const struct contest *contest, const row_list *claims, const struct name *signature)
{
    uint32_t first = NO_ROW;
    vector_each (row, claims)
        if ((!signature || signature_of_claim(contest, *row) == signature) &&
            (first == NO_ROW ||
             order_here(contest, section_of(contest, *row), section_of(contest, first)) == PRECEDES))
            first = *row;
    vector_each (row, claims)
        if (*row != first && (!signature || signature_of_claim(contest, *row) == signature) &&
            order_here(contest, section_of(contest, first), section_of(contest, *row)) != PRECEDES)
            return NO_ROW;
    return first;
}

/* The greatest weight among its definitions that have rivals. */
static uint64_t weight_of(const struct contest *contest, uint32_t claim)
{
    const struct link *link = contest->placer->link;
    uint64_t weight = 0;
    each_defined_symbol (row, link, placer_section(contest->placer, section_of(contest, claim))) {
        const struct name *name = name_of(&contest->placer->names, link, row);
        if (name && !name_has_one_definition(name))
            weight = larger_of(weight, definition_weight(link, &link->symbols.items[row]));
    }
    return weight;
}

/* A member may have been traced only after its rivals made their claims. */
static void drop_outweighed(struct contest *contest)
{
    const struct placer *placer = contest->placer;
    uint64_t weight = 0;
    vector_each (row, &contest->claims)
        if (!signature_of_claim(contest, *row) && placer_claim(placer, *row)->certainty == CERTAINTY_RIVAL &&
            input_state_of(contest, *row)->is_traced)
            weight = larger_of(weight, weight_of(contest, *row));
    if (!weight)
        return;
    uint32_t kept = 0;
    vector_each (row, &contest->claims)
        if (placer_claim(placer, *row)->certainty != CERTAINTY_RIVAL || signature_of_claim(contest, *row) ||
            weight_of(contest, *row) >= weight)
            contest->claims.items[kept++] = *row;
    contest->claims.count = kept;
}

/* The first weak or common definition wins too, among those of equal weight. */
static bool first_wins(const struct contest *contest)
{
    vector_each (row, &contest->allowed) {
        const struct input_section *section = placer_section(contest->placer, section_of(contest, *row));
        const bool is_live = placer_claim(contest->placer, *row)->certainty == CERTAINTY_FIRM ||
                             section_outlives_gc(contest->placer->link, section);
        const bool is_twin = is_live && section->type != SHT_NOBITS;
        const bool is_rival = section->group == NO_ROW &&
                              placer_claim(contest->placer, *row)->certainty == CERTAINTY_RIVAL &&
                              weight_of(contest, *row) != UINT64_MAX &&
                              weight_of(contest, *row) == weight_of(contest, contest->allowed.items[0]);
        if (!is_twin && !is_rival && section->group == NO_ROW)
            return false;
        /* gold does not always keep the first of twins that it sorts apart. */
        if (contest->placer->link->output.linker == LINKER_GOLD &&
            order_bucket(contest->placer->link, section) !=
                order_bucket(contest->placer->link,
                             placer_section(contest->placer, section_of(contest, contest->allowed.items[0]))))
            return false;
    }
    return contest->trusts_first;
}

/* An earlier copy should have won, whether or not it has a claim here. If only its address speaks against it,
 * it may have been moved. */
static bool is_preceded(const struct contest *contest, uint32_t winner)
{
    const struct placer *placer = contest->placer;
    const struct name *signature = signature_of_claim(contest, winner);
    const struct input_section *section = placer_section(placer, section_of(contest, winner));
    if (!signature || signature->kept_group == section->group)
        return false;
    const bool is_loose = placer_claim(placer, winner)->certainty < CERTAINTY_RIVAL;
    each_group(group, &placer->names, signature)
    {
        const uint32_t input = placer_section(placer, group)->input;
        if (placer->inputs[input].is_traced &&
            order_of_inputs(contest->order, input, section->input) == PRECEDES &&
            (is_loose || unwind_allows(&contest->window, group)))
            return true;
        if (is_loose && input != section->input && order_may_have_taken(contest->order, placer, input) &&
            order_here(contest, section_of(contest, winner), group) == UNORDERED &&
            window_allows(&contest->window, group))
            return true;
    }
    return false;
}

static bool are_copies(const struct contest *contest)
{
    const struct name *signature = signature_of_claim(contest, contest->claims.items[0]);
    vector_each (row, &contest->claims)
        if (signature_of_claim(contest, *row) != signature)
            return false;
    return signature;
}

/* mold removes the symbols of what it folds. */
static void keep_mold_survivors(struct contest *contest)
{
    uint32_t kept = 0;
    vector_each (row, &contest->claims)
        if (placer_claim(contest->placer, *row)->evidence == EVIDENCE_SYMBOL &&
            placer_claim(contest->placer, *row)->certainty >= CERTAINTY_RIVAL)
            kept++;
    if (!kept || contest->placer->link->output.linker != LINKER_MOLD)
        return;
    kept = 0;
    vector_each (row, &contest->allowed)
        if (placer_claim(contest->placer, *row)->evidence == EVIDENCE_SYMBOL)
            contest->allowed.items[kept++] = *row;
    contest->allowed.count = kept;
}

/* Of twins, gold keeps the most aligned. */
static void keep_gold_survivors(struct contest *contest)
{
    const struct placer *placer = contest->placer;
    unsigned most = 0;
    if (placer->link->output.linker != LINKER_GOLD || !contest->allowed.count || are_copies(contest))
        return;
    vector_each (row, &contest->allowed)
        if (placer_claim(placer, *row)->certainty >= CERTAINTY_FIRM || signature_of_claim(contest, *row) ||
            section_outlives_gc(placer->link, placer_section(placer, section_of(contest, *row))))
            most =
                (unsigned)larger_of(most, placer_section(placer, section_of(contest, *row))->alignment_log2);
    uint32_t kept = 0;
    vector_each (row, &contest->allowed)
        if (placer_claim(placer, *row)->certainty < CERTAINTY_RIVAL ||
            placer_section(placer, section_of(contest, *row))->alignment_log2 >= most)
            contest->allowed.items[kept++] = *row;
    contest->allowed.count = kept;
}

static uint32_t choose_winner(struct contest *contest)
{
    keep_allowed(contest);
    keep_mold_survivors(contest);
    keep_gold_survivors(contest);
    if (!contest->allowed.count || (contest->allowed.count > 1 && !first_wins(contest)))
        return NO_ROW;
    const uint32_t winner = first_of(contest, &contest->allowed, NULL);
    return winner == NO_ROW || is_preceded(contest, winner) ? NO_ROW : winner;
}

/* Groups of different signatures may define one name. The loser is then no twin, and lies elsewhere. */
static bool lost_a_name(const struct placer *placer, const struct input_section *section)
{
    each_defined_symbol (row, placer->link, section) {
        const struct name *name = name_of(&placer->names, placer->link, row);
        if (!name)
            continue;
        each_definition(other, &placer->names,
                        name) if (placer->sections[placer->link->symbols.items[other].section].placement !=
                                  NO_ROW) return true;
    }
    return false;
}

static void deal_with_loser(struct contest *contest, uint32_t row, uint32_t winner)
{
    struct placer *placer = contest->placer;
    const struct claim *claim = placer_claim(placer, row);
    const struct input_section *section = placer_section(placer, claim->section);
    const struct name *signature = signature_of_claim(contest, row);
    if (placer->sections[claim->section].placement == row)
        return;
    const bool may_be_twin = placer->link->output.linker != LINKER_BFD && section->type != SHT_NOBITS &&
                             (section->flags & SHF_ALLOC) && claim->certainty >= CERTAINTY_RIVAL &&
                             claim_size(placer, claim) == claim_size(placer, placer_claim(placer, winner));
    const bool is_own =
        claim->certainty == CERTAINTY_FIRM || (signature && signature->kept_group == section->group);
    if (!may_be_twin || (!is_own && (!signature || lost_a_name(placer, section)))) {
        claims_overrule(placer, row);
        return;
    }
    placer->link->saw_icf = true;
    if (is_own || (contest->trusts_first && first_of(contest, &contest->claims, signature) == row))
        claims_fold(placer, row);
    else
        placer->sites.items[claim->site].is_open = true;
}

static void award(struct contest *contest, const struct tenant *tenant, uint32_t winner)
{
    struct placer *placer = contest->placer;
    struct site *site = &placer->sites.items[tenant->site];
    claims_place(placer, winner);
    site->is_open = false;
    bool is_gathered = false;
    each_claim_at(row, placer, site)
    {
        if (row == winner || !claim_is_alive(placer, row))
            continue;
        if (!is_gathered) {
            contest->window = window_around(placer, contest->layout, contest->order, tenant);
            gather(contest, tenant, CERTAINTY_POSITIONED);
        }
        is_gathered = true;
        deal_with_loser(contest, row, winner);
    }
}

/* It only reads, so that threads can share the sites. */
static uint32_t find_strong_winner(struct contest *contest, const struct tenant *tenant)
{
    const struct placer *placer = contest->placer;
    uint32_t winner = placer->sites.items[tenant->site].owner;
    if (tenant->certainty == CERTAINTY_STATED)
        return winner;
    gather(contest, tenant, CERTAINTY_POSITIONED);
    drop_outweighed(contest);
    if (contest->claims.count != 1 && !contest->trusts_first)
        return NO_ROW;
    if (contest->claims.count != 1)
        contest->window = window_around(placer, contest->layout, contest->order, tenant);
    winner = contest->claims.count == 1 ? contest->claims.items[0] : choose_winner(contest);
    return winner != NO_ROW && count_living_claims(placer, section_of(contest, winner),
                                                   placer_claim(placer, winner)->certainty) == 1
               ? winner
               : NO_ROW;
}

struct judging {
    const struct contest *contest;
    row_list tenants;
    uint32_t *winners;
};

static void judge_batch(void *context, uint32_t batch, unsigned worker)
{
    (void)worker;
    const struct judging *judging = context;
    struct contest contest = *judging->contest;
    const uint64_t end = smaller_of((uint64_t)(batch + 1) * SITES_IN_BATCH, judging->tenants.count);
    for (uint32_t at = batch * SITES_IN_BATCH; at < end; at++)
        judging->winners[at] =
            find_strong_winner(&contest, &contest.layout->tenants.items[judging->tenants.items[at]]);
    vector_free(&contest.claims);
    vector_free(&contest.allowed);
}

static void decide_strong_sites(struct contest *contest)
{
    struct placer *placer = contest->placer;
    const struct tenant *tenants = contest->layout->tenants.items;
    struct judging judging = {.contest = contest};
    for (uint32_t at = 0; at < contest->layout->tenants.count; at++)
        if (tenants[at].is_open && tenants[at].certainty >= CERTAINTY_RIVAL &&
            (contest->trusts_first || tenants[at].section != NO_ROW))
            vector_push(&judging.tenants, at);
    judging.winners = memory_resize(NULL, judging.tenants.count, sizeof *judging.winners);
    parallel_for(placer->jobs, (judging.tenants.count + SITES_IN_BATCH - 1) / SITES_IN_BATCH, judge_batch,
                 &judging);
    for (uint32_t at = 0; at < judging.tenants.count; at++) {
        const struct tenant *tenant = &tenants[judging.tenants.items[at]];
        const uint32_t owner = placer->sites.items[tenant->site].owner;
        if (judging.winners[at] != NO_ROW && claim_is_alive(placer, judging.winners[at]))
            award(contest, tenant, judging.winners[at]);
        else if (owner != NO_ROW)
            claims_unplace(placer, owner);
    }
    vector_free(&judging.tenants);
    free(judging.winners);
}

/* A claim out of position is dropped only in favour of another: alone, it may have been moved there. */
static void prune(struct contest *contest, const struct tenant *tenant)
{
    struct placer *placer = contest->placer;
    gather(contest, tenant, CERTAINTY_LOOSE);
    vector_each (row, &contest->claims) {
        const struct claim *claim = placer_claim(placer, *row);
        const bool has_alternative = count_living_claims(placer, claim->section, claim->certainty) > 1;
        if (has_alternative && !window_allows(&contest->window, claim->section))
            claims_overrule(placer, *row);
    }
}

static bool is_convincing(const struct contest *contest, uint32_t row)
{
    const struct placer *placer = contest->placer;
    const struct claim *claim = placer_claim(placer, row);
    const struct input_section *section = placer_section(placer, claim->section);
    if (count_living_claims(placer, claim->section, claim->certainty) > 1 ||
        count_living_claims(placer, claim->section, CERTAINTY_RIVAL))
        return false;
    if (!input_state_of(contest, row)->is_pulled)
        return claim->is_distinctive && section->size >= MIN_UNPULLED_SIZE &&
               !input_is_displaced(placer, section->input);
    return claim->is_distinctive || claim->certainty == CERTAINTY_POSITIONED ||
           claim->evidence == EVIDENCE_ORDER ||
           (claim->evidence == EVIDENCE_SYMBOL && section->type != SHT_NOBITS);
}

static bool has_copies(const struct contest *contest, uint32_t claim)
{
    return placer_has_copies(contest->placer, placer_section(contest->placer, section_of(contest, claim)));
}

static void decide_loose(struct contest *contest, const struct tenant *tenant)
{
    if (tenant->is_blocked)
        return;
    gather(contest, tenant, tenant->certainty);
    if (!contest->claims.count || (!contest->trusts_first && (contest->claims.count > 1 ||
                                                              has_copies(contest, contest->claims.items[0]))))
        return;
    const bool is_identified = contest->claims.count == 1 &&
                               placer_claim(contest->placer, contest->claims.items[0])->reaches_own_input;
    const uint32_t winner = is_identified ? contest->claims.items[0] : choose_winner(contest);
    if (winner != NO_ROW && (is_identified || contest->allowed.count == 1 || are_copies(contest)) &&
        is_convincing(contest, winner)) {
        struct claim *claim = placer_claim(contest->placer, winner);
        if (contest->claims.count > 1 || (!claim->is_distinctive && claim->evidence == EVIDENCE_CONTENT))
            claim->evidence = EVIDENCE_ORDER;
        award(contest, tenant, winner);
    }
}

typedef void contest_step(struct contest *contest, const struct tenant *tenant);

static void take_open_sites(struct contest *contest, contest_step *step, enum certainty most)
{
    vector_each (tenant, &contest->layout->tenants) {
        if (!tenant->is_open || tenant->certainty > most ||
            !contest->placer->sites.items[tenant->site].is_open)
            continue;
        contest->window = window_around(contest->placer, contest->layout, contest->order, tenant);
        step(contest, tenant);
    }
}

void contests_decide(struct placer *placer, const struct layout *layout, const struct link_order *order,
                     bool trusts_first)
{
    struct contest contest = {
        .placer = placer, .layout = layout, .order = order, .trusts_first = trusts_first};
    decide_strong_sites(&contest);
    if (trusts_first)
        take_open_sites(&contest, prune, CERTAINTY_RIVAL);
    take_open_sites(&contest, decide_loose, CERTAINTY_POSITIONED);
    vector_free(&contest.claims);
    vector_free(&contest.allowed);
}
