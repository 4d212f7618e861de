#include "core/place/order/proven_order.h"

#include "core/base/memory.h"

enum {
    /* Steps in order, with none against it anywhere, after which the output is not taken for a shuffled one.
     */
    STEPS_BEYOND_CHANCE = 2,
    MAX_NEIGHBOURS_PASSED = 64
};

void proven_order_init(struct proven_order *proven, const struct placer *placer, struct layout *layout)
{
    *proven = (struct proven_order){placer, layout,
                                    .is_disputed = memory_zeroed(layout->extents.count, sizeof(bool))};
}

void proven_order_free(struct proven_order *proven)
{
    link_order_free(&proven->order);
    free(proven->is_disputed);
    free(proven->is_fixed);
}

/* What the undisputed sections of one output section show, in address order. */
struct run {
    const struct input_section *last, *last_of_prefix[PREFIXES];
    bool saw_plain, precedes_plain[PREFIXES], follows_plain[PREFIXES];
};

static void follow_run(struct proven_order *proven, struct run *run, const struct input_section *section)
{
    const enum family family = section->family;
    const enum prefix prefix = section->prefix;
    const struct input_section *like = run->last_of_prefix[prefix];
    if (like && !proven->is_unsorted[family] && like->family == family &&
        strcmp(like->name, section->name) > 0)
        proven->is_unsorted[family] = true;
    for (unsigned other = PREFIX_HOT; other < PREFIXES && !prefix; other++) {
        run->precedes_plain[other] |= run->last_of_prefix[other] != NULL;
        proven->is_mixed[family][other] |= run->follows_plain[other];
    }
    proven->is_mixed[family][prefix] |= !prefix || run->precedes_plain[prefix];
    run->follows_plain[prefix] |= run->saw_plain;
    run->saw_plain |= !prefix;
    run->last = run->last_of_prefix[prefix] = section;
}

static void read_order(struct proven_order *proven)
{
    const struct placer *placer = proven->placer;
    struct layout *layout = proven->layout;
    proven->is_read = true;
    for (uint32_t at = 0; at < layout->extents.count; at++)
        layout->extents.items[at].is_open = proven->is_disputed[at];
    link_order_read(&proven->order, placer, layout);

    struct run run = {0};
    vector_each (extent, &layout->extents) {
        if (extent->section == NO_ROW || extent->is_open)
            continue;
        layout_prefetch_owner(layout, placer, extent);
        const struct input_section *section = placer_section(placer, extent->section);
        if (run.last && run.last->output != section->output)
            run = (struct run){0};
        follow_run(proven, &run, section);
    }
    proven->is_unshuffled =
        !traits_of(placer->link)->can_shuffle || proven->order.proving_steps >= STEPS_BEYOND_CHANCE;
}

enum precedence proven_order_in_link(struct proven_order *proven, uint32_t a, uint32_t b)
{
    if (!proven->is_read)
        read_order(proven);
    const struct input_section *sections = proven->placer->link->sections.items;
    if (proven->is_unshuffled || sections[a].input == sections[b].input)
        return order_of_sections(&proven->order, a, b);
    return order_by_unwind(&proven->order, sections[a].input, sections[b].input);
}

enum precedence proven_order_in_output(struct proven_order *proven, uint32_t a, uint32_t b, uint32_t output)
{
    const struct link *link = proven->placer->link;
    const struct input_section *first = &link->sections.items[a];
    const struct input_section *second = &link->sections.items[b];
    const enum precedence in_link = proven_order_in_link(proven, a, b);
    if (!proven->order.output_is_ordered[output])
        return UNORDERED;
    if (order_bucket(link, first) != order_bucket(link, second))
        return order_in_layout(&proven->order, a, b);
    if (!in_link || !proven->is_unshuffled)
        return UNORDERED;
    if (link->name_ranks.count) /* no script or option sorts them otherwise */
        return in_link;
    if (first->prefix != second->prefix &&
        ((first->prefix && !proven->is_mixed[first->family][first->prefix]) ||
         (second->prefix && !proven->is_mixed[second->family][second->prefix])))
        return UNORDERED;
    const int by_name = strcmp(first->name, second->name);
    return proven->is_unsorted[first->family] || by_name * (int)in_link >= 0 ? in_link : UNORDERED;
}

static bool is_past_neighbour(struct proven_order *proven, uint32_t section, uint32_t at,
                              enum precedence side)
{
    const struct extent *extents = proven->layout->extents.items;
    unsigned asked = 0;
    for (unsigned passed = 0; asked < WINDOW_REACH && passed < MAX_NEIGHBOURS_PASSED; passed++) {
        at = side == PRECEDES ? extents[at].before : extents[at].after;
        if (at == NO_ROW)
            return false;
        if (proven->is_disputed[at] || extents[at].section == section)
            continue;
        const enum precedence order = proven_order_in_output(proven, section, extents[at].section,
                                                             location_output(extents[at].location));
        if (order == side)
            return true;
        asked += order != UNORDERED;
    }
    return false;
}

bool proven_order_excludes(struct proven_order *proven, uint32_t section, uint32_t extent)
{
    if (!proven->is_read)
        read_order(proven);
    const struct placer *placer = proven->placer;
    const struct extent *own = &proven->layout->extents.items[extent];
    if (is_past_neighbour(proven, section, extent, PRECEDES) ||
        is_past_neighbour(proven, section, extent, FOLLOWS))
        return true;
    const struct window window = window_around(placer, proven->layout, &proven->order, own);
    return !unwind_allows(&window, section);
}

/* Whether nothing but padding lies between two extents, or between one and the end of its output section. */
static bool is_tight(const struct layout *layout, uint64_t start, uint64_t end)
{
    const uint32_t gap = layout_first_gap_past(layout, start);
    return gap == layout->gaps.count || layout->gaps.items[gap].start >= end;
}

static bool must_be_there(const struct placer *placer, uint32_t section)
{
    const uint32_t input = placer_section(placer, section)->input;
    const bool is_linked = placer->inputs[input].is_wanted || !placer->link->inputs.items[input].optional;
    return is_linked && !placer_may_be_collected(placer, section) && !placer->may_lack_inputs;
}

/* The disputed extents from `first` on, as far as they go. */
static void fix_run(struct proven_order *proven, uint32_t first)
{
    const struct extent *extents = proven->layout->extents.items;
    const uint32_t output = location_output(extents[first].location);
    uint32_t before = extents[first].before;
    bool holds = true;
    uint32_t at = first;
    for (; at != NO_ROW; before = at, at = extents[at].after) {
        holds =
            holds && (before == NO_ROW || proven_order_in_output(proven, extents[before].section,
                                                                 extents[at].section, output) == PRECEDES);
        if (!proven->is_disputed[at])
            break;
        holds = holds && must_be_there(proven->placer, extents[at].section);
    }
    const uint32_t ahead = extents[first].before;
    holds =
        holds && is_tight(proven->layout, ahead == NO_ROW ? location_at(output, 0) : extents[ahead].end,
                          at == NO_ROW ? location_at(output, LOCATION_OFFSET_MASK) : extents[at].location);
    for (uint32_t member = first; member != at; member = extents[member].after)
        proven->is_fixed[member] = holds;
}

bool proven_order_fixes(struct proven_order *proven, uint32_t extent)
{
    const struct layout *layout = proven->layout;
    if (!proven->is_fixed) {
        proven->is_fixed = memory_zeroed(layout->extents.count, sizeof(bool));
        vector_each (first, &layout->extents)
            if (first->section != NO_ROW && proven->is_disputed[first - layout->extents.items] &&
                (first->before == NO_ROW || !proven->is_disputed[first->before]))
                fix_run(proven, (uint32_t)(first - layout->extents.items));
    }
    return proven->is_fixed[extent];
}
