/* A *sequence* is a run of placed sections that should be in link order: one bucket of one output section, or
 * the functions of one CIE in .eh_frame. A script, an ordering file or --shuffle-sections rearranges the
 * first kind and leaves the second. A sequence is believed if each input's sections lie together in it, and
 * it agrees with the sequences believed so far. */
#include "core/place/order/link_order.h"

#include "core/base/memory.h"
#include "core/base/text.h"

enum {
    /* One step back in this many is forgiven: a few sections may have been moved. */
    STEPS_PER_STRAY = 10,
    /* With this many steps in order, chance is no explanation. */
    CONVINCING_STEPS = 8,
    COMMON_BUCKET = 2 * FAMILIES * PREFIXES
};

struct member {
    uint32_t section, input;
};

struct sequence {
    VECTOR(struct member) sections;
    uint32_t output;
    bool is_unwind;
};

typedef VECTOR(struct sequence) sequence_list;

struct steps {
    uint32_t forward, back;
};

static bool has_priority(const char *name)
{
    return text_starts_with(name, ".init_array.") || text_starts_with(name, ".fini_array.") ||
           text_starts_with(name, ".ctors.") || text_starts_with(name, ".dtors.");
}

uint32_t order_bucket(const struct link *link, const struct input_section *section)
{
    if (section->index == COMMON_INDEX)
        return COMMON_BUCKET;
    if (link->name_ranks.count)
        return COMMON_BUCKET + link->name_ranks.items[section - link->sections.items].name;
    if (section->family == FAMILY_NONE && has_priority(section->name))
        return COMMON_BUCKET + 1 + (uint16_t)hash_string(section->name);
    if (traits_of(link)->has_one_bucket)
        return 0;
    /* AVR's scripts list .init0 to .init9 and the like one by one, and .text apart from .text.* */
    if (link->output.machine == MACHINE_AVR)
        return section->family ? (unsigned)section->family * PREFIXES * 2 + !strchr(section->name + 1, '.')
                               : COMMON_BUCKET + 1U + (uint16_t)hash_string(section->name);
    const bool is_apart =
        (section->family == FAMILY_DATA_REL_RO && text_starts_with(section->name, ".data.rel.ro.local")) ||
        (section->family == FAMILY_TEXT && text_starts_with(section->name, ".text.sorted."));
    const unsigned prefix = section->family == FAMILY_TEXT ? section->prefix : PREFIX_NONE;
    return ((unsigned)section->family * PREFIXES + prefix) * 2 + is_apart;
}

static enum precedence order_in_sequence(const struct link_order *order, unsigned sequence, uint32_t a,
                                         uint32_t b)
{
    const uint32_t first = order->ranks[a].position[sequence];
    const uint32_t second = order->ranks[b].position[sequence];
    return first && second ? (enum precedence)compare_numbers(first, second) : UNORDERED;
}

enum precedence order_by_unwind(const struct link_order *order, uint32_t a, uint32_t b)
{
    enum precedence answer = UNORDERED;
    for (unsigned sequence = 0; sequence < order->unwind_sequences && !answer; sequence++)
        answer = order_in_sequence(order, sequence, a, b);
    return answer;
}

enum precedence order_of_inputs(const struct link_order *order, uint32_t a, uint32_t b)
{
    const struct input_rank *first = &order->ranks[a];
    const struct input_rank *second = &order->ranks[b];
    enum precedence answer = order_by_unwind(order, a, b);
    if (answer)
        return answer;
    for (unsigned sequence = order->unwind_sequences; sequence < order->sequence_count; sequence++) {
        const enum precedence here = order_in_sequence(order, sequence, a, b);
        if (!here)
            continue;
        if (answer && answer != here)
            return UNORDERED;
        answer = here;
    }
    if (answer || a == b)
        return answer;
    return first->high < second->low ? PRECEDES : second->high < first->low ? FOLLOWS : UNORDERED;
}

enum precedence order_of_sections(const struct link_order *order, uint32_t a, uint32_t b)
{
    const struct input_section *first = &order->link->sections.items[a];
    const struct input_section *second = &order->link->sections.items[b];
    if (first->input != second->input)
        return order_of_inputs(order, first->input, second->input);
    const struct name_rank *ranks = order->link->name_ranks.items;
    return (enum precedence)(ranks ? compare_numbers(ranks[a].in_input, ranks[b].in_input)
                                   : compare_numbers(first->index, second->index));
}

enum precedence order_in_layout(const struct link_order *order, uint32_t a, uint32_t b)
{
    const struct link *link = order->link;
    const uint32_t first = order_bucket(link, &link->sections.items[a]);
    const uint32_t second = order_bucket(link, &link->sections.items[b]);
    if (first == second)
        return order_of_sections(order, a, b);
    const struct name_rank *ranks = link->name_ranks.items;
    return ranks && ranks[a].name && ranks[b].name ? (enum precedence)compare_numbers(first, second)
                                                   : UNORDERED;
}

bool order_may_have_taken(const struct link_order *order, const struct placer *placer, uint32_t input)
{
    if (order->replay_is_whole && order->link->inputs.items[input].optional)
        return order->ranks[input].is_replayed || placer->inputs[input].contributes;
    return placer->inputs[input].may_be_linked;
}

/* The key is a location of the output section and the bucket or, being less than any location, a CIE's
 * number. */
static struct sequence *sequence_for(sequence_list *sequences, struct number_table *by_key, uint64_t key)
{
    uint32_t *sequence = number_table_slot(by_key, key);
    if (*sequence >= sequences->count) {
        *sequence = sequences->count;
        vector_push(sequences, (struct sequence){.output = location_output(key),
                                                 .is_unwind = key <= LOCATION_OFFSET_MASK});
    }
    return &sequences->items[*sequence];
}

static int unwind_and_long_first(const void *left, const void *right)
{
    const struct sequence *a = left;
    const struct sequence *b = right;
    if (a->is_unwind != b->is_unwind)
        return a->is_unwind ? -1 : 1;
    const int by_length = compare_numbers(b->sections.count, a->sections.count);
    return by_length ? by_length
                     : compare_numbers(a->sections.items[0].section, b->sections.items[0].section);
}

/* Rows of one input are in the order of their indexes. Commons have no order, and are left out. */
static enum precedence order_of_members(const struct link_order *order, struct member a, struct member b)
{
    if (order->link->name_ranks.count)
        return order_of_sections(order, a.section, b.section);
    return a.input == b.input ? (enum precedence)compare_numbers(a.section, b.section)
                              : order_of_inputs(order, a.input, b.input);
}

/* An input's position is that of its middle section, which a few strays do not move. Returns the number of
 * inputs. `counts` is all zeros before and after. */
static uint32_t take_positions(struct link_order *order, const struct sequence *sequence, uint32_t *counts)
{
    uint32_t inputs = 0;
    vector_each (section, &sequence->sections)
        counts[section->input]++;
    vector_each (section, &sequence->sections) {
        const uint32_t input = section->input;
        if (counts[input] > 2) {
            counts[input] -= 2;
        } else if (counts[input]) {
            counts[input] = 0;
            order->ranks[input].position[order->sequence_count] = ++inputs;
        }
    }
    return inputs;
}

static void count_step(struct steps *steps, int direction)
{
    steps->forward += direction < 0;
    steps->back += direction > 0;
}

static bool mostly_forward(struct steps steps)
{
    return steps.back <= steps.forward / STEPS_PER_STRAY;
}

static bool is_believable(struct link_order *order, const struct sequence *sequence, bool *saw_disorder)
{
    struct steps within = {0};
    struct steps own = {0};
    struct steps known = {0};
    for (uint32_t at = 1; at < sequence->sections.count; at++) {
        const struct member a = sequence->sections.items[at - 1];
        const struct member b = sequence->sections.items[at];
        const uint32_t from = a.input;
        const uint32_t to = b.input;
        if (from == to) {
            count_step(&within, sequence->is_unwind ? PRECEDES : order_of_members(order, a, b));
            continue;
        }
        count_step(&own, compare_numbers(order->ranks[from].position[order->sequence_count],
                                         order->ranks[to].position[order->sequence_count]));
        count_step(&known, order_of_inputs(order, from, to));
    }
    const bool holds = mostly_forward((struct steps){within.forward + own.forward, within.back + own.back}) &&
                       mostly_forward(known);
    *saw_disorder |= !holds;
    if (holds && !sequence->is_unwind)
        order->proving_steps += within.forward + known.forward;
    return holds &&
           (!*saw_disorder || sequence->is_unwind || within.forward + known.forward >= CONVINCING_STEPS);
}

/* An input that the spine lacks lies between its neighbours in another sequence. */
static void bound_by(struct link_order *order, const struct sequence *sequence, unsigned spine)
{
    uint32_t last = 0;
    vector_each (section, &sequence->sections) {
        struct input_rank *rank = &order->ranks[section->input];
        if (rank->position[spine])
            last = rank->low;
        else if (last + 1 <= rank->high)
            rank->low = (uint32_t)larger_of(rank->low, last + 1);
    }
    last = UINT32_MAX;
    for (uint32_t at = sequence->sections.count; at--;) {
        struct input_rank *rank = &order->ranks[sequence->sections.items[at].input];
        if (rank->position[spine])
            last = rank->low;
        else if (last - 1 >= rank->low)
            rank->high = (uint32_t)smaller_of(rank->high, last - 1);
    }
}

static bool is_ranked(const struct link_order *order, const struct placer *placer, uint32_t input)
{
    return placer->inputs[input].contributes &&
           (order->ranks[input].low || order->ranks[input].high != UINT32_MAX);
}

/* Shortens the replay until it ends before the input. */
static uint32_t cut_before(const struct link_order *order, const row_list *members, uint32_t end,
                           uint32_t input)
{
    while (end && order_of_inputs(order, members->items[end - 1], input) != PRECEDES)
        end--;
    return end;
}

/* The replay holds as far as it takes the contributing members, all of them, in the order that the output
 * shows. */
static uint32_t agreeing_members(struct link_order *order, const struct placer *placer)
{
    const row_list *members = &placer->likely_members;
    uint32_t end = members->count;
    uint32_t previous = NO_ROW;
    for (uint32_t at = 0; at < end; at++) {
        const uint32_t row = members->items[at];
        order->ranks[row].is_replayed = true;
        if (previous != NO_ROW && is_ranked(order, placer, row) &&
            order_of_inputs(order, previous, row) == FOLLOWS)
            end = cut_before(order, members, at, row);
        previous = is_ranked(order, placer, row) ? row : previous;
    }
    order->replay_is_whole = end == members->count;
    for (uint32_t row = 0; row < order->link->inputs.count; row++) {
        if (order->link->inputs.items[row].optional && placer->inputs[row].contributes &&
            !order->ranks[row].is_replayed) {
            order->replay_is_whole = false;
            end = is_ranked(order, placer, row) ? cut_before(order, members, end, row) : end;
        }
        order->ranks[row].is_replayed = false;
    }
    uint32_t witnesses = 0;
    for (uint32_t at = 0; at < end; at++)
        witnesses += is_ranked(order, placer, members->items[at]);
    order->replay_is_whole &= witnesses > CONVINCING_STEPS;
    return witnesses > CONVINCING_STEPS ? end : 0;
}

/* As far as it holds, the replay also ranks the members that contribute nothing. */
static struct sequence replay_sequence(struct link_order *order, const struct placer *placer)
{
    struct sequence sequence = {0};
    const uint32_t count = agreeing_members(order, placer);
    for (uint32_t at = 0; at < count; at++) {
        const uint32_t row = placer->likely_members.items[at];
        order->ranks[row].is_replayed = true;
        vector_push(&sequence.sections, (struct member){NO_ROW, row});
    }
    return sequence;
}

static void bound_ranks(struct link_order *order, const struct sequence *adopted, unsigned spine)
{
    for (struct input_rank *rank = order->ranks; rank < order->ranks + order->link->inputs.count; rank++) {
        rank->low = 2 * rank->position[spine];
        rank->high = rank->low ? rank->low : UINT32_MAX;
    }
    for (unsigned sequence = 0; sequence < order->sequence_count; sequence++)
        bound_by(order, &adopted[sequence], spine);
}

static bool adopt_sequences(struct link_order *order, const struct placer *placer,
                            const sequence_list *sequences)
{
    struct sequence adopted[MAX_SEQUENCES] = {0};
    uint32_t *counts = memory_zeroed(order->link->inputs.count, sizeof *counts);
    uint32_t most_inputs = 0;
    unsigned spine = 0;
    bool saw_disorder = false;
    vector_each (sequence, sequences) {
        if (order->sequence_count == MAX_SEQUENCES - 1 ||
            (sequence->is_unwind && order->sequence_count == MAX_SEQUENCES / 4))
            continue;
        const uint32_t inputs = take_positions(order, sequence, counts);
        if (!is_believable(order, sequence, &saw_disorder) || inputs < 2) {
            vector_each (section, &sequence->sections)
                order->ranks[section->input].position[order->sequence_count] = 0;
            continue;
        }
        if (inputs > most_inputs) {
            most_inputs = inputs;
            spine = order->sequence_count;
        }
        order->unwind_sequences += sequence->is_unwind;
        adopted[order->sequence_count++] = *sequence;
    }
    bound_ranks(order, adopted, spine);

    struct sequence replay = replay_sequence(order, placer);
    if (replay.sections.count) {
        if (take_positions(order, &replay, counts) > most_inputs && order->replay_is_whole)
            spine = order->sequence_count;
        adopted[order->sequence_count++] = replay;
        bound_ranks(order, adopted, spine);
    }
    vector_free(&replay.sections);
    free(counts);
    return saw_disorder;
}

static void count_steps_by_name(struct link_order *order, const struct layout *layout, struct steps *steps)
{
    const struct extent *last = NULL;
    vector_each (extent, &layout->extents) {
        if (extent->section == NO_ROW || extent->is_open)
            continue;
        const uint32_t output = location_output(extent->location);
        if (last && last->bucket != extent->bucket && location_output(last->location) == output)
            count_step(&steps[output], order_in_layout(order, last->section, extent->section));
        last = extent;
    }
}

static void judge_outputs(struct link_order *order, const sequence_list *sequences,
                          const struct layout *layout, bool saw_disorder)
{
    const struct link *link = order->link;
    struct steps *steps = memory_zeroed(link->output_sections.count, sizeof *steps);
    vector_each (sequence, sequences)
        for (uint32_t at = 1; !sequence->is_unwind && at < sequence->sections.count; at++)
            count_step(&steps[sequence->output], order_of_members(order, sequence->sections.items[at - 1],
                                                                  sequence->sections.items[at]));
    if (link->name_ranks.count)
        count_steps_by_name(order, layout, steps);
    for (uint32_t row = 0; row < link->output_sections.count; row++)
        order->output_is_ordered[row] =
            mostly_forward(steps[row]) && (!saw_disorder || steps[row].forward >= CONVINCING_STEPS);
    free(steps);
}

/* The entries of one sequence are neighbours. */
static void find_unwind_neighbours(struct link_order *order, const struct placer *placer,
                                   const struct member *functions)
{
    const struct unwind_entry *entries = placer->unwind_entries.items;
    const uint32_t count = placer->unwind_entries.count;
    uint32_t input = NO_ROW;
    for (uint32_t at = 0; at < count; at++) {
        order->input_before[at] = input =
            at && entries[at - 1].sequence == entries[at].sequence ? input : NO_ROW;
        input = functions[at].section == NO_ROW ? input : functions[at].input;
    }
    for (uint32_t at = count; at--;) {
        order->input_after[at] = input =
            at + 1 < count && entries[at + 1].sequence == entries[at].sequence ? input : NO_ROW;
        input = functions[at].section == NO_ROW ? input : functions[at].input;
    }
}

/* By unwind entry: the placed section that it starts. An owner under challenge is no witness for itself. */
static struct member *find_functions(const struct placer *placer, const struct layout *layout)
{
    struct member *functions = memory_zeroed(placer->unwind_entries.count, sizeof *functions);
    const struct extent *extents = layout->extents.items;
    uint32_t at = 0;
    vector_each (entry, &placer->unwind_by_location) {
        while (at < layout->extents.count && extents[at].location < entry->key)
            at++;
        const bool is_start = at < layout->extents.count && extents[at].location == entry->key &&
                              !extents[at].is_open &&
                              placer->unwind_entries.items[entry->row].sequence != NO_ROW;
        functions[entry->row] = is_start ? (struct member){extents[at].section, extents[at].input}
                                         : (struct member){NO_ROW, NO_ROW};
    }
    return functions;
}

static void add_address_sequences(struct link_order *order, sequence_list *sequences,
                                  struct number_table *by_key, const struct layout *layout)
{
    uint64_t last_key = 0;
    struct sequence *sequence = NULL;
    vector_each (extent, &layout->extents) {
        if (extent->section == NO_ROW || extent->is_open || extent->bucket == COMMON_BUCKET)
            continue;
        const uint64_t key = location_at(location_output(extent->location), extent->bucket);
        if (!sequence || key != last_key) {
            order->output_mixes_buckets[location_output(key)] |= number_table_find(by_key, key) != NO_ROW;
            sequence = sequence_for(sequences, by_key, key);
        }
        vector_push(&sequence->sections, (struct member){extent->section, extent->input});
        last_key = key;
    }
}

void link_order_read(struct link_order *order, const struct placer *placer, const struct layout *layout)
{
    const struct link *link = placer->link;
    const uint32_t entries = placer->unwind_entries.count;
    *order =
        (struct link_order){.link = link,
                            .ranks = memory_zeroed(link->inputs.count, sizeof *order->ranks),
                            .output_is_ordered = memory_zeroed(link->output_sections.count, sizeof(bool)),
                            .output_mixes_buckets = memory_zeroed(link->output_sections.count, sizeof(bool)),
                            .input_before = memory_resize(NULL, entries, sizeof(uint32_t)),
                            .input_after = memory_resize(NULL, entries, sizeof(uint32_t))};
    for (uint32_t row = 0; row < link->inputs.count; row++)
        order->ranks[row].high = UINT32_MAX;

    sequence_list sequences = {0};
    struct number_table by_key = {0};
    struct member *functions = find_functions(placer, layout);
    struct sequence *sequence = NULL;
    for (uint32_t at = 0, last_cie = NO_ROW; at < entries; at++) {
        const uint32_t cie = placer->unwind_entries.items[at].sequence;
        if (functions[at].section == NO_ROW || cie == NO_ROW)
            continue;
        if (!sequence || cie != last_cie)
            sequence = sequence_for(&sequences, &by_key, cie);
        vector_push(&sequence->sections, functions[at]);
        last_cie = cie;
    }
    add_address_sequences(order, &sequences, &by_key, layout);
    vector_sort(&sequences, unwind_and_long_first);

    judge_outputs(order, &sequences, layout, adopt_sequences(order, placer, &sequences));
    order_bound_needs(order, placer);
    find_unwind_neighbours(order, placer, functions);
    vector_each (done, &sequences)
        vector_free(&done->sections);
    vector_free(&sequences);
    number_table_free(&by_key);
    free(functions);
}

void link_order_free(struct link_order *order)
{
    free(order->ranks);
    free(order->output_is_ordered);
    free(order->output_mixes_buckets);
    free(order->input_before);
    free(order->input_after);
    *order = (struct link_order){0};
}
