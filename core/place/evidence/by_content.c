/* Looks for sections by their bytes. Each gives one *anchor*, eight varied bytes that no relocation touches.
 * One pass over the gaps finds every anchor, and each find is verified in full. */
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/place/evidence/evidence.h"
#include "core/place/solve/claims.h"
#include "core/place/verify/verify.h"

enum {
    ANCHOR_SIZE = 8,
    MIN_ANCHOR_VARIETY = 3,
    MAX_ANCHORS_WEIGHED = 48,
    MAX_HITS = 64,
    MAX_PLACES = 2, /* a section that fits more is left to order */
    SCAN_CHUNK = 1 << 20,
    SECTIONS_IN_BATCH = 128,
    FILTER_BITS_PER_ANCHOR = 64
};

struct sought {
    uint64_t word, offset;
    uint32_t section;
    uint32_t anchor; /* NO_ROW if it has none */
};

struct search {
    const struct placer *placer;
    unsigned stride;
    VECTOR(struct sought) sought;
    struct number_table anchor_of;
    uint32_t anchor_count;
    uint64_t *filter;
    unsigned filter_shift;
    VECTOR(struct gap) chunks;
    keyed_list *hits_of_chunk; /* the key is a location, the row an anchor */
    uint8_t **hits_seen;       /* by worker, then by anchor */
    keyed_list hits;           /* by anchor */
};

static unsigned variety(const uint8_t *bytes)
{
    uint64_t seen[4] = {0};
    unsigned count = 0;
    for (unsigned at = 0; at < ANCHOR_SIZE; at++) {
        const uint64_t bit = UINT64_C(1) << bytes[at] % 64;
        count += !(seen[bytes[at] / 64] & bit);
        seen[bytes[at] / 64] |= bit;
    }
    return count;
}

/* Functions start and end alike, so of equals the one nearest the middle is best. In code that shrinks, an
 * early one is found sooner. */
static void choose_anchor(const struct search *search, const struct section_buffer *buffer,
                          struct sought *sought)
{
    const struct bytes input = buffer->view.input;
    const bool may_shrink = buffer->arch->find_deletions && buffer->view.is_code;
    const uint64_t ideal = may_shrink ? 0 : input.size / 2;
    const uint64_t step =
        may_shrink ? search->stride : align_up(input.size / MAX_ANCHORS_WEIGHED + 1, search->stride);
    unsigned best = MIN_ANCHOR_VARIETY;
    uint64_t best_distance = UINT64_MAX;
    uint64_t at = 0;
    for (struct plain_stretch stretch = {0};
         section_buffer_next_plain(buffer, &stretch) && !(may_shrink && best == ANCHOR_SIZE);) {
        for (at = larger_of(at, align_up(stretch.start, search->stride)); at + ANCHOR_SIZE <= stretch.end;
             at += step) {
            const unsigned count = variety(input.data + at);
            const uint64_t distance = at > ideal ? at - ideal : ideal - at;
            if (count < best || (count == best && distance >= best_distance))
                continue;
            best = count;
            best_distance = distance;
            *sought =
                (struct sought){load_unsigned(input.data + at, ANCHOR_SIZE, false), at, sought->section, 0};
        }
    }
}

static void load_and_choose(void *context, uint32_t index, unsigned worker)
{
    const struct search *search = context;
    struct section_buffer *buffer = &search->placer->buffers[worker];
    struct sought *sought = &search->sought.items[index];
    if (section_buffer_load(buffer, search->placer->link, placer_section(search->placer, sought->section)))
        choose_anchor(search, buffer, sought);
}

static uint64_t filter_bit(const struct search *search, uint64_t word)
{
    return word * UINT64_C(0x9e3779b97f4a7c15) >> search->filter_shift;
}

static void index_anchors(struct search *search)
{
    unsigned bits = 12;
    while (UINT64_C(1) << bits < (uint64_t)search->sought.count * FILTER_BITS_PER_ANCHOR && bits < 23)
        bits++;
    search->filter_shift = 64 - bits;
    search->filter = memory_zeroed((size_t)1 << (bits - 6), sizeof *search->filter);
    vector_each (sought, &search->sought) {
        if (sought->anchor == NO_ROW)
            continue;
        uint32_t *anchor = number_table_slot(&search->anchor_of, sought->word);
        if (*anchor == NO_ROW)
            *anchor = search->anchor_count++;
        sought->anchor = *anchor;
        const uint64_t bit = filter_bit(search, sought->word);
        search->filter[bit / 64] |= UINT64_C(1) << bit % 64;
    }
}

/* A worker stops recording an anchor past MAX_HITS. The total is then past it too, however the work fell. */
static void scan_chunk(void *context, uint32_t index, unsigned worker)
{
    const struct search *search = context;
    const struct image *image = &search->placer->image;
    const struct gap *chunk = &search->chunks.items[index];
    const struct bytes bytes = image_bytes_from(image, chunk->start);
    if (bytes.size < ANCHOR_SIZE)
        return;
    if (!search->hits_seen[worker])
        search->hits_seen[worker] = memory_zeroed(search->anchor_count, 1);
    uint8_t *seen = search->hits_seen[worker];
    const uint64_t end = smaller_of(chunk->end - chunk->start, bytes.size - ANCHOR_SIZE + 1);
    for (uint64_t at = -image_address(image, chunk->start) % search->stride; at < end; at += search->stride) {
        const uint64_t word = load_unsigned(bytes.data + at, ANCHOR_SIZE, false);
        const uint64_t bit = filter_bit(search, word);
        if (!(search->filter[bit / 64] >> bit % 64 & 1))
            continue;
        const uint32_t anchor = number_table_find(&search->anchor_of, word);
        if (anchor != NO_ROW && seen[anchor] <= MAX_HITS) {
            seen[anchor]++;
            vector_push(&search->hits_of_chunk[index], (struct keyed_row){chunk->start + at, anchor});
        }
    }
}

static void sort_hits_by_anchor(struct search *search)
{
    for (uint32_t chunk = 0; chunk < search->chunks.count; chunk++) {
        vector_each (hit, &search->hits_of_chunk[chunk])
            vector_push(&search->hits, *hit);
        vector_free(&search->hits_of_chunk[chunk]);
    }
    sort_largest_first(hit, &search->hits, ~(uint64_t)hit->row);
}

static void try_hits(const void *context, uint32_t index, struct section_buffer *buffer,
                     proposal_list *proposals)
{
    const struct search *search = context;
    const struct sought *sought = &search->sought.items[index];
    if (sought->anchor == NO_ROW)
        return;
    const struct placer *placer = search->placer;
    const struct input_section *section = placer_section(placer, sought->section);
    const bool may_shrink = placer_may_shrink(placer, section);
    const uint32_t first = count_below(search->hits.items, search->hits.count, row, sought->anchor);
    const uint32_t end = count_through(search->hits.items, search->hits.count, row, sought->anchor);
    if (end - first > MAX_HITS)
        return;
    const uint32_t old_count = proposals->count;
    bool is_present = false;
    for (uint32_t at = first; at < end; at++) {
        const uint64_t location =
            location_before(search->hits.items[at].key, may_shrink ? 0 : sought->offset);
        if (!location ||
            (!may_shrink && image_address(&placer->image, location) % section_alignment(section)))
            continue;
        /* Every claim is verified anyway, and the full search will tell whether the section is absent. */
        const bool is_sole_hit = search->stride > 1 && end - first == 1;
        const struct verdict verdict =
            is_sole_hit
                ? (struct verdict){.bytes_match = true, .matches = true, .location = location}
                : verify(placer, buffer,
                         (struct trial){sought->section, location, may_shrink ? (uint32_t)sought->offset : 0,
                                        .is_strict = true});
        is_present |= verdict.bytes_match;
        if (verdict.matches)
            vector_push(proposals,
                        (struct proposal){sought->section, verdict.location, 0, .evidence = EVIDENCE_CONTENT,
                                          .certainty = CERTAINTY_LOOSE});
        if (proposals->count - old_count > MAX_PLACES) {
            proposals->count = old_count;
            return;
        }
    }
    placer->sections[sought->section].is_absent =
        !is_present &&
        !(may_shrink && (sought->offset > MAX_SHRINK_AHEAD || placer->arch->rewrites_plain_code));
}

/* Returns the size of the largest gap that has bytes: for allocated sections, and for the others. */
static void cut_chunks(struct search *search, const struct layout *layout, uint64_t largest[2])
{
    vector_each (gap, &layout->gaps) {
        const struct output_section *output =
            &search->placer->link->output_sections.items[location_output(gap->start)];
        if (!output->data || (output_is_pure_pool(output) && !(output->flags & FLAG_LOADED)))
            continue;
        uint64_t *size = &largest[!(output->flags & FLAG_LOADED)];
        *size = larger_of(*size, gap->end - gap->start);
        for (uint64_t start = gap->start; start < gap->end; start += SCAN_CHUNK)
            vector_push(&search->chunks,
                        (struct gap){.start = start, .end = smaller_of(start + SCAN_CHUNK, gap->end)});
    }
}

static void list_sought(struct search *search, uint64_t min_size, const uint64_t largest[2])
{
    const struct placer *placer = search->placer;
    for (uint32_t row = 0; row < placer->link->sections.count; row++) {
        if (!placer_is_sought(placer, row) || placer->sections[row].is_absent)
            continue;
        const struct input_section *section = placer_section(placer, row);
        const bool may_shrink = placer_may_shrink(placer, section);
        if ((section->flags & FLAG_CODE) && placer->image.swaps_code)
            continue;
        if (!section->data || section->size < min_size || section_alignment(section) < search->stride ||
            (may_shrink && search->stride > 1) || (min_size && placer_has_copies(placer, section)) ||
            count_living_claims(placer, row, CERTAINTY_RIVAL))
            continue;
        if (section->size / (may_shrink ? 4 : 1) > largest[!(section->flags & FLAG_LOADED)])
            placer->sections[row].is_absent = true;
        else if ((section->flags & FLAG_LOADED) || placer_expected_output(placer, section) != NO_ROW)
            vector_push(&search->sought, (struct sought){.section = row, .anchor = NO_ROW});
    }
}

static void run_search(struct search *search, struct placer *placer)
{
    const unsigned jobs = placer->jobs;
    search->hits_of_chunk = memory_zeroed(search->chunks.count, sizeof *search->hits_of_chunk);
    search->hits_seen = memory_zeroed(jobs, sizeof *search->hits_seen);
    parallel_batches(jobs, search->sought.count, SECTIONS_IN_BATCH, load_and_choose, search);
    index_anchors(search);
    parallel_for(jobs, search->chunks.count, scan_chunk, search);
    sort_hits_by_anchor(search);
    claims_gather(placer, search->sought.count, SECTIONS_IN_BATCH, try_hits, search);

    for (unsigned worker = 0; worker < jobs; worker++)
        free(search->hits_seen[worker]);
    number_table_free(&search->anchor_of);
    free(search->hits_seen);
    free(search->hits_of_chunk);
    free(search->filter);
    vector_free(&search->hits);
}

void propose_by_content(struct placer *placer, const struct layout *layout, uint64_t min_size,
                        unsigned min_alignment)
{
    struct search search = {.placer = placer, .stride = min_alignment};
    uint64_t largest[2] = {0};
    cut_chunks(&search, layout, largest);
    list_sought(&search, min_size, largest);
    if (search.sought.count)
        run_search(&search, placer);
    vector_free(&search.sought);
    vector_free(&search.chunks);
}
