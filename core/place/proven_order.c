#include "core/place/proven_order.h"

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
                                    .is_disputed = memory_zeroed(layout->tenants.count, sizeof(bool))};
}

void proven_order_free(struct proven_order *proven)
{
    link_order_free(&proven->order);
    free(proven->is_disputed);
    free(proven->is_pinned);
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
    if (like && like->family == family && strcmp(like->name, section->name) > 0)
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
    for (uint32_t at = 0; at < layout->tenants.count; at++)
        layout->tenants.items[at].is_open = proven->is_disputed[at];
    link_order_read(&proven->order, placer, layout);

    struct run run = {0};
    vector_each (tenant, &layout->tenants) {
        if (tenant->section == NO_ROW || tenant->is_open)
            continue;
        const struct input_section *section = placer_section(placer, tenant->section);
        if (run.last && run.last->output != section->output)
            run = (struct run){0};
        follow_run(proven, &run, section);
    }
    const enum linker linker = placer->link->output.linker;
    proven->is_unshuffled =
        (linker != LINKER_LLD && linker != LINKER_MOLD) || proven->order.proving_steps >= STEPS_BEYOND_CHANCE;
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
    if (!in_link || !proven->is_unshuffled || !proven->order.output_is_ordered[output] ||
        order_bucket(link, first) != order_bucket(link, second))
        return UNORDERED;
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
    const struct tenant *tenants = proven->layout->tenants.items;
    unsigned asked = 0;
    for (unsigned passed = 0; asked < WINDOW_REACH && passed < MAX_NEIGHBOURS_PASSED; passed++) {
        at = side == PRECEDES ? tenants[at].before : tenants[at].after;
        if (at == NO_ROW)
            return false;
        if (proven->is_disputed[at] || tenants[at].section == section)
            continue;
        const enum precedence order =
            proven_order_in_output(proven, section, tenants[at].section, spot_output(tenants[at].spot));
        if (order == side)
            return true;
        asked += order != UNORDERED;
    }
    return false;
}

bool proven_order_excludes(struct proven_order *proven, uint32_t section, uint32_t tenant)
{
    if (!proven->is_read)
        read_order(proven);
    const struct placer *placer = proven->placer;
    const struct tenant *own = &proven->layout->tenants.items[tenant];
    if (is_past_neighbour(proven, section, tenant, PRECEDES) ||
        is_past_neighbour(proven, section, tenant, FOLLOWS))
        return true;
    const struct window window = window_around(placer, proven->layout, &proven->order, own);
    return !unwind_allows(&window, section);
}

/* Whether nothing but padding lies between two tenants, or between one and the end of its output section. */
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

/* The disputed tenants from `first` on, as far as they go. */
static void pin_run(struct proven_order *proven, uint32_t first)
{
    const struct tenant *tenants = proven->layout->tenants.items;
    const uint32_t output = spot_output(tenants[first].spot);
    uint32_t before = tenants[first].before;
    bool holds = true;
    uint32_t at = first;
    for (; at != NO_ROW; before = at, at = tenants[at].after) {
        holds =
            holds && (before == NO_ROW || proven_order_in_output(proven, tenants[before].section,
                                                                 tenants[at].section, output) == PRECEDES);
        if (!proven->is_disputed[at])
            break;
        holds = holds && must_be_there(proven->placer, tenants[at].section);
    }
    const uint32_t ahead = tenants[first].before;
    holds = holds && is_tight(proven->layout, ahead == NO_ROW ? spot_at(output, 0) : tenants[ahead].end,
                              at == NO_ROW ? spot_at(output, SPOT_OFFSET_MASK) : tenants[at].spot);
    for (uint32_t member = first; member != at; member = tenants[member].after)
        proven->is_pinned[member] = holds;
}

bool proven_order_pins(struct proven_order *proven, uint32_t tenant)
{
    const struct layout *layout = proven->layout;
    if (!proven->is_pinned) {
        proven->is_pinned = memory_zeroed(layout->tenants.count, sizeof(bool));
        vector_each (first, &layout->tenants)
            if (first->section != NO_ROW && proven->is_disputed[first - layout->tenants.items] &&
                (first->before == NO_ROW || !proven->is_disputed[first->before]))
                pin_run(proven, (uint32_t)(first - layout->tenants.items));
    }
    return proven->is_pinned[tenant];
}
