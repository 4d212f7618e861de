#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/place/order/usage.h"
#include "core/place/solve/claims.h"
#include "core/place/solve/solver.h"
#include "core/place/solve/winner.h"

enum {
    /* What it takes for bytes alone to show that an input was linked which nothing asked for. */
    MIN_UNASKED_SIZE = 32,
    PLACES_IN_BATCH = 512
};

struct ruling {
    uint32_t winner;
    bool has_only_copies;
};

/* Groups of different signatures may define one name. The loser is then no twin, and lies elsewhere. */
static bool lost_a_name(const struct placer *placer, const struct input_section *section)
{
    each_defined_symbol (row, placer->link, section) {
        const struct name *name = name_of(&placer->names, placer->link, row);
        if (name && name->kept_definition != NO_ROW)
            return true;
    }
    return false;
}

/* A loser that is known to be at this place was folded onto the winner. */
static void deal_with_loser(struct placer *placer, const struct contest *contest, uint32_t row,
                            uint32_t winner)
{
    const struct claim *claim = placer_claim(placer, row);
    const struct input_section *section = placer_section(placer, claim->section);
    const struct name *signature =
        section->group == NO_ROW ? NULL : signature_of(&placer->names, placer->link, section->group);
    const bool may_be_twin = !traits_of(placer->link)->lacks_icf && section->kind != SECTION_ZEROS &&
                             (section->flags & FLAG_LOADED) && claim->certainty >= CERTAINTY_RIVAL &&
                             claim_size(placer, claim) == claim_size(placer, placer_claim(placer, winner));
    const bool is_own =
        claim->certainty == CERTAINTY_FIRM || (signature && signature->kept_group == section->group);
    const struct input_section *kept = placer_section(placer, placer_claim(placer, winner)->section);
    if (signature && placer->link->inputs.items[kept->input].kind == INPUT_MISSING &&
        text_equals(kept->name, section->name)) {
        /* The map gives no groups, but that is the copy of an object that is gone. */
        each_group (group, &placer->names, signature)
            placer->sections[group].is_lost = true;
        return;
    }
    if (!may_be_twin || (!is_own && (!signature || lost_a_name(placer, section)))) {
        claims_overrule(placer, row);
        return;
    }
    placer->link->saw_icf = true;
    if (is_own || (contest->trusts_first && contest_first_copy(contest, signature) == row))
        claims_fold(placer, row);
    else
        placer->places.items[claim->place].is_open = true;
}

static void award(struct placer *placer, struct contest *contest, const struct extent *extent,
                  struct ruling ruling)
{
    struct place *place = &placer->places.items[extent->place];
    claims_place(placer, ruling.winner);
    place->is_open = false;
    if (ruling.has_only_copies)
        return;
    bool is_gathered = false;
    each_claim_at (row, placer, place) {
        if (!claim_is_alive(placer, row) ||
            placer->sections[placer_claim(placer, row)->section].placement == row)
            continue;
        if (!is_gathered) {
            contest_look_around(contest, extent);
            contest_gather(contest, extent, CERTAINTY_POSITIONED);
        }
        is_gathered = true;
        deal_with_loser(placer, contest, row, ruling.winner);
    }
}

static bool has_no_better_place(const struct placer *placer, uint32_t row)
{
    const struct claim *claim = placer_claim(placer, row);
    return count_living_claims(placer, claim->section, claim->certainty) == 1;
}

static uint32_t find_strong_winner(struct contest *contest, const struct extent *extent)
{
    uint32_t winner = contest->placer->places.items[extent->place].owner;
    if (extent->certainty == CERTAINTY_STATED)
        return winner;
    contest_gather(contest, extent, CERTAINTY_POSITIONED);
    winner = contest->contenders.count == 1 ? contest->contenders.items[0].claim : NO_ROW;
    if (contest->contenders.count > 1 && contest->trusts_first) {
        contest_look_around(contest, extent);
        winner = contest_winner(contest);
    }
    return winner != NO_ROW && has_no_better_place(contest->placer, winner) ? winner : NO_ROW;
}

/* Other copies of the winner's group lose with their group, and need no visit. */
static bool has_only_copies(const struct placer *placer, const struct extent *extent, uint32_t winner)
{
    const uint32_t group = placer->sections[placer_claim(placer, winner)->section].group;
    const struct name *signature = group == NO_ROW ? NULL : signature_of(&placer->names, placer->link, group);
    each_claim_at (row, placer, &placer->places.items[extent->place]) {
        const uint32_t other = placer->sections[placer_claim(placer, row)->section].group;
        if (row != winner && (other == NO_ROW || other == group ||
                              signature_of(&placer->names, placer->link, other) != signature))
            return false;
    }
    return true;
}

struct judging {
    const struct contest *blank;
    row_list extents;
    struct ruling *rulings;
};

static void judge_batch(void *context, uint32_t batch, unsigned worker)
{
    (void)worker;
    const struct judging *judging = context;
    struct contest contest = *judging->blank;
    const uint64_t end = smaller_of((uint64_t)(batch + 1) * PLACES_IN_BATCH, judging->extents.count);
    for (uint32_t at = batch * PLACES_IN_BATCH; at < end; at++) {
        const struct extent *extent = &contest.layout->extents.items[judging->extents.items[at]];
        const uint32_t winner = find_strong_winner(&contest, extent);
        judging->rulings[at] =
            (struct ruling){winner, winner != NO_ROW && has_only_copies(contest.placer, extent, winner)};
    }
    vector_free(&contest.contenders);
}

static void decide_strong_places(struct placer *placer, struct contest *contest)
{
    const struct extent *extents = contest->layout->extents.items;
    struct judging judging = {.blank = contest};
    for (uint32_t at = 0; at < contest->layout->extents.count; at++)
        if (extents[at].is_open && extents[at].certainty >= CERTAINTY_RIVAL &&
            (contest->trusts_first || extents[at].section != NO_ROW))
            vector_push(&judging.extents, at);
    judging.rulings = memory_zeroed(judging.extents.count, sizeof *judging.rulings);
    parallel_for(placer->jobs, (judging.extents.count + PLACES_IN_BATCH - 1) / PLACES_IN_BATCH, judge_batch,
                 &judging);
    for (uint32_t at = 0; at < judging.extents.count; at++) {
        const struct extent *extent = &extents[judging.extents.items[at]];
        const uint32_t owner = placer->places.items[extent->place].owner;
        const struct ruling ruling = judging.rulings[at];
        if (ruling.winner != NO_ROW && claim_is_alive(placer, ruling.winner))
            award(placer, contest, extent, ruling);
        else if (owner != NO_ROW)
            claims_unplace(placer, owner);
    }
    vector_free(&judging.extents);
    free(judging.rulings);
}

/* A claim out of position is dropped only in favour of another: alone, it may have been moved there. */
static void prune(struct placer *placer, struct contest *contest, const struct extent *extent)
{
    contest_gather(contest, extent, CERTAINTY_LOOSE);
    contest_look_around(contest, extent);
    vector_each (contender, &contest->contenders)
        if (!has_no_better_place(placer, contender->claim) &&
            !window_allows(&contest->window, contender->row))
            claims_overrule(placer, contender->claim);
}

static bool is_convincing(const struct placer *placer, const struct extent *extent, uint32_t row)
{
    const struct claim *claim = placer_claim(placer, row);
    const struct input_section *section = placer_section(placer, claim->section);
    if (!has_no_better_place(placer, row))
        return false;
    if (!placer->inputs[section->input].may_be_linked)
        return claim->is_distinctive && section->size >= MIN_UNASKED_SIZE &&
               (placer->inputs[section->input].contributes || !input_is_displaced(placer, section->input));
    return claim->is_distinctive || extent->is_in_run || claim->certainty == CERTAINTY_POSITIONED ||
           (claim->evidence == EVIDENCE_SYMBOL && section->kind != SECTION_ZEROS);
}

static uint32_t find_loose_winner(struct contest *contest, const struct extent *extent)
{
    contest_gather(contest, extent, extent->certainty);
    const struct contender *first = contest->contenders.items;
    const uint32_t count = contest->contenders.count;
    if (!count ||
        (!contest->trusts_first && (count > 1 || placer_has_copies(contest->placer, first->section))))
        return NO_ROW;
    if (count == 1 && placer_claim(contest->placer, first->claim)->reaches_own_input)
        return first->claim;
    contest_look_around(contest, extent);
    const uint32_t winner = contest_winner(contest);
    return contest_count_allowed(contest) == 1 || contest_is_of_copies(contest) ? winner : NO_ROW;
}

static void decide_loose(struct placer *placer, struct contest *contest, const struct extent *extent)
{
    const uint32_t winner = extent->is_blocked ? NO_ROW : find_loose_winner(contest, extent);
    if (winner == NO_ROW || !is_convincing(placer, extent, winner))
        return;
    struct claim *claim = placer_claim(placer, winner);
    claim->is_distinctive |= extent->is_in_run;
    if (contest->contenders.count > 1 || (!claim->is_distinctive && claim->evidence == EVIDENCE_CONTENT))
        claim->evidence = EVIDENCE_ORDER;
    award(placer, contest, extent, (struct ruling){winner, false});
}

static bool is_undecided(const struct placer *placer, const struct extent *extent, enum certainty most)
{
    return extent->is_open && extent->certainty <= most && placer->places.items[extent->place].is_open;
}

void contests_decide(struct placer *placer, const struct layout *layout, const struct link_order *order,
                     bool trusts_first)
{
    struct contest contest = {
        .placer = placer, .layout = layout, .order = order, .trusts_first = trusts_first};
    decide_strong_places(placer, &contest);
    vector_each (extent, &layout->extents)
        if (trusts_first && is_undecided(placer, extent, CERTAINTY_RIVAL))
            prune(placer, &contest, extent);
    vector_each (extent, &layout->extents)
        if (is_undecided(placer, extent, CERTAINTY_POSITIONED))
            decide_loose(placer, &contest, extent);
    vector_free(&contest.contenders);
}
