/* ld64.lld defines an input's symbols, then takes the members that it needs, and only then lays it out. So
 * the first weak definition that it meets, which wins, may lie behind one that lost. That takes a chain of
 * needs from the one input to the other, through members that lie between them. */
#include "core/place/order/link_order.h"

/* The lowest position that the members which it may have taken can have, with theirs. Those come before it.
 */
static uint32_t lowest_need_of(const struct link_order *order, const struct placer *placer, uint32_t input)
{
    const struct link *link = placer->link;
    uint32_t lowest = UINT32_MAX;
    each_symbol_of (row, &link->inputs.items[input]) {
        const struct name *name =
            link->symbols.items[row].undefined ? name_of(&placer->names, link, row) : NULL;
        for (uint32_t definition = name ? name->first_definition : NO_ROW; definition != NO_ROW && lowest;
             definition = placer->names.next_definition[definition]) {
            const uint32_t member = link->sections.items[link->symbols.items[definition].section].input;
            const struct input_rank *rank = &order->ranks[member];
            if (link->inputs.items[member].member && placer->inputs[member].may_be_linked &&
                rank->low <= order->ranks[input].high)
                lowest = (uint32_t)smaller_of(lowest, smaller_of(rank->low, rank->lowest_need));
        }
    }
    return lowest;
}

void order_bound_needs(struct link_order *order, const struct placer *placer)
{
    keyed_list inputs = {0};
    for (uint32_t row = 0; traits_of(order->link)->lays_out_needs_first && row < order->link->inputs.count;
         row++)
        if (placer->inputs[row].may_be_linked)
            vector_push(&inputs, (struct keyed_row){order->ranks[row].high, row});
    sort_keyed_rows(inputs.items, inputs.count);
    /* Until its turn, an input may have taken any other. */
    vector_each (input, &inputs)
        order->ranks[input->row].lowest_need = lowest_need_of(order, placer, input->row);
    vector_free(&inputs);
}

bool order_may_have_won(const struct link_order *order, uint32_t later, uint32_t earlier)
{
    const uint32_t lowest = order->ranks[later].lowest_need;
    return traits_of(order->link)->lays_out_needs_first && order->link->inputs.items[earlier].member &&
           later != earlier && lowest != UINT32_MAX && lowest <= order->ranks[earlier].high;
}
