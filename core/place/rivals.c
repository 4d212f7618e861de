#include "core/place/rivals.h"

#include "core/base/memory.h"
#include "core/place/claims.h"
#include "core/place/liveness.h"
#include "core/place/padding.h"
#include "core/place/proven_order.h"
#include "core/place/twins.h"
#include "core/place/verify.h"

enum {
    /* Past these, a section counts as having a twin or a rival without being tried. */
    MAX_TWINS_TRIED = 4096,
    MAX_TRIES_PER_TENANT = 64,
    MIN_TRIES = 1 << 22,
    /* In a section that keeps link order, only near twins can have changed places. */
    NEAR_TWINS = 4
};

struct audit {
    struct placer *placer;
    struct layout *layout;
    struct proven_order order;
    struct workbench *bench;
    row_list unplaced;              /* the sections that may be in the output */
    struct number_table first_like; /* tenants by their owner's likeness, last first */
    uint32_t *next_like;
    bool *has_rival; /* by tenant */
    uint64_t tries_left;
};

static const struct claim *claim_of(const struct audit *audit, const struct tenant *tenant)
{
    return placer_claim(audit->placer, audit->placer->sites.items[tenant->site].owner);
}

/* No symbol or relocation says that its owner is there. */
static bool is_guess(const struct audit *audit, const struct tenant *tenant)
{
    return tenant->section != NO_ROW && claim_of(audit, tenant)->certainty < CERTAINTY_RIVAL;
}

static bool is_aligned(const struct audit *audit, uint32_t row, const struct tenant *tenant)
{
    return image_address(&audit->placer->image, tenant->spot) %
               section_alignment(placer_section(audit->placer, row)) ==
           0;
}

/* A folded section need not be aligned, and one in its own place must be. */
static bool fits(struct audit *audit, uint32_t row, const struct tenant *tenant)
{
    const struct input_section *section = placer_section(audit->placer, row);
    const uint32_t expected = section->family ? NO_ROW : placer_expected_output(audit->placer, section);
    if (!placer_family_fits(audit->placer, section, spot_output(tenant->spot)) ||
        (expected != NO_ROW && expected != spot_output(tenant->spot)))
        return false;
    if (!audit->tries_left)
        return true;
    audit->tries_left--;
    return verify(audit->placer, audit->bench, strict_trial(row, tenant->spot)).matches;
}

static void list_unplaced(struct audit *audit, struct number_table *sizes)
{
    const struct placer *placer = audit->placer;
    for (uint32_t row = 0; row < placer->link->sections.count; row++) {
        if (!placer->sections[row].may_be_live || !placer_is_sought(placer, row) ||
            (placer->link->output.linker != LINKER_MOLD && output_lacks_symbol_of(placer, row) &&
             placer->link->saw_gc))
            continue;
        vector_push(&audit->unplaced, row);
        *number_table_slot(sizes, placer_section(placer, row)->size) = row;
    }
}

static void index_tenants(struct audit *audit, const struct number_table *sizes)
{
    struct tenant *tenants = audit->layout->tenants.items;
    for (uint32_t at = 0; at < audit->layout->tenants.count; at++) {
        if (tenants[at].section == NO_ROW)
            continue;
        const struct input_section *owner = placer_section(audit->placer, tenants[at].section);
        audit->next_like[at] = NO_ROW;
        if (!is_guess(audit, &tenants[at]) &&
            (number_table_find(sizes, owner->size) == NO_ROW || !placer_may_fold(audit->placer, owner)))
            continue;
        uint32_t *first = number_table_slot(&audit->first_like, section_likeness(owner));
        audit->next_like[at] = *first;
        if (*first != NO_ROW && is_guess(audit, &tenants[at]) && is_guess(audit, &tenants[*first]))
            audit->order.is_disputed[at] = audit->order.is_disputed[*first] = true;
        *first = at;
    }
}

/* The owner's symbol or a reference puts it here, but the bytes may be those of a twin that it was folded
 * onto. */
static bool may_be_survivor(struct audit *audit, uint32_t twin, const struct tenant *tenant)
{
    const struct placer *placer = audit->placer;
    const struct claim *claim = claim_of(audit, tenant);
    const struct input_section *section = placer_section(placer, twin);
    if (claim->certainty == CERTAINTY_STATED || !placer_may_fold(placer, section) ||
        claim_shows_survivor(placer, claim) || output_lacks_symbol_of(placer, twin))
        return false;
    return twin_would_survive(placer->link, twin, tenant->section,
                              proven_order_in_link(&audit->order, twin, tenant->section));
}

static void try_unplaced_twin(struct audit *audit, uint32_t twin, bool judges)
{
    struct placer *placer = audit->placer;
    uint32_t at = number_table_find(&audit->first_like, section_likeness(placer_section(placer, twin)));
    for (unsigned tries = 0; at != NO_ROW && tries < MAX_TWINS_TRIED; at = audit->next_like[at], tries++) {
        const struct tenant *tenant = &audit->layout->tenants.items[at];
        if (!judges) {
            audit->order.is_disputed[at] |= claim_of(audit, tenant)->certainty < CERTAINTY_STATED;
            continue;
        }
        const bool is_rival = !audit->has_rival[at] &&
                              ((is_guess(audit, tenant) && !proven_order_pins(&audit->order, at)) ||
                               may_be_survivor(audit, twin, tenant)) &&
                              is_aligned(audit, twin, tenant) &&
                              !proven_order_excludes(&audit->order, twin, at);
        const bool may_be_folded =
            !placer->sections[twin].has_twin && placer_may_fold(placer, placer_section(placer, twin));
        if ((is_rival || may_be_folded) && fits(audit, twin, tenant)) {
            placer->sections[twin].has_twin = true;
            audit->has_rival[at] |= is_rival;
        }
    }
    placer->sections[twin].has_twin |= at != NO_ROW;
}

/* The contest for the site may have gone by neighbours that are in doubt now. */
static void try_folded_twins(struct audit *audit, uint32_t at, bool judges)
{
    const struct placer *placer = audit->placer;
    const struct tenant *tenant = &audit->layout->tenants.items[at];
    each_claim_at (row, placer, &placer->sites.items[tenant->site]) {
        const uint32_t twin = placer_claim(placer, row)->section;
        if (placer->sections[twin].placement != row || twin == tenant->section ||
            claim_of(audit, tenant)->certainty == CERTAINTY_STATED)
            continue;
        audit->order.is_disputed[at] = true;
        audit->has_rival[at] = audit->has_rival[at] || (judges && may_be_survivor(audit, twin, tenant) &&
                                                        !proven_order_excludes(&audit->order, twin, at));
    }
}

static void try_swaps(struct audit *audit, uint32_t at)
{
    const struct tenant *tenants = audit->layout->tenants.items;
    unsigned in_order = 0;
    unsigned tries = 0;
    for (uint32_t other = audit->next_like[at];
         other != NO_ROW && in_order < NEAR_TWINS && tries++ < MAX_TRIES_PER_TENANT;
         other = audit->next_like[other]) {
        if (!is_guess(audit, &tenants[other]))
            continue;
        if (proven_order_in_output(&audit->order, tenants[other].section, tenants[at].section,
                                   spot_output(tenants[at].spot)) == PRECEDES) {
            in_order++;
            continue;
        }
        if (!proven_order_excludes(&audit->order, tenants[other].section, at) &&
            !proven_order_excludes(&audit->order, tenants[at].section, other) &&
            is_aligned(audit, tenants[other].section, &tenants[at]) &&
            is_aligned(audit, tenants[at].section, &tenants[other]) &&
            fits(audit, tenants[other].section, &tenants[at]) &&
            fits(audit, tenants[at].section, &tenants[other]))
            audit->has_rival[at] = audit->has_rival[other] = true;
    }
}

/* Two neighbours that are no twins can still change places if they are one run of equal bytes, as zeros are.
 */
static void try_turned_round(struct audit *audit, uint32_t at)
{
    const struct tenant *first = &audit->layout->tenants.items[at];
    const struct tenant *second = first->after == NO_ROW ? NULL : &audit->layout->tenants.items[first->after];
    if (!second || !is_guess(audit, second) || !is_aligned(audit, second->section, first) ||
        proven_order_in_output(&audit->order, first->section, second->section, spot_output(first->spot)) ==
            PRECEDES)
        return;
    const struct tenant moved = {
        .spot = aligned_spot(&audit->placer->image, first->spot + (second->end - second->spot),
                             section_alignment(placer_section(audit->placer, first->section)))};
    if (moved.spot && moved.spot + (first->end - first->spot) <= second->end &&
        fits(audit, second->section, first) && fits(audit, first->section, &moved))
        audit->has_rival[at] = audit->has_rival[first->after] = true;
}

/* So few bytes may also be the start of a section that is no twin, or its zeros. */
static void try_unlike(struct audit *audit, uint32_t at)
{
    const struct placer *placer = audit->placer;
    const struct tenant *tenant = &audit->layout->tenants.items[at];
    uint32_t next = tenant->after;
    for (unsigned steps = 0;
         next != NO_ROW && is_guess(audit, &audit->layout->tenants.items[next]) && steps < NEAR_TWINS;
         steps++)
        next = audit->layout->tenants.items[next].after;
    const uint64_t room =
        (next == NO_ROW ? UINT64_MAX : audit->layout->tenants.items[next].spot) - tenant->spot;
    /* Order put it behind a neighbour. If that is gone, it may be anywhere in the gap, or in the neighbour.
     */
    const uint32_t gap = layout_first_gap_past(audit->layout, tenant->spot - 1);
    audit->has_rival[at] |= claim_of(audit, tenant)->certainty == CERTAINTY_POSITIONED &&
                            gap < audit->layout->gaps.count &&
                            audit->layout->gaps.items[gap].end == tenant->spot &&
                            is_fill(&placer->image, tenant->spot, tenant->end);
    const struct input_section *owner = placer_section(placer, tenant->section);
    vector_each (row, &audit->unplaced) {
        const struct input_section *section = placer_section(placer, *row);
        if (audit->has_rival[at] || !audit->tries_left)
            break;
        audit->tries_left--;
        audit->has_rival[at] = section->size <= room && is_aligned(audit, *row, tenant) &&
                               section->family == owner->family && section->flags == owner->flags &&
                               !proven_order_excludes(&audit->order, *row, at) && fits(audit, *row, tenant);
        placer->sections[*row].has_twin |= audit->has_rival[at];
    }
}

/* What a guess's relocations placed is a guess too. */
static void take_back(struct audit *audit, uint32_t first)
{
    struct placer *placer = audit->placer;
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
            placer_section(placer, row)->output = spot_output(claim.spot);
        for (uint32_t at = claim.first_lead; at < claim.first_lead + claim.lead_count && was_guess; at++) {
            const struct lead lead = placer->leads.items[at];
            const struct name *name = name_of(&placer->names, placer->link, lead.symbol);
            const uint32_t symbol = name ? name->kept_definition : lead.symbol;
            const uint32_t home = symbol == NO_ROW ? NO_ROW : placer->link->symbols.items[symbol].section;
            if (home == NO_ROW || !lead.spot || placer->sections[home].placement == NO_ROW)
                continue;
            struct claim *led = placer_claim(placer, placer->sections[home].placement);
            if (led->evidence != EVIDENCE_RELOCATION || led->leader != row)
                continue;
            if (!verify(placer, audit->bench, strict_trial(home, led->spot)).is_distinctive) {
                vector_push(&sections, home);
                continue;
            }
            led->certainty = CERTAINTY_LOOSE;
            led->is_distinctive = true;
            placer_section(placer, home)->evidence = led->evidence = EVIDENCE_CONTENT;
            placer->sites.items[led->site].is_listed = false;
        }
    }
    vector_free(&sections);
}

bool rivals_doubt_placements(struct placer *placer, struct layout *layout)
{
    const uint32_t count = layout->tenants.count;
    struct audit audit = {placer,
                          layout,
                          .bench = workbenches_create(1),
                          .next_like = memory_resize(NULL, count, sizeof(uint32_t)),
                          .has_rival = memory_zeroed(count, sizeof(bool)),
                          .tries_left = MIN_TRIES + (uint64_t)MAX_TRIES_PER_TENANT * count};
    struct number_table sizes = {0};
    proven_order_init(&audit.order, placer, layout);
    list_unplaced(&audit, &sizes);
    index_tenants(&audit, &sizes);
    for (uint32_t at = 0; at < count; at++)
        audit.order.is_disputed[at] |= is_guess(&audit, &layout->tenants.items[at]) &&
                                       !claim_of(&audit, &layout->tenants.items[at])->is_distinctive;
    /* First all that is disputed is marked, so that the order is read without it. */
    for (int judges = 0; judges < 2; judges++) {
        vector_each (row, &audit.unplaced)
            try_unplaced_twin(&audit, *row, judges);
        for (uint32_t at = 0; at < count && placer->link->saw_icf; at++)
            if (layout->tenants.items[at].section != NO_ROW)
                try_folded_twins(&audit, at, judges);
    }
    for (uint32_t at = 0; at < count; at++) {
        const struct tenant *tenant = &layout->tenants.items[at];
        if (!is_guess(&audit, tenant))
            continue;
        try_swaps(&audit, at);
        if (claim_of(&audit, tenant)->is_distinctive)
            continue;
        try_turned_round(&audit, at);
        if (!proven_order_pins(&audit.order, at))
            try_unlike(&audit, at);
    }
    const uint64_t changes = placer->changes;
    for (uint32_t at = 0; at < count; at++)
        if (audit.has_rival[at])
            take_back(&audit, layout->tenants.items[at].section);

    proven_order_free(&audit.order);
    workbenches_destroy(audit.bench, 1);
    number_table_free(&sizes);
    number_table_free(&audit.first_like);
    vector_free(&audit.unplaced);
    free(audit.next_like);
    free(audit.has_rival);
    return placer->changes != changes;
}
