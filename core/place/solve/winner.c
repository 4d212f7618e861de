/* Every linker keeps the first copy of a COMDAT group that it meets, and ICF keeps the first of its twins.
 * So among equal claims the first in link order wins, provided that the place lies where that input's
 * sections do. Other claims, as of two identical statics, are told apart by position alone. */
#include "core/place/solve/winner.h"

#include "core/place/order/usage.h"
#include "core/place/solve/claims.h"

#define keep_contenders(contest, item, condition)                                                            \
    do {                                                                                                     \
        uint32_t kept = 0;                                                                                   \
        vector_each (item, &(contest)->contenders)                                                           \
            if (condition)                                                                                   \
                (contest)->contenders.items[kept++] = *(item);                                               \
        (contest)->contenders.count = kept;                                                                  \
    } while (0)

static bool wins_if_last(const struct contest *contest, const struct contender *contender)
{
    return traits_of(contest->placer->link)->keeps_last_common && contender->section->index == COMMON_INDEX;
}

/* A member that the replay has not reached comes too late to win against one that it has. */
static bool was_taken(const struct contest *contest, const struct contender *contender, bool any_replayed)
{
    const uint32_t input = contender->section->input;
    if (contender->certainty >= CERTAINTY_FIRM || placer_takes_part(contest->placer, input) ||
        wins_if_last(contest, contender))
        return true;
    return order_may_have_taken(contest->order, contest->placer, input) &&
           (!any_replayed || contest->order->ranks[input].is_replayed);
}

static void drop_untaken(struct contest *contest, bool is_strong)
{
    bool any_replayed = false;
    bool any_taken = false;
    vector_each (contender, &contest->contenders)
        any_replayed |= is_strong && contest->order->ranks[contender->section->input].is_replayed;
    vector_each (contender, &contest->contenders)
        any_taken = any_taken || was_taken(contest, contender, any_replayed);
    if (any_taken)
        keep_contenders(contest, contender, was_taken(contest, contender, any_replayed));
}

static bool is_plain_rival(const struct contender *contender)
{
    return contender->certainty == CERTAINTY_RIVAL && !contender->signature;
}

/* The greatest weight among its definitions that have rivals. */
static uint64_t weight_of(const struct contest *contest, const struct contender *contender)
{
    const struct link *link = contest->placer->link;
    uint64_t weight = 0;
    each_defined_symbol (row, link, contender->section) {
        const struct name *name = name_of(&contest->placer->names, link, row);
        if (name && !name_has_one_definition(name))
            weight = larger_of(weight, definition_weight(link, &link->symbols.items[row]));
    }
    return weight;
}

/* A member may have been seen to contribute only after its rivals made their claims. */
static void drop_outweighed(struct contest *contest)
{
    uint64_t weight = 0;
    vector_each (contender, &contest->contenders)
        if (!contender->signature && contender->certainty >= CERTAINTY_RIVAL &&
            placer_takes_part(contest->placer, contender->section->input))
            weight = larger_of(weight, weight_of(contest, contender));
    if (weight)
        keep_contenders(contest, contender,
                        !is_plain_rival(contender) || weight_of(contest, contender) >= weight);
}

void contest_gather(struct contest *contest, const struct extent *extent, enum certainty least)
{
    const struct placer *placer = contest->placer;
    contest->contenders.count = 0;
    each_claim_at (row, placer, &placer->places.items[extent->place]) {
        const struct claim *claim = placer_claim(placer, row);
        if (claim->certainty < least || !claim_is_alive(placer, row))
            continue;
        const struct input_section *section = placer_section(placer, claim->section);
        const struct name *signature =
            section->group == NO_ROW ? NULL : signature_of(&placer->names, placer->link, section->group);
        vector_push(&contest->contenders,
                    (struct contender){section, signature, row, claim->section, claim->certainty, true});
    }
    if (contest->contenders.count > 1 && contest->trusts_first) {
        drop_untaken(contest, extent->certainty >= CERTAINTY_RIVAL);
        drop_outweighed(contest);
    }
}

void contest_look_around(struct contest *contest, const struct extent *extent)
{
    contest->window = window_around(contest->placer, contest->layout, contest->order, extent);
}

uint32_t contest_count_allowed(const struct contest *contest)
{
    uint32_t count = 0;
    vector_each (contender, &contest->contenders)
        count += contender->is_allowed;
    return count;
}

bool contest_is_of_copies(const struct contest *contest)
{
    vector_each (contender, &contest->contenders)
        if (!contender->signature || contender->signature != contest->contenders.items[0].signature)
            return false;
    return true;
}

/* Where no contender's address fits, the function was moved, and .eh_frame alone decides. */
static void apply_position(struct contest *contest)
{
    vector_each (contender, &contest->contenders)
        contender->is_allowed = window_allows(&contest->window, contender->row);
    if (contest_count_allowed(contest) || !window_has_unwind(&contest->window))
        return;
    vector_each (contender, &contest->contenders)
        contender->is_allowed = unwind_allows(&contest->window, contender->row);
}

static void allow_only_named(struct contest *contest)
{
    const struct placer *placer = contest->placer;
    bool any_shown = false;
    vector_each (contender, &contest->contenders)
        any_shown |= claim_shows_survivor(placer, placer_claim(placer, contender->claim));
    vector_each (contender, &contest->contenders)
        contender->is_allowed &=
            !any_shown || claim_shows_survivor(placer, placer_claim(placer, contender->claim));
}

static bool is_live_twin(const struct contest *contest, const struct contender *contender)
{
    return contender->section->kind != SECTION_ZEROS &&
           (contender->certainty >= CERTAINTY_FIRM ||
            section_outlives_gc(contest->placer->link, contender->section));
}

static void allow_only_most_aligned(struct contest *contest)
{
    uint64_t most = 0;
    if (contest_is_of_copies(contest))
        return;
    vector_each (contender, &contest->contenders)
        if (contender->is_allowed && (contender->signature || is_live_twin(contest, contender)))
            most = larger_of(most, section_alignment(contender->section));
    vector_each (contender, &contest->contenders)
        contender->is_allowed &=
            contender->certainty < CERTAINTY_RIVAL || section_alignment(contender->section) >= most;
}

/* The first weak or common definition wins too, among those of equal weight. */
static bool first_wins(const struct contest *contest)
{
    const struct link *link = contest->placer->link;
    const struct contender *model = NULL;
    vector_each (contender, &contest->contenders) {
        if (!contender->is_allowed)
            continue;
        model = model ? model : contender;
        const uint64_t weight = is_plain_rival(contender) ? weight_of(contest, contender) : UINT64_MAX;
        if (!contender->signature && !is_live_twin(contest, contender) &&
            (weight == UINT64_MAX || weight != weight_of(contest, model)))
            return false;
        if (traits_of(link)->parts_buckets &&
            order_bucket(link, contender->section) != order_bucket(link, model->section))
            return false;
    }
    return contest->trusts_first;
}

/* Any other input whose section could be at this place comes after the input of the section just ahead. */
static enum precedence order_here(const struct contest *contest, uint32_t a, uint32_t b)
{
    const struct link *link = contest->placer->link;
    const struct input_section *sections = link->sections.items;
    const struct window *window = &contest->window;
    const enum precedence known = order_of_sections(contest->order, a, b);
    if (known != UNORDERED || sections[a].input == sections[b].input)
        return known;
    uint32_t ahead = window->input_before;
    if (ahead == NO_ROW && window->before_count &&
        order_bucket(link, &sections[window->before[0]]) == order_bucket(link, &sections[a]))
        ahead = sections[window->before[0]].input;
    return sections[a].input == ahead ? PRECEDES : sections[b].input == ahead ? FOLLOWS : UNORDERED;
}

static bool is_among(const struct contender *contender, const struct name *signature)
{
    return signature ? contender->signature == signature : contender->is_allowed;
}

/* The one that is known to precede the others of that signature or, without one, the other allowed ones. */
static const struct contender *first_of(const struct contest *contest, const struct name *signature)
{
    const struct contender *first = NULL;
    vector_each (contender, &contest->contenders)
        if (is_among(contender, signature) &&
            (!first || order_here(contest, contender->row, first->row) == PRECEDES))
            first = contender;
    vector_each (contender, &contest->contenders)
        if (first && contender != first && is_among(contender, signature) &&
            order_here(contest, first->row, contender->row) != PRECEDES)
            return NULL;
    return first;
}

/* Whether another definition of its name may have won, although it lies further on. If position rules that
 * one out, it could only have been folded onto a twin. */
static bool may_have_lost_to_later(const struct contest *contest, const struct contender *first,
                                   bool may_be_folded)
{
    vector_each (contender, &contest->contenders)
        may_be_folded |= contender->is_allowed && contender->signature != first->signature;
    vector_each (contender, &contest->contenders)
        if (contender != first && contender->signature == first->signature &&
            (first->signature || is_plain_rival(first)) && (contender->is_allowed || may_be_folded) &&
            order_may_have_won(contest->order, contender->section->input, first->section->input))
            return true;
    return false;
}

uint32_t contest_first_copy(const struct contest *contest, const struct name *signature)
{
    const struct contender *first = first_of(contest, signature);
    return first && !may_have_lost_to_later(contest, first, true) ? first->claim : NO_ROW;
}

/* An earlier copy should have won, whether or not it has a claim here. If only its address speaks against it,
 * it may have been moved. */
static bool is_preceded(const struct contest *contest, const struct contender *winner)
{
    const struct placer *placer = contest->placer;
    const bool is_loose = winner->certainty < CERTAINTY_RIVAL;
    if (!winner->signature || winner->signature->kept_group == winner->section->group)
        return false;
    each_group (group, &placer->names, winner->signature) {
        const uint32_t input = placer_section(placer, group)->input;
        if (placer->inputs[input].contributes &&
            order_of_inputs(contest->order, input, winner->section->input) == PRECEDES &&
            !order_may_have_won(contest->order, winner->section->input, input) &&
            (is_loose || unwind_allows(&contest->window, group)))
            return true;
        if (is_loose && input != winner->section->input &&
            order_may_have_taken(contest->order, placer, input) &&
            order_here(contest, winner->row, group) == UNORDERED && window_allows(&contest->window, group))
            return true;
    }
    return false;
}

/* Beside a live twin, the definition that won the name may have been folded, and then its position says
 * nothing. */
static bool may_have_lost_name(const struct contest *contest, const struct contender *winner)
{
    bool has_twin = false;
    bool has_earlier_rival = false;
    vector_each (contender, &contest->contenders) {
        has_twin |= contender->is_allowed && is_live_twin(contest, contender);
        has_earlier_rival |= contender != winner && is_plain_rival(contender) &&
                             order_here(contest, winner->row, contender->row) != PRECEDES;
    }
    return is_plain_rival(winner) && has_twin && has_earlier_rival;
}

uint32_t contest_winner(struct contest *contest)
{
    const struct linker_traits *traits = traits_of(contest->placer->link);
    apply_position(contest);
    if (contest->contenders.count > 1 && wins_if_last(contest, contest->contenders.items))
        return NO_ROW;
    if (traits->drops_folded_symbols)
        allow_only_named(contest);
    if (traits->keeps_most_aligned_twin)
        allow_only_most_aligned(contest);
    if (contest_count_allowed(contest) > 1 && !first_wins(contest))
        return NO_ROW;
    const struct contender *winner = first_of(contest, NULL);
    return winner && !is_preceded(contest, winner) && !may_have_lost_name(contest, winner) &&
                   !may_have_lost_to_later(contest, winner, false)
               ? winner->claim
               : NO_ROW;
}
