#include "core/place/proven_order.h"

#include "core/base/memory.h"

enum {
    /* A shuffle leaves this many sections in order once in thousands of times. */
    STEPS_BEYOND_CHANCE = 7,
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
    return proven->is_unsorted[first->family] || strcmp(first->name, second->name) * (int)in_link >= 0
               ? in_link
               : UNORDERED;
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
    /* With nothing unexplained ahead of it, an owner that must be somewhere has no earlier place to go to. */
    if (placer->sections[section].placement == NO_ROW &&
        (own->follows_padding || !spot_offset(own->spot) || (tenant && own[-1].end == own->spot)) &&
        !placer_may_be_collected(placer, own->section) &&
        placer->link->saw_gc == placer->sections[own->section].is_referenced &&
        proven_order_in_output(proven, section, own->section, spot_output(own->spot)) == FOLLOWS)
        return true;
    if (is_past_neighbour(proven, section, tenant, PRECEDES) ||
        is_past_neighbour(proven, section, tenant, FOLLOWS))
        return true;
    const struct window window = window_around(placer, proven->layout, &proven->order, own);
    return !unwind_allows(&window, section);
}
