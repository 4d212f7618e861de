#include "core/base/memory.h"
#include "core/place/image/padding.h"
#include "core/place/order/proven_order.h"
#include "core/place/review/review.h"
#include "core/place/solve/claims.h"
#include "core/place/verify/verify.h"

enum {
    /* Past these, a section counts as having a twin or a rival without being tried. */
    MAX_TWINS_TRIED = 4096,
    MAX_TRIES_PER_EXTENT = 64,
    MIN_TRIES = 1 << 22,
    /* In a section that keeps link order, only near twins can have changed places. */
    NEAR_TWINS = 4
};

struct review {
    struct placer *placer;
    struct layout *layout;
    struct proven_order order;
    struct section_buffer *buffer;
    row_list unplaced;              /* the sections that may be in the output */
    struct number_table first_like; /* extents by their owner's likeness, last first */
    uint32_t *next_like;
    bool *is_guess, *has_rival; /* by extent */
    uint64_t tries_left;
};

static const struct claim *claim_of(const struct review *review, const struct extent *extent)
{
    return placer_claim(review->placer, review->placer->places.items[extent->place].owner);
}

/* No symbol or relocation says that its owner is there. */
static bool is_guess(const struct review *review, const struct extent *extent)
{
    return review->is_guess[extent - review->layout->extents.items];
}

static bool is_aligned(const struct review *review, uint32_t row, const struct extent *extent)
{
    return image_address(&review->placer->image, extent->location) %
               section_alignment(placer_section(review->placer, row)) ==
           0;
}

/* A folded section need not be aligned, and one in its own place must be. */
static bool fits(struct review *review, uint32_t row, const struct extent *extent)
{
    const struct input_section *section = placer_section(review->placer, row);
    const uint32_t expected = section->family ? NO_ROW : placer_expected_output(review->placer, section);
    if (!placer_family_fits(review->placer, section, location_output(extent->location)) ||
        (expected != NO_ROW && expected != location_output(extent->location)))
        return false;
    if (!review->tries_left)
        return true;
    review->tries_left--;
    return verify(review->placer, review->buffer, strict_trial(row, extent->location)).matches;
}

static void list_unplaced(struct review *review, struct number_table *sizes)
{
    const struct placer *placer = review->placer;
    for (uint32_t row = 0; row < placer->link->sections.count; row++) {
        if (!placer->sections[row].may_be_live || !placer_is_sought(placer, row) ||
            (!traits_of(placer->link)->drops_folded_symbols && output_lacks_symbol_of(placer, row) &&
             placer->link->saw_gc))
            continue;
        vector_push(&review->unplaced, row);
        *number_table_slot(sizes, placer_section(placer, row)->size) = row;
    }
}

static void index_extents(struct review *review, const struct number_table *sizes)
{
    struct extent *extents = review->layout->extents.items;
    for (uint32_t at = 0; at < review->layout->extents.count; at++) {
        if (extents[at].section == NO_ROW)
            continue;
        layout_prefetch_owner(review->layout, review->placer, &extents[at]);
        review->is_guess[at] = (extents[at].is_open ? claim_of(review, &extents[at])->certainty
                                                    : extents[at].certainty) < CERTAINTY_RIVAL;
        const struct input_section *owner = placer_section(review->placer, extents[at].section);
        review->next_like[at] = NO_ROW;
        if (!is_guess(review, &extents[at]) &&
            (number_table_find(sizes, owner->size) == NO_ROW || !placer_may_fold(review->placer, owner)))
            continue;
        uint32_t *first = number_table_slot(&review->first_like, section_likeness(owner));
        review->next_like[at] = *first;
        if (*first != NO_ROW && is_guess(review, &extents[at]) && is_guess(review, &extents[*first]))
            review->order.is_disputed[at] = review->order.is_disputed[*first] = true;
        *first = at;
    }
}

/* The owner's symbol or a reference puts it here, but the bytes may be those of a twin that it was folded
 * onto. */
static bool may_be_survivor(struct review *review, uint32_t twin, const struct extent *extent)
{
    const struct placer *placer = review->placer;
    const struct claim *claim = claim_of(review, extent);
    const struct input_section *section = placer_section(placer, twin);
    if (claim->certainty == CERTAINTY_STATED || !placer_may_fold(placer, section) ||
        claim_shows_survivor(placer, claim) || output_lacks_symbol_of(placer, twin))
        return false;
    return twin_would_survive(placer->link, twin, extent->section,
                              proven_order_in_link(&review->order, twin, extent->section));
}

/* Where ICF keeps the most aligned twin, no order speaks for an owner against a live one that is more so. */
static bool order_excludes(struct review *review, uint32_t twin, uint32_t at)
{
    const struct placer *placer = review->placer;
    const struct input_section *section = placer_section(placer, twin);
    const struct input_section *owner = placer_section(placer, review->layout->extents.items[at].section);
    const bool outranks = traits_of(placer->link)->keeps_most_aligned_twin &&
                          section->alignment_log2 > owner->alignment_log2 &&
                          placer->inputs[section->input].contributes &&
                          !placer_may_be_collected(placer, twin) && placer_may_fold(placer, section);
    return !outranks && proven_order_excludes(&review->order, twin, at);
}

static void try_unplaced_twin(struct review *review, uint32_t twin, bool judges)
{
    struct placer *placer = review->placer;
    uint32_t at = number_table_find(&review->first_like, section_likeness(placer_section(placer, twin)));
    for (unsigned tries = 0; at != NO_ROW && tries < MAX_TWINS_TRIED; at = review->next_like[at], tries++) {
        const struct extent *extent = &review->layout->extents.items[at];
        if (!judges) {
            review->order.is_disputed[at] |= claim_of(review, extent)->certainty < CERTAINTY_STATED;
            continue;
        }
        const bool is_rival = !review->has_rival[at] &&
                              ((is_guess(review, extent) && !proven_order_fixes(&review->order, at)) ||
                               may_be_survivor(review, twin, extent)) &&
                              is_aligned(review, twin, extent) && !order_excludes(review, twin, at);
        const bool may_be_folded =
            !placer->sections[twin].has_twin && placer_may_fold(placer, placer_section(placer, twin));
        if ((is_rival || may_be_folded) && fits(review, twin, extent)) {
            placer->sections[twin].has_twin = true;
            review->has_rival[at] |= is_rival;
        }
    }
    placer->sections[twin].has_twin |= at != NO_ROW;
}

/* The contest for the place may have gone by neighbours that are in doubt now. */
static void try_folded_twins(struct review *review, uint32_t at, bool judges)
{
    const struct placer *placer = review->placer;
    const struct extent *extent = &review->layout->extents.items[at];
    each_claim_at (row, placer, &placer->places.items[extent->place]) {
        const uint32_t twin = placer_claim(placer, row)->section;
        if (placer->sections[twin].placement != row || twin == extent->section ||
            claim_of(review, extent)->certainty == CERTAINTY_STATED)
            continue;
        review->order.is_disputed[at] = true;
        review->has_rival[at] = review->has_rival[at] || (judges && may_be_survivor(review, twin, extent) &&
                                                          !order_excludes(review, twin, at));
    }
}

static void try_swaps(struct review *review, uint32_t at)
{
    const struct extent *extents = review->layout->extents.items;
    unsigned in_order = 0;
    unsigned tries = 0;
    for (uint32_t other = review->next_like[at];
         other != NO_ROW && in_order < NEAR_TWINS && tries++ < MAX_TRIES_PER_EXTENT;
         other = review->next_like[other]) {
        if (!is_guess(review, &extents[other]))
            continue;
        if (proven_order_in_output(&review->order, extents[other].section, extents[at].section,
                                   location_output(extents[at].location)) == PRECEDES) {
            in_order++;
            continue;
        }
        if (!proven_order_excludes(&review->order, extents[other].section, at) &&
            !proven_order_excludes(&review->order, extents[at].section, other) &&
            is_aligned(review, extents[other].section, &extents[at]) &&
            is_aligned(review, extents[at].section, &extents[other]) &&
            fits(review, extents[other].section, &extents[at]) &&
            fits(review, extents[at].section, &extents[other]))
            review->has_rival[at] = review->has_rival[other] = true;
    }
}

/* Two neighbours that are no twins can still change places if they are one run of equal bytes, as zeros are.
 */
static void try_turned_round(struct review *review, uint32_t at)
{
    const struct extent *first = &review->layout->extents.items[at];
    const struct extent *second =
        first->after == NO_ROW ? NULL : &review->layout->extents.items[first->after];
    if (!second || !is_guess(review, second) || !is_aligned(review, second->section, first) ||
        proven_order_in_output(&review->order, first->section, second->section,
                               location_output(first->location)) == PRECEDES)
        return;
    const uint64_t limit =
        second->after == NO_ROW ? UINT64_MAX : review->layout->extents.items[second->after].location;
    const struct extent moved = {
        .location =
            aligned_location(&review->placer->image, first->location + (second->end - second->location),
                             section_alignment(placer_section(review->placer, first->section)))};
    if (moved.location && moved.location + (first->end - first->location) <= limit &&
        fits(review, second->section, first) && fits(review, first->section, &moved))
        review->has_rival[at] = review->has_rival[first->after] = true;
}

/* So few bytes may also be the start of a section that is no twin, or its zeros. */
static void try_unlike(struct review *review, uint32_t at)
{
    const struct placer *placer = review->placer;
    const struct extent *extent = &review->layout->extents.items[at];
    uint32_t next = extent->after;
    for (unsigned steps = 0;
         next != NO_ROW && is_guess(review, &review->layout->extents.items[next]) && steps < NEAR_TWINS;
         steps++)
        next = review->layout->extents.items[next].after;
    const uint64_t room =
        (next == NO_ROW ? UINT64_MAX : review->layout->extents.items[next].location) - extent->location;
    /* Order put it behind a neighbour. If that is gone, it may be anywhere in the gap, or in the neighbour.
     */
    const uint32_t gap = layout_first_gap_past(review->layout, extent->location - 1);
    review->has_rival[at] |= claim_of(review, extent)->certainty == CERTAINTY_POSITIONED &&
                             gap < review->layout->gaps.count &&
                             review->layout->gaps.items[gap].end == extent->location &&
                             is_fill(&placer->image, extent->location, extent->end);
    const struct input_section *owner = placer_section(placer, extent->section);
    vector_each (row, &review->unplaced) {
        const struct input_section *section = placer_section(placer, *row);
        if (review->has_rival[at] || !review->tries_left)
            break;
        review->tries_left--;
        review->has_rival[at] = section->size <= room && is_aligned(review, *row, extent) &&
                                section->family == owner->family && section->flags == owner->flags &&
                                !proven_order_excludes(&review->order, *row, at) &&
                                fits(review, *row, extent);
        placer->sections[*row].has_twin |= review->has_rival[at];
    }
}

/* What a guess's relocations placed is a guess too. */
static void take_back(struct review *review, uint32_t first)
{
    struct placer *placer = review->placer;
    row_list sections = {0};
    vector_push(&sections, first);
    while (sections.count) {
        const uint32_t row = sections.items[--sections.count];
        if (placer->sections[row].placement == NO_ROW)
            continue;
        const struct claim claim = *placer_claim(placer, placer->sections[row].placement);
        const bool was_guess = claim.certainty < CERTAINTY_RIVAL || row != first;
        claims_doubt(placer, row);
        if (!was_guess)
            placer_section(placer, row)->output = location_output(claim.location);
        for (uint32_t at = claim.first_resolution;
             at < claim.first_resolution + claim.resolution_count && was_guess; at++) {
            const struct resolution resolution = placer->resolutions.items[at];
            const struct name *name = name_of(&placer->names, placer->link, resolution.symbol);
            const uint32_t symbol = name ? name->kept_definition : resolution.symbol;
            const uint32_t home = symbol == NO_ROW ? NO_ROW : placer->link->symbols.items[symbol].section;
            if (home == NO_ROW || !resolution.location || placer->sections[home].placement == NO_ROW)
                continue;
            struct claim *led = placer_claim(placer, placer->sections[home].placement);
            if (led->evidence != EVIDENCE_RELOCATION || led->referrer != row)
                continue;
            if (!verify(placer, review->buffer, strict_trial(home, led->location)).is_distinctive) {
                vector_push(&sections, home);
                continue;
            }
            led->certainty = CERTAINTY_LOOSE;
            led->is_distinctive = true;
            placer_section(placer, home)->evidence = led->evidence = EVIDENCE_CONTENT;
            placer_queue(placer, led->place);
        }
    }
    vector_free(&sections);
}

bool rivals_doubt_placements(struct placer *placer, struct layout *layout, bool is_last)
{
    const uint32_t count = layout->extents.count;
    struct review review = {placer,
                            layout,
                            .buffer = placer->buffers,
                            .next_like = memory_resize(NULL, count, sizeof(uint32_t)),
                            .is_guess = memory_zeroed(count, sizeof(bool)),
                            .has_rival = memory_zeroed(count, sizeof(bool)),
                            .tries_left = MIN_TRIES + (uint64_t)MAX_TRIES_PER_EXTENT * count};
    struct number_table sizes = {0};
    proven_order_init(&review.order, placer, layout);
    list_unplaced(&review, &sizes);
    index_extents(&review, &sizes);
    for (uint32_t at = 0; at < count; at++)
        review.order.is_disputed[at] |= is_guess(&review, &layout->extents.items[at]) &&
                                        !claim_of(&review, &layout->extents.items[at])->is_distinctive;
    /* First all that is disputed is marked, so that the order is read without it. */
    for (int judges = 0; judges < 2; judges++) {
        vector_each (row, &review.unplaced)
            try_unplaced_twin(&review, *row, judges);
        for (uint32_t at = 0; at < count && placer->link->saw_icf; at++)
            if (layout->extents.items[at].section != NO_ROW)
                try_folded_twins(&review, at, judges);
    }
    for (uint32_t at = 0; at < count; at++) {
        const struct extent *extent = &layout->extents.items[at];
        if (!is_guess(&review, extent))
            continue;
        try_swaps(&review, at);
        if (claim_of(&review, extent)->is_distinctive)
            continue;
        /* For PE, lld keeps more than the references show: the targets of weak names, and of associates. */
        review.has_rival[at] |=
            is_last || (traits_of(placer->link)->collects_only_comdat && placer->link->saw_gc &&
                        claim_of(&review, extent)->evidence == EVIDENCE_ORDER &&
                        placer_section(placer, extent->section)->family);
        try_turned_round(&review, at);
        if (!proven_order_fixes(&review.order, at))
            try_unlike(&review, at);
    }
    const uint64_t changes = placer->changes_since_order;
    for (uint32_t at = 0; at < count; at++)
        if (review.has_rival[at])
            take_back(&review, layout->extents.items[at].section);

    proven_order_free(&review.order);
    number_table_free(&sizes);
    number_table_free(&review.first_like);
    vector_free(&review.unplaced);
    free(review.next_like);
    free(review.is_guess);
    free(review.has_rival);
    return placer->changes_since_order != changes;
}
