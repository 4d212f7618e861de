#include "core/place/solve/layout.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/place/image/linker_bytes.h"
#include "core/place/image/padding.h"
#include "core/place/order/link_order.h"
#include "core/place/solve/claims.h"
#include "core/place/verify/verify.h"

enum {
    LONGEST_GUARDED_PIECE = 4096,
    EXTENTS_IN_BATCH = 8192,
    SHORTEST_RUN = 8,
    PREFETCH_DISTANCE = 16
};

static void index_piece_references(struct layout *layout, const struct placer *placer)
{
    keyed_list *sorted = &layout->piece_references;
    if (sorted->count >= placer->piece_references.count)
        return;
    for (uint32_t row = sorted->count; row < placer->piece_references.count; row++)
        vector_push(sorted, (struct keyed_row){placer->piece_references.items[row].location, row});
    sort_keyed_rows(sorted->items, sorted->count);
}

void layout_index_symbols(struct layout *layout, const struct placer *placer)
{
    for (uint32_t row = 0; row < placer->link->output_symbols.count; row++) {
        const struct symbol *symbol = &placer->link->output_symbols.items[row];
        if (symbol->section != NO_ROW && symbol->size && symbol->name_hash)
            vector_push(&layout->symbols,
                        (struct keyed_row){location_at(symbol->section, symbol->value), row});
    }
    sort_keyed_rows(layout->symbols.items, layout->symbols.count);
}

static bool covers_a_piece(const struct layout *layout, const struct placer *placer, uint64_t location,
                           uint64_t end)
{
    const keyed_list *sorted = &layout->piece_references;
    if (!sorted->count || location_output(sorted->items[sorted->count - 1].key) < location_output(location))
        return false;
    const uint32_t after = first_key_from(sorted->items, sorted->count, end);
    if (!after)
        return false;
    const struct piece_reference *piece_reference =
        &placer->piece_references.items[layout->piece_references.items[after - 1].row];
    return piece_reference->location >= location ||
           piece_reference->location + rest_of_piece(placer_section(placer, piece_reference->section),
                                                     piece_reference->offset, LONGEST_GUARDED_PIECE)
                                           .size >
               location;
}

/* The first function or variable that the output has in these bytes must be one of the section's own. */
static bool covers_a_stranger(const struct layout *layout, const struct placer *placer,
                              const struct claim *claim, uint64_t end)
{
    const struct keyed_row *symbols = layout->symbols.items;
    const struct link *link = placer->link;
    const uint32_t first = first_key_from(symbols, layout->symbols.count, claim->location);
    if (first && !placer->arch->find_deletions && !format_traits_of(link)->symbols_lack_sizes &&
        claim->location - symbols[first - 1].key < link->output_symbols.items[symbols[first - 1].row].size)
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
        placer->arch
            ->read_thunk(image_bytes_from(image, claim->location), image_address(image, claim->location))
            .size;
    return align_up(size, 4) >= end - claim->location && (size > 4 || image->may_have_thunks);
}

static bool is_refuted(struct layout *layout, const struct placer *placer, const struct claim *claim)
{
    index_piece_references(layout, placer);
    const uint64_t end = claim->location + claim_size(placer, claim);
    return covers_a_piece(layout, placer, claim->location, end) ||
           (claim->evidence != EVIDENCE_SYMBOL && may_be_thunk(placer, claim, end)) ||
           (claim->evidence != EVIDENCE_SYMBOL && !placer->link->saw_icf &&
            covers_a_stranger(layout, placer, claim, end));
}

static void describe(const struct placer *placer, struct extent *extent)
{
    const struct place *place = &placer->places.items[extent->place];
    *extent = (struct extent){.location = place->location,
                              .end = place->location,
                              .place = extent->place,
                              .section = NO_ROW,
                              .is_open = place->is_open};
    each_claim_at (row, placer, place) {
        const struct claim *claim = placer_claim(placer, row);
        if ((!place->is_open && place->owner != NO_ROW ? row != place->owner
                                                       : !claim_is_alive(placer, row)) ||
            claim->certainty < extent->certainty)
            continue;
        const uint64_t end = claim->location + claim_size(placer, claim);
        extent->end = claim->certainty > extent->certainty ? end : larger_of(extent->end, end);
        extent->certainty = claim->certainty;
    }
    if (place->owner != NO_ROW) {
        extent->section = placer_claim(placer, place->owner)->section;
        extent->input = placer_section(placer, extent->section)->input;
        extent->bucket = order_bucket(placer->link, placer_section(placer, extent->section));
    }
}

static void overrule_past(struct placer *placer, struct extent *extent, uint64_t limit)
{
    each_claim_at (row, placer, &placer->places.items[extent->place])
        if (placer_claim(placer, row)->state == CLAIM_SOUND &&
            extent->location + claim_size(placer, placer_claim(placer, row)) > limit)
            claims_overrule(placer, row);
    describe(placer, extent);
}

static unsigned standing(const struct extent *extent)
{
    return extent->certainty == CERTAINTY_FIRM ? CERTAINTY_RIVAL : extent->certainty;
}

static bool has_claim_ending_by(const struct placer *placer, const struct extent *extent, uint64_t limit)
{
    each_claim_at (row, placer, &placer->places.items[extent->place])
        if (claim_is_alive(placer, row) && placer_claim(placer, row)->certainty >= CERTAINTY_RIVAL &&
            extent->location + claim_size(placer, placer_claim(placer, row)) <= limit)
            return true;
    return false;
}

/* `later` starts inside `earlier`. A short section often matches part of a long one by chance. */
static void resolve_overlap(struct placer *placer, struct extent *earlier, struct extent *later)
{
    const bool are_loose = standing(earlier) < CERTAINTY_RIVAL;
    if (standing(earlier) < standing(later) ||
        (standing(earlier) == standing(later) && has_claim_ending_by(placer, earlier, later->location))) {
        overrule_past(placer, earlier, later->location);
    } else if (standing(earlier) > standing(later) ||
               (are_loose && later->end <= earlier->end &&
                placer_claim(placer, placer->places.items[earlier->place].first_claim)->is_distinctive)) {
        overrule_past(placer, later, later->location);
    } else if (are_loose) {
        earlier->is_blocked = later->is_blocked = true;
    } else {
        overrule_past(placer, earlier, later->location);
        overrule_past(placer, later, later->location);
    }
}

static void link_owners(struct layout *layout)
{
    struct extent *extents = layout->extents.items;
    uint32_t owned = NO_ROW;
    for (uint32_t at = 0; at < layout->extents.count; at++) {
        extents[at].before = owned != NO_ROW && location_output(extents[owned].location) ==
                                                    location_output(extents[at].location)
                                 ? owned
                                 : NO_ROW;
        owned = extents[at].section != NO_ROW ? at : owned;
    }
    owned = NO_ROW;
    for (uint32_t at = layout->extents.count; at--;) {
        extents[at].after = owned != NO_ROW && location_output(extents[owned].location) ==
                                                   location_output(extents[at].location)
                                ? owned
                                : NO_ROW;
        owned = extents[at].section != NO_ROW ? at : owned;
    }
}

struct describing {
    const struct placer *placer;
    struct extent *changed; /* as the worklist has them */
};

static void describe_changed(void *context, uint32_t index, unsigned worker)
{
    (void)worker;
    const struct describing *describing = context;
    describing->changed[index].place = describing->placer->worklist.items[index];
    describe(describing->placer, &describing->changed[index]);
}

/* Merges the new extents into the sorted ones, from the back. */
static void insert_extents(struct layout *layout, const struct extent *changed, keyed_list fresh)
{
    sort_keyed_rows(fresh.items, fresh.count);
    uint32_t old = layout->extents.count;
    vector_reserve(&layout->extents, fresh.count + (old ? 0 : fresh.count / 4));
    struct extent *extents = layout->extents.items;
    layout->extents.count += fresh.count;
    while (fresh.count) {
        struct extent *to = &extents[old + fresh.count - 1];
        if (old && extents[old - 1].location > fresh.items[fresh.count - 1].key)
            *to = extents[--old];
        else
            *to = changed[fresh.items[--fresh.count].row];
    }
}

/* An open place stays on the worklist, since its claims die by what happens elsewhere. */
static void drain_worklist(struct layout *layout, struct placer *placer)
{
    const uint32_t count = placer->worklist.count;
    struct describing describing = {placer, memory_resize(NULL, count, sizeof(struct extent))};
    parallel_batches(placer->jobs, count, EXTENTS_IN_BATCH, describe_changed, &describing);
    keyed_list fresh = {0};
    vector_reserve(&fresh, count);
    placer->worklist.count = 0;
    for (uint32_t row = 0; row < count; row++) {
        const struct extent *extent = &describing.changed[row];
        const uint32_t at =
            count_below(layout->extents.items, layout->extents.count, location, extent->location);
        if (at < layout->extents.count && layout->extents.items[at].place == extent->place)
            layout->extents.items[at] = *extent;
        else if (extent->end > extent->location)
            vector_push(&fresh, (struct keyed_row){extent->location, row});
        placer->places.items[extent->place].is_queued = false;
        if (extent->is_open || extent->section == NO_ROW)
            placer_queue(placer, extent->place);
    }
    insert_extents(layout, describing.changed, fresh);
    vector_free(&fresh);
    free(describing.changed);
}

static bool continues_run(const struct placer *placer, const struct extent *extent)
{
    const struct extent *before = extent - 1;
    if (extent->section != NO_ROW || extent->is_blocked || before->section != NO_ROW || before->is_blocked ||
        location_output(before->location) != location_output(extent->location))
        return false;
    const struct claim *claim = placer_claim(placer, placer->places.items[extent->place].first_claim);
    return is_padding(&placer->image, before->end, extent->location,
                      section_alignment(placer_section(placer, claim->section)));
}

static void find_runs(struct layout *layout, const struct placer *placer)
{
    struct extent *extents = layout->extents.items;
    for (uint32_t first = 0, end = 1; first < layout->extents.count; first = end++) {
        while (end < layout->extents.count && continues_run(placer, &extents[end]))
            end++;
        for (uint32_t at = first; at < end && end - first >= SHORTEST_RUN; at++)
            extents[at].is_in_run = true;
    }
}

void layout_update(struct layout *layout, struct placer *placer)
{
    /* A claim that stood against the earlier piece references need only meet the new ones. */
    const uint32_t first =
        layout->piece_references.count < placer->piece_references.count ? 0 : layout->screened_claims;
    layout->screened_claims = placer->claims.count;
    for (uint32_t row = first; row < placer->claims.count; row++) {
        const struct claim *claim = placer_claim(placer, row);
        if (claim->certainty < CERTAINTY_RIVAL && claim_is_alive(placer, row) &&
            is_refuted(layout, placer, claim))
            claims_overrule(placer, row);
    }
    drain_worklist(layout, placer);

    struct extent *furthest = NULL;
    vector_each (extent, &layout->extents) {
        if (extent->end == extent->location)
            continue;
        if (furthest && extent->location < furthest->end)
            resolve_overlap(placer, furthest, extent);
        if (!furthest || extent->end > furthest->end)
            furthest = extent;
    }
    uint32_t kept = 0;
    vector_each (extent, &layout->extents)
        if (extent->end > extent->location && extent != &layout->extents.items[kept++])
            layout->extents.items[kept - 1] = *extent;
    layout->extents.count = kept;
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
    const struct image *image = &walk->placer->image;
    while (walk->layout->omits_linker_bytes && gap.start < gap.end) {
        const struct stretch made = next_linker_bytes(image, gap.start, gap.end);
        const uint64_t alignment = image->link->output_sections.items[location_output(gap.start)].alignment;
        if (made.start == gap.end)
            break;
        if (!is_padding(image, gap.start, made.start, alignment))
            vector_push(&walk->layout->gaps,
                        (struct gap){gap.start, made.start, alignment, gap.before, gap.after});
        gap.start = made.end;
    }
    if (gap.start < gap.end && !is_padding(&walk->placer->image, gap.start, gap.end, gap.end_alignment))
        vector_push(&walk->layout->gaps, gap);
}

/* The pools between two extents cut the gap into several. */
static void add_gaps_between(struct gap_walk *walk, struct gap whole)
{
    const stretch_list *stretches = &walk->layout->pool_stretches;
    const struct output_section *output =
        &walk->placer->link->output_sections.items[location_output(whole.start)];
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
    struct extent *extent = &walk->layout->extents.items[whole.after];
    struct place *place = &placer->places.items[extent->place];
    extent->follows_padding = whole.end - whole.start <= place->padding;
    if (extent->follows_padding)
        return;
    if (walk->layout->extents.count - whole.after > PREFETCH_DISTANCE)
        image_prefetch(&placer->image, extent[PREFETCH_DISTANCE].location - 1);
    layout_prefetch_owner(walk->layout, placer, extent);
    const struct output_section *output = &placer->link->output_sections.items[location_output(whole.start)];
    whole.end_alignment = padding_alignment(output, placer_section(placer, extent->section));
    extent->follows_padding = is_padding(&placer->image, whole.start, whole.end, whole.end_alignment);
    if (extent->follows_padding)
        place->padding = (uint32_t)smaller_of(whole.end - whole.start, UINT32_MAX);
    else
        add_gaps_between(walk, whole);
}

void layout_find_gaps(struct layout *layout, const struct placer *placer)
{
    const bool pads_ends = !traits_of(placer->link)->ends_without_padding;
    struct gap_walk walk = {layout, placer, 0};
    uint32_t at = 0;
    layout->gaps.count = 0;
    for (uint32_t row = 0; row < placer->link->output_sections.count; row++) {
        const struct output_section *output = &placer->link->output_sections.items[row];
        struct gap gap = {.start = location_at(row, 0), .before = NO_ROW};
        const bool is_searched =
            !placer->image.sections[row].linker_made ||
            (placer->image.sections[row].holds_tables && traits_of(placer->link)->copies_tables_whole);
        if (is_searched && placer->image.sections[row].linker_made) /* past the GOT's first word */
            gap.start = location_at(row, smaller_of(output->size, 8));
        for (; at < layout->extents.count && location_output(layout->extents.items[at].location) == row;
             at++) {
            const struct extent *extent = &layout->extents.items[at];
            if (extent->section == NO_ROW || !is_searched)
                continue;
            if (gap.start < extent->location)
                add_gaps_ahead(&walk, (struct gap){gap.start, extent->location, 0, gap.before, at});
            gap = (struct gap){.start = larger_of(gap.start, extent->end), .before = at};
        }
        if (is_searched)
            add_gaps_between(
                &walk,
                (struct gap){gap.start, location_at(row, smaller_of(output->size, LOCATION_OFFSET_MASK)),
                             pads_ends ? padding_alignment(output, NULL) : 1, gap.before, NO_ROW});
    }
}

uint32_t layout_first_gap_past(const struct layout *layout, uint64_t location)
{
    return count_through(layout->gaps.items, layout->gaps.count, end, location);
}

bool layout_overlaps_pools(const struct layout *layout)
{
    const stretch_list *stretches = &layout->pool_stretches;
    uint32_t at = 0;
    vector_each (extent, &layout->extents) {
        while (at < stretches->count && stretches->items[at].end <= extent->location)
            at++;
        if (at < stretches->count && extent->section != NO_ROW && stretches->items[at].start < extent->end)
            return true;
    }
    return false;
}

void layout_free(struct layout *layout)
{
    vector_free(&layout->extents);
    vector_free(&layout->gaps);
    vector_free(&layout->pool_stretches);
    vector_free(&layout->piece_references);
    vector_free(&layout->symbols);
}
