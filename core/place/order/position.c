#include "core/place/order/link_order.h"

static bool steps_back(const struct link_order *order, uint32_t a, uint32_t b)
{
    return order_in_layout(order, a, b) == FOLLOWS;
}

static bool is_in_order(const struct window *window)
{
    for (unsigned at = 1; at < window->before_count; at++)
        if (steps_back(window->order, window->before[at], window->before[at - 1]))
            return false;
    for (unsigned at = 1; at < window->after_count; at++)
        if (steps_back(window->order, window->after[at - 1], window->after[at]))
            return false;
    return !window->before_count || !window->after_count ||
           !steps_back(window->order, window->before[0], window->after[0]);
}

struct window window_around(const struct placer *placer, const struct layout *layout,
                            const struct link_order *order, const struct extent *extent)
{
    const struct extent *extents = layout->extents.items;
    struct window window = {.order = order, .input_before = NO_ROW, .input_after = NO_ROW};
    for (uint32_t at = extent->before; at != NO_ROW && window.before_count < WINDOW_REACH;
         at = extents[at].before)
        window.before[window.before_count++] = extents[at].section;
    for (uint32_t at = extent->after; at != NO_ROW && window.after_count < WINDOW_REACH;
         at = extents[at].after)
        window.after[window.after_count++] = extents[at].section;
    if (!order->output_is_ordered[location_output(extent->location)] || !is_in_order(&window))
        window.before_count = window.after_count = 0;

    window.parts_buckets = traits_of(placer->link)->parts_buckets &&
                           !order->output_mixes_buckets[location_output(extent->location)];

    const uint32_t entry = placer_unwind_entry(placer, extent->location);
    if (placer->unwind_entries.count && placer->unwind_entries.items[0].sequence != NO_ROW)
        window.starts_with_fde = placer->starts_with_fde;
    window.has_fde = entry != NO_ROW && placer->unwind_entries.items[entry].sequence != NO_ROW;
    if (entry == NO_ROW)
        return window;
    const uint32_t before = order->input_before[entry];
    const uint32_t after = order->input_after[entry];
    if (before == NO_ROW || after == NO_ROW || order_of_inputs(order, before, after) != FOLLOWS) {
        window.input_before = before;
        window.input_after = after;
    }
    return window;
}

bool address_allows(const struct window *window, uint32_t section)
{
    const struct link *link = window->order->link;
    const struct input_section *sections = link->sections.items;
    for (unsigned at = 0; at < window->before_count; at++)
        if (steps_back(window->order, window->before[at], section))
            return false;
    for (unsigned at = 0; at < window->after_count; at++)
        if (steps_back(window->order, section, window->after[at]))
            return false;
    if (!window->before_count || !window->after_count)
        return true;
    const struct input_section *before = &sections[window->before[0]];
    const struct input_section *after = &sections[window->after[0]];
    if (order_bucket(link, before) != order_bucket(link, after))
        return true;
    if (window->parts_buckets && order_bucket(link, before) != order_bucket(link, &sections[section]))
        return false;
    return before->input != after->input || before->input == sections[section].input;
}

bool unwind_allows(const struct window *window, uint32_t section)
{
    const struct input_section *own = &window->order->link->sections.items[section];
    const uint32_t input = own->input;
    if (window->starts_with_fde && (own->flags & FLAG_CODE) &&
        window->starts_with_fde[section] != window->has_fde)
        return false;
    if (window->input_before != NO_ROW && window->input_before == window->input_after)
        return input == window->input_before;
    return (window->input_before == NO_ROW ||
            order_of_inputs(window->order, window->input_before, input) != FOLLOWS) &&
           (window->input_after == NO_ROW ||
            order_of_inputs(window->order, input, window->input_after) != FOLLOWS);
}
