#include "core/place/layout.h"

#include "core/base/parallel.h"
#include "core/place/claims.h"
#include "core/place/fields.h"
#include "core/place/link_order.h"
#include "core/place/padding.h"

enum {
    LONGEST_GUARDED_PIECE = 4096,
    TENANTS_IN_BATCH = 8192,
    SHORTEST_RUN = 8,
    PREFETCH_DISTANCE = 16
};

static void index_blockers(struct layout *layout, const struct placer *placer)
{
    if (layout->sightings.count < placer->sightings.count) {
        for (uint32_t row = layout->sightings.count; row < placer->sightings.count; row++)
            vector_push(&layout->sightings, (struct keyed_row){placer->sightings.items[row].spot, row});
        sort_keyed_rows(layout->sightings.items, layout->sightings.count);
    }
    layout_index_symbols(layout, placer);
}

void layout_index_symbols(struct layout *layout, const struct placer *placer)
{
    if (layout->has_symbols)
        return;
    for (uint32_t row = 0; row < placer->link->output_symbols.count; row++) {
        const struct symbol *symbol = &placer->link->output_symbols.items[row];
        if (symbol->section != NO_ROW && symbol->size && symbol->name_hash)
            vector_push(&layout->symbols, (struct keyed_row){spot_at(symbol->section, symbol->value), row});
    }
    sort_keyed_rows(layout->symbols.items, layout->symbols.count);
    layout->has_symbols = true;
}

static bool covers_a_piece(const struct layout *layout, const struct placer *placer, uint64_t spot,
                           uint64_t end)
{
    const uint32_t after = first_key_from(layout->sightings.items, layout->sightings.count, end);
    if (!after)
        return false;
    const struct sighting *sighting = &placer->sightings.items[layout->sightings.items[after - 1].row];
    return sighting->spot >= spot || sighting->spot + rest_of_piece(placer_section(placer, sighting->section),
                                                                    sighting->offset, LONGEST_GUARDED_PIECE)
                                                          .size >
                                         spot;
}

/* The first function or variable that the output has in these bytes must be one of the section's own. */
static bool covers_a_stranger(const struct layout *layout, const struct placer *placer,
                              const struct claim *claim, uint64_t end)
{
    const struct keyed_row *symbols = layout->symbols.items;
    const struct link *link = placer->link;
    const uint32_t first = first_key_from(symbols, layout->symbols.count, claim->spot);
    if (first && !placer->arch->find_deletions &&
        claim->spot - symbols[first - 1].key < link->output_symbols.items[symbols[first - 1].row].size)
        return true;
    if (first == layout->symbols.count || symbols[first].key >= end)
        return false;
    for (uint32_t at = first; at < layout->symbols.count && symbols[at].key == symbols[first].key; at++)
        if (placer_section_defines(placer, claim->section, &link->output_symbols.items[symbols[at].row]))
            return false;
    return true;
}

/* With its relocated fields masked, a function that only jumps fits a thunk. */
static bool may_be_thunk(const struct placer *placer, const struct claim *claim, uint64_t end)
{
    const struct image *image = &placer->image;
    if (!(image->may_have_thunks || placer->arch->has_thumb_bit) ||
        !(placer_section(placer, claim->section)->flags & FLAG_CODE))
        return false;
    const unsigned size =
        placer->arch->read_thunk(image_bytes_from(image, claim->spot), image_address(image, claim->spot))
            .size;
    return align_up(size, 4) >= end - claim->spot && (size > 4 || image->may_have_thunks);
}

static bool is_refuted(struct layout *layout, const struct placer *placer, const struct claim *claim)
{
    index_blockers(layout, placer);
    const uint64_t end = claim->spot + claim_size(placer, claim);
    return covers_a_piece(layout, placer, claim->spot, end) ||
           (claim->evidence != EVIDENCE_SYMBOL && may_be_thunk(placer, claim, end)) ||
           (claim->evidence != EVIDENCE_SYMBOL && !placer->link->saw_icf &&
            covers_a_stranger(layout, placer, claim, end));
}

static void describe(const struct placer *placer, struct tenant *tenant)
{
    struct site *site = &placer->sites.items[tenant->site];
    *tenant = (struct tenant){.spot = site->spot,
                              .end = site->spot,
                              .site = tenant->site,
                              .section = NO_ROW,
                              .is_open = site->is_open};
    each_claim_at (row, placer, site) {
        const struct claim *claim = placer_claim(placer, row);
        if ((!site->is_open && site->owner != NO_ROW ? row != site->owner : !claim_is_alive(placer, row)) ||
            claim->certainty < tenant->certainty)
            continue;
        const uint64_t end = claim->spot + claim_size(placer, claim);
        tenant->end = claim->certainty > tenant->certainty ? end : larger_of(tenant->end, end);
        tenant->certainty = claim->certainty;
    }
    if (site->owner != NO_ROW) {
        tenant->section = placer_claim(placer, site->owner)->section;
        tenant->input = placer_section(placer, tenant->section)->input;
        tenant->bucket = order_bucket(placer->link, placer_section(placer, tenant->section));
    }
    site->is_listed = !site->is_open && site->owner != NO_ROW;
}

static void overrule_past(struct placer *placer, struct tenant *tenant, uint64_t limit)
{
    each_claim_at (row, placer, &placer->sites.items[tenant->site])
        if (placer_claim(placer, row)->state == CLAIM_SOUND &&
            tenant->spot + claim_size(placer, placer_claim(placer, row)) > limit)
            claims_overrule(placer, row);
    describe(placer, tenant);
}

static unsigned standing(const struct tenant *tenant)
{
    return tenant->certainty == CERTAINTY_FIRM ? CERTAINTY_RIVAL : tenant->certainty;
}

static bool has_claim_ending_by(const struct placer *placer, const struct tenant *tenant, uint64_t limit)
{
    each_claim_at (row, placer, &placer->sites.items[tenant->site])
        if (claim_is_alive(placer, row) && placer_claim(placer, row)->certainty >= CERTAINTY_RIVAL &&
            tenant->spot + claim_size(placer, placer_claim(placer, row)) <= limit)
            return true;
    return false;
}

/* `later` starts inside `earlier`. A short section often matches part of a long one by chance. */
static void resolve_overlap(struct placer *placer, struct tenant *earlier, struct tenant *later)
{
    const bool are_loose = standing(earlier) < CERTAINTY_RIVAL;
    if (standing(earlier) < standing(later) ||
        (standing(earlier) == standing(later) && has_claim_ending_by(placer, earlier, later->spot))) {
        overrule_past(placer, earlier, later->spot);
    } else if (standing(earlier) > standing(later) ||
               (are_loose && later->end <= earlier->end &&
                placer_claim(placer, placer->sites.items[earlier->site].first_claim)->is_distinctive)) {
        overrule_past(placer, later, later->spot);
    } else if (are_loose) {
        earlier->is_blocked = later->is_blocked = true;
    } else {
        overrule_past(placer, earlier, later->spot);
        overrule_past(placer, later, later->spot);
    }
}

static void link_owners(struct layout *layout)
{
    struct tenant *tenants = layout->tenants.items;
    uint32_t owned = NO_ROW;
    for (uint32_t at = 0; at < layout->tenants.count; at++) {
        tenants[at].before =
            owned != NO_ROW && spot_output(tenants[owned].spot) == spot_output(tenants[at].spot) ? owned
                                                                                                 : NO_ROW;
        owned = tenants[at].section != NO_ROW ? at : owned;
    }
    owned = NO_ROW;
    for (uint32_t at = layout->tenants.count; at--;) {
        tenants[at].after =
            owned != NO_ROW && spot_output(tenants[owned].spot) == spot_output(tenants[at].spot) ? owned
                                                                                                 : NO_ROW;
        owned = tenants[at].section != NO_ROW ? at : owned;
    }
}

struct describing {
    const struct placer *placer;
    const struct layout *layout;
};

static void describe_batch(void *context, uint32_t batch, unsigned worker)
{
    (void)worker;
    const struct describing *describing = context;
    const uint64_t end =
        smaller_of((uint64_t)(batch + 1) * TENANTS_IN_BATCH, describing->layout->tenants.count);
    for (uint32_t at = batch * TENANTS_IN_BATCH; at < end; at++) {
        struct tenant *tenant = &describing->layout->tenants.items[at];
        const struct site *site = &describing->placer->sites.items[tenant->site];
        if (!site->is_listed || site->is_open)
            describe(describing->placer, tenant);
    }
}

/* Merges the sites that have no tenant into the sorted tenants, from the back. */
static void list_tenants(struct layout *layout, const struct placer *placer)
{
    keyed_list fresh = {0};
    for (uint32_t row = layout->listed_sites; row < placer->sites.count; row++)
        vector_push(&layout->idle_sites, row);
    layout->listed_sites = placer->sites.count;
    vector_reserve(&fresh, layout->idle_sites.count);
    vector_each (row, &layout->idle_sites)
        vector_push(&fresh, (struct keyed_row){placer->sites.items[*row].spot, *row});
    layout->idle_sites.count = 0;
    sort_keyed_rows(fresh.items, fresh.count);

    uint32_t old = layout->tenants.count;
    vector_reserve(&layout->tenants, fresh.count + (old ? 0 : fresh.count / 4));
    struct tenant *tenants = layout->tenants.items;
    layout->tenants.count += fresh.count;
    while (fresh.count) {
        struct tenant *to = &tenants[old + fresh.count - 1];
        if (old && tenants[old - 1].spot > fresh.items[fresh.count - 1].key)
            *to = tenants[--old];
        else
            *to = (struct tenant){.site = fresh.items[--fresh.count].row};
    }
    vector_free(&fresh);
    struct describing describing = {placer, layout};
    parallel_for(placer->jobs, (layout->tenants.count + TENANTS_IN_BATCH - 1) / TENANTS_IN_BATCH,
                 describe_batch, &describing);
}

static bool continues_run(const struct placer *placer, const struct tenant *tenant)
{
    const struct tenant *before = tenant - 1;
    if (tenant->section != NO_ROW || tenant->is_blocked || before->section != NO_ROW || before->is_blocked ||
        spot_output(before->spot) != spot_output(tenant->spot))
        return false;
    const struct claim *claim = placer_claim(placer, placer->sites.items[tenant->site].first_claim);
    return is_padding(&placer->image, before->end, tenant->spot,
                      section_alignment(placer_section(placer, claim->section)));
}

static void find_runs(struct layout *layout, const struct placer *placer)
{
    struct tenant *tenants = layout->tenants.items;
    for (uint32_t first = 0, end = 1; first < layout->tenants.count; first = end++) {
        while (end < layout->tenants.count && continues_run(placer, &tenants[end]))
            end++;
        for (uint32_t at = first; at < end && end - first >= SHORTEST_RUN; at++)
            tenants[at].is_in_run = true;
    }
}

void layout_survey(struct layout *layout, struct placer *placer)
{
    /* A claim that stood against the earlier sightings need only meet the new ones. */
    const uint32_t first = layout->sightings.count < placer->sightings.count ? 0 : layout->screened_claims;
    layout->screened_claims = placer->claims.count;
    for (uint32_t row = first; row < placer->claims.count; row++) {
        const struct claim *claim = placer_claim(placer, row);
        if (claim->certainty < CERTAINTY_RIVAL && claim_is_alive(placer, row) &&
            is_refuted(layout, placer, claim))
            claims_overrule(placer, row);
    }
    list_tenants(layout, placer);

    struct tenant *furthest = NULL;
    vector_each (tenant, &layout->tenants) {
        if (tenant->end == tenant->spot)
            continue;
        if (furthest && tenant->spot < furthest->end)
            resolve_overlap(placer, furthest, tenant);
        if (!furthest || tenant->end > furthest->end)
            furthest = tenant;
    }
    uint32_t kept = 0;
    vector_each (tenant, &layout->tenants) {
        if (tenant->end == tenant->spot)
            vector_push(&layout->idle_sites, tenant->site);
        else if (tenant != &layout->tenants.items[kept++])
            layout->tenants.items[kept - 1] = *tenant;
    }
    layout->tenants.count = kept;
    link_owners(layout);
    find_runs(layout, placer);
}

struct gap_walk {
    struct layout *layout;
    const struct placer *placer;
    uint32_t next_stretch;
};

static void add_gap(const struct gap_walk *walk, struct gap gap)
{
    if (gap.start < gap.end && !is_padding(&walk->placer->image, gap.start, gap.end, gap.end_alignment))
        vector_push(&walk->layout->gaps, gap);
}

/* The pools between two tenants cut the gap into several. */
static void add_gaps_between(struct gap_walk *walk, struct gap whole)
{
    const stretch_list *stretches = &walk->layout->pool_stretches;
    const struct output_section *output =
        &walk->placer->link->output_sections.items[spot_output(whole.start)];
    for (; walk->next_stretch < stretches->count && stretches->items[walk->next_stretch].start < whole.end;
         walk->next_stretch++) {
        const struct stretch *stretch = &stretches->items[walk->next_stretch];
        if (stretch->end <= whole.start)
            continue;
        add_gap(walk,
                (struct gap){whole.start, stretch->start, output->alignment, whole.before, whole.after});
        whole.start = larger_of(whole.start, smaller_of(stretch->end, whole.end));
    }
    add_gap(walk, whole);
}

/* Nearly every section has padding ahead of it, which need be read only once. */
static void add_gaps_ahead(struct gap_walk *walk, struct gap whole)
{
    const struct placer *placer = walk->placer;
    struct tenant *tenant = &walk->layout->tenants.items[whole.after];
    struct site *site = &placer->sites.items[tenant->site];
    tenant->follows_padding = whole.end - whole.start <= site->padding;
    if (tenant->follows_padding)
        return;
    if (walk->layout->tenants.count - whole.after > PREFETCH_DISTANCE)
        image_prefetch(&placer->image, tenant[PREFETCH_DISTANCE].spot - 1);
    const struct output_section *output = &placer->link->output_sections.items[spot_output(whole.start)];
    whole.end_alignment = padding_alignment(output, placer_section(placer, tenant->section));
    tenant->follows_padding = is_padding(&placer->image, whole.start, whole.end, whole.end_alignment);
    if (tenant->follows_padding)
        site->padding = (uint32_t)smaller_of(whole.end - whole.start, UINT32_MAX);
    else
        add_gaps_between(walk, whole);
}

void layout_find_gaps(struct layout *layout, const struct placer *placer)
{
    const bool pads_ends =
        placer->link->output.linker != LINKER_LLD && placer->link->output.linker != LINKER_MOLD;
    struct gap_walk walk = {layout, placer, 0};
    uint32_t at = 0;
    layout->gaps.count = 0;
    for (uint32_t row = 0; row < placer->link->output_sections.count; row++) {
        const struct output_section *output = &placer->link->output_sections.items[row];
        struct gap gap = {.start = spot_at(row, 0), .before = NO_ROW};
        const bool is_searched = !placer->image.sections[row].linker_made;
        for (; at < layout->tenants.count && spot_output(layout->tenants.items[at].spot) == row; at++) {
            const struct tenant *tenant = &layout->tenants.items[at];
            if (tenant->section == NO_ROW || !is_searched)
                continue;
            if (gap.start < tenant->spot)
                add_gaps_ahead(&walk, (struct gap){gap.start, tenant->spot, 0, gap.before, at});
            gap = (struct gap){.start = larger_of(gap.start, tenant->end), .before = at};
        }
        if (is_searched)
            add_gaps_between(
                &walk, (struct gap){gap.start, spot_at(row, smaller_of(output->size, SPOT_OFFSET_MASK)),
                                    pads_ends ? padding_alignment(output, NULL) : 1, gap.before, NO_ROW});
    }
}

uint32_t layout_first_gap_past(const struct layout *layout, uint64_t spot)
{
    uint32_t low = 0;
    for (uint32_t high = layout->gaps.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (layout->gaps.items[middle].end <= spot)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool layout_overlaps_pools(const struct layout *layout)
{
    const stretch_list *stretches = &layout->pool_stretches;
    uint32_t at = 0;
    vector_each (tenant, &layout->tenants) {
        while (at < stretches->count && stretches->items[at].end <= tenant->spot)
            at++;
        if (at < stretches->count && tenant->section != NO_ROW && stretches->items[at].start < tenant->end)
            return true;
    }
    return false;
}

void layout_free(struct layout *layout)
{
    vector_free(&layout->tenants);
    vector_free(&layout->gaps);
    vector_free(&layout->idle_sites);
    vector_free(&layout->pool_stretches);
    vector_free(&layout->sightings);
    vector_free(&layout->symbols);
}
