/* Between two placed neighbours lie the sections that come between them in link order, each at the next
 * aligned offset. A gap is filled from its start with those that verify. Where a section that was passed over
 * would fit the same place, the place is left open. */
#include "core/base/memory.h"
#include "core/place/evidence/evidence.h"
#include "core/place/image/padding.h"
#include "core/place/solve/claims.h"
#include "core/place/verify/verify.h"

enum {
    GAPS_IN_BATCH = 32,
    /* Ends a chain that has lost its way, so that many gaps with the same neighbours stay cheap. */
    MAX_MISSES_IN_A_ROW = 4096,
    MAX_SORTING_MOVES = 64
};

struct chain_link {
    uint64_t location;
    uint32_t candidate;
    bool is_distinctive;
};

typedef VECTOR(struct chain_link) chain;

struct filling {
    const struct placer *placer;
    const struct layout *layout;
    const struct link_order *order;
    uint32_t *turn_of_input; /* how many sections come before its first, in link order */
    keyed_list *candidates;  /* by output; the key is turn_of() */
    bool *lost_sections;     /* by output: more is sought than fits, so some was collected */
    bool seeks_commons;      /* they have no place in link order */
};

/* The bounds give a rough order, which the sequences then correct. */
static row_list sort_inputs(const struct filling *filling)
{
    const struct link_order *order = filling->order;
    keyed_list rough = {0};
    row_list inputs = {0};
    for (uint32_t row = 0; row < order->link->inputs.count; row++) {
        const struct input_rank *rank = &order->ranks[row];
        if (filling->placer->inputs[row].contributes || rank->is_replayed)
            vector_push(&rough, (struct keyed_row){rank->low, row});
    }
    sort_keyed_rows(rough.items, rough.count);
    vector_each (entry, &rough) {
        uint32_t at = inputs.count;
        vector_push(&inputs, entry->row);
        for (uint32_t probe = at; probe && inputs.count - probe <= MAX_SORTING_MOVES; probe--) {
            const enum precedence precedence = order_of_inputs(order, inputs.items[probe - 1], entry->row);
            if (precedence == PRECEDES)
                break;
            at = precedence == FOLLOWS ? probe - 1 : at;
        }
        memmove(inputs.items + at + 1, inputs.items + at, (inputs.count - 1 - at) * sizeof *inputs.items);
        inputs.items[at] = entry->row;
    }
    vector_free(&rough);
    return inputs;
}

static uint64_t turn_of(const struct filling *filling, uint32_t section)
{
    const struct link *link = filling->placer->link;
    const uint32_t input = link->sections.items[section].input;
    const struct name_rank rank =
        link->name_ranks.count ? link->name_ranks.items[section]
                               : (struct name_rank){0, section - link->inputs.items[input].first_section};
    return (uint64_t)rank.name << 32 | (filling->turn_of_input[input] + rank.in_input);
}

/* A copy of a COMDAT group cannot have been kept if a contributing input before it has one. */
static bool is_later_copy(const struct filling *filling, struct number_table *first_copies,
                          const struct input_section *section)
{
    if (section->group == NO_ROW)
        return false;
    const struct placer *placer = filling->placer;
    uint32_t *first = number_table_slot(
        first_copies, (uintptr_t)signature_of(&placer->names, placer->link, section->group));
    if (*first == NO_ROW)
        *first = section->input;
    return signature_of(&placer->names, placer->link, section->group)->kept_group == NO_ROW &&
           order_of_inputs(filling->order, *first, section->input) == PRECEDES;
}

static bool is_outweighed(const struct placer *placer, const struct input_section *common)
{
    const struct name *name =
        common->first_symbol == NO_ROW ? NULL : name_of(&placer->names, placer->link, common->first_symbol);
    return name && name->kept_definition != NO_ROW;
}

static void list_candidates(struct filling *filling, const row_list *inputs)
{
    const struct placer *placer = filling->placer;
    struct number_table first_copies = {0};
    uint64_t *room = memory_zeroed(placer->link->output_sections.count, sizeof *room);
    vector_each (gap, &filling->layout->gaps)
        room[location_output(gap->start)] += gap->end - gap->start;
    vector_each (input_row, inputs) {
        const struct input *input = &placer->link->inputs.items[*input_row];
        each_section_of (row, input) {
            const struct input_section *section = placer_section(placer, row);
            if (!placer_is_sought(placer, row) || is_later_copy(filling, &first_copies, section))
                continue;
            if (section->index == COMMON_INDEX) {
                filling->seeks_commons |= !placer->sections[row].is_absent && !is_outweighed(placer, section);
                continue;
            }
            const uint32_t output = placer_expected_output(placer, section);
            if (output == NO_ROW)
                continue;
            const uint64_t size = section->group == NO_ROW ? section->size : 0;
            filling->lost_sections[output] |= size > room[output];
            room[output] -= smaller_of(size, room[output]);
            if (!placer->sections[row].is_absent)
                vector_push(&filling->candidates[output], (struct keyed_row){turn_of(filling, row), row});
        }
    }
    for (uint32_t row = 0; row < placer->link->output_sections.count && placer->link->name_ranks.count; row++)
        sort_keyed_rows(filling->candidates[row].items, filling->candidates[row].count);
    free(room);
    number_table_free(&first_copies);
}

static struct verdict try_at(const struct filling *filling, struct section_buffer *buffer,
                             const struct gap *gap, uint32_t row, uint64_t cursor)
{
    const struct placer *placer = filling->placer;
    const struct input_section *section = placer_section(placer, row);
    const uint64_t location = aligned_location(&placer->image, cursor, section_alignment(section));
    if (!location ||
        !range_fits(location, placer_may_shrink(placer, section) ? 1 : section->size, gap->end) ||
        !is_padding(&placer->image, cursor, location, section_alignment(section)))
        return (struct verdict){0};
    struct verdict verdict = verify(placer, buffer, strict_trial(row, location));
    verdict.matches &= verdict.size <= gap->end - verdict.location;
    return verdict;
}

struct candidate_range {
    const struct keyed_row *rows;
    uint32_t first, end;
};

/* Returns where the chain ends. */
static uint64_t build_chain(const struct filling *filling, struct section_buffer *buffer,
                            const struct gap *gap, struct candidate_range range, chain *links)
{
    const struct placer *placer = filling->placer;
    const uint32_t output_row = location_output(gap->start);
    const bool output_is_zeros = placer->link->output_sections.items[output_row].kind == SECTION_ZEROS;
    uint64_t cursor = gap->start;
    for (uint32_t at = range.first, misses = 0;
         at < range.end && cursor < gap->end && misses < MAX_MISSES_IN_A_ROW; at++, misses++) {
        const uint32_t row = range.rows[at].row;
        const struct verdict verdict = try_at(filling, buffer, gap, row, cursor);
        if (!verdict.matches)
            continue;
        const bool may_be_gone = filling->lost_sections[output_row] || placer->link->saw_gc;
        const bool may_be_there = !may_be_gone || placer->sections[row].is_referenced ||
                                  section_is_gc_root(placer_section(placer, row));
        /* For PE, lld puts .bss at the end of .data. */
        const bool is_among_zeros = output_is_zeros || placer_section(placer, row)->kind == SECTION_ZEROS;
        if ((!may_be_there || (filling->seeks_commons && is_among_zeros)) &&
            is_fill(&placer->image, verdict.location, verdict.location + verdict.size))
            continue;
        vector_push(links, (struct chain_link){verdict.location, at, verdict.is_distinctive});
        cursor = verdict.location + verdict.size;
        misses = 0;
    }
    return cursor;
}

static bool are_in_line(const struct link_order *order, uint32_t a, uint32_t b)
{
    return a == NO_ROW || b == NO_ROW || order_in_layout(order, a, b) == PRECEDES;
}

/* The list of candidates is only a likely order, and twins can be told apart only by a known one. */
static bool is_in_line(const struct filling *filling, const struct gap *gap, struct candidate_range range,
                       const chain *links, uint32_t index)
{
    const struct extent *extents = filling->layout->extents.items;
    const uint32_t row = range.rows[links->items[index].candidate].row;
    uint32_t before = gap->before == NO_ROW ? NO_ROW : extents[gap->before].section;
    uint32_t after = gap->after == NO_ROW ? NO_ROW : extents[gap->after].section;
    if (index)
        before = range.rows[links->items[index - 1].candidate].row;
    if (index + 1 < links->count)
        after = range.rows[links->items[index + 1].candidate].row;
    return are_in_line(filling->order, before, row) && are_in_line(filling->order, row, after);
}

/* From the back: a link holds if the chain is whole or a distinctive link follows, and if no candidate could
 * take its place with the later links moved along. */
static void propose_chain(const struct filling *filling, struct section_buffer *buffer, const struct gap *gap,
                          struct candidate_range range, const chain *links, bool is_confirmed,
                          proposal_list *proposals)
{
    uint32_t limit = range.end;
    bool all_in_line = true;
    for (uint32_t index = 0; index < links->count; index++)
        all_in_line &= is_in_line(filling, gap, range, links, index);
    for (uint32_t index = links->count; index--;) {
        const struct chain_link *link = &links->items[index];
        uint32_t latest = (uint32_t)smaller_of(limit - 1, (uint64_t)link->candidate + MAX_MISSES_IN_A_ROW);
        if (section_outlives_gc(filling->placer->link,
                                placer_section(filling->placer, range.rows[link->candidate].row)))
            latest = link->candidate;
        for (; latest > link->candidate; latest--) {
            const struct verdict other = try_at(filling, buffer, gap, range.rows[latest].row, link->location);
            if (other.matches && other.location == link->location)
                break;
        }
        limit = latest;
        is_confirmed |= link->is_distinctive;
        if (is_confirmed && latest == link->candidate &&
            (all_in_line || (link->is_distinctive && is_in_line(filling, gap, range, links, index))))
            vector_push(proposals,
                        (struct proposal){range.rows[latest].row, link->location, 0,
                                          .evidence = EVIDENCE_ORDER, .certainty = CERTAINTY_POSITIONED});
    }
}

static void fill_gap(const void *context, uint32_t index, struct section_buffer *buffer,
                     proposal_list *proposals)
{
    const struct filling *filling = context;
    const struct gap *gap = &filling->layout->gaps.items[index];
    const uint32_t output = location_output(gap->start);
    const keyed_list *candidates = &filling->candidates[output];
    const struct extent *extents = filling->layout->extents.items;
    struct candidate_range range = {candidates->items, 0, candidates->count};
    if (gap->before != NO_ROW)
        range.first =
            first_key_from(range.rows, candidates->count, turn_of(filling, extents[gap->before].section));
    if (gap->after != NO_ROW)
        range.end =
            first_key_from(range.rows, candidates->count, turn_of(filling, extents[gap->after].section));
    if (!filling->order->output_is_ordered[output] || range.first >= range.end)
        return;

    chain links = {0};
    const uint64_t end = build_chain(filling, buffer, gap, range, &links);
    const bool is_whole = is_padding(&filling->placer->image, end, gap->end, gap->end_alignment);
    propose_chain(filling, buffer, gap, range, &links, is_whole, proposals);
    vector_free(&links);
}

void propose_by_order(struct placer *placer, const struct layout *layout, const struct link_order *order)
{
    const struct link *link = placer->link;
    struct filling filling = {placer,
                              layout,
                              order,
                              .turn_of_input = memory_zeroed(link->inputs.count, sizeof(uint32_t)),
                              .candidates = memory_zeroed(link->output_sections.count, sizeof(keyed_list)),
                              .lost_sections = memory_zeroed(link->output_sections.count, sizeof(bool))};
    row_list inputs = sort_inputs(&filling);
    uint32_t turn = 0;
    vector_each (input, &inputs) {
        filling.turn_of_input[*input] = turn;
        turn += link->inputs.items[*input].section_count;
    }
    list_candidates(&filling, &inputs);
    claims_gather(placer, layout->gaps.count, GAPS_IN_BATCH, fill_gap, &filling);

    for (uint32_t row = 0; row < link->output_sections.count; row++)
        vector_free(&filling.candidates[row]);
    vector_free(&inputs);
    free(filling.turn_of_input);
    free(filling.candidates);
    free(filling.lost_sections);
}
