#include "core/read/samples/counter.h"

#include "core/base/memory.h"

void counter_start(struct counter *counter, struct samples *samples, const char *path,
                   const struct link *link)
{
    samples->path = arena_copy_string(&samples->arena, path);
    samples->link = link;
    counter->samples = samples;
    address_index_make(&counter->index, link);
}

static uint32_t holder_row(struct counter *counter, uint64_t address)
{
    struct samples *samples = counter->samples;
    const struct holder holder = address_index_holder(&counter->index, address);
    const uint32_t row =
        slot_keep_first(number_table_slot(&counter->holder_rows, holder.address), samples->holders.count);
    if (row == samples->holders.count)
        vector_push(&samples->holders, holder);
    return row;
}

struct counted_address *counter_at(struct counter *counter, uint64_t address)
{
    uint32_t row = number_table_find(&counter->address_rows, address);
    if (row == NO_ROW) {
        if (address_index_output(&counter->index, address) == NO_ROW)
            return NULL;
        row = *number_table_slot(&counter->address_rows, address) = counter->addresses.count;
        vector_push(&counter->addresses,
                    (struct counted_address){.address = address, .holder = holder_row(counter, address)});
    }
    return &counter->addresses.items[row];
}

void counter_add_call(struct counter *counter, uint32_t caller, uint32_t callee, uint64_t count)
{
    if (caller == NO_ROW || callee == NO_ROW || caller == callee)
        return;
    const uint32_t row = slot_keep_first(
        number_table_slot(&counter->call_rows, (uint64_t)caller << 32 | callee), counter->calls.count);
    if (row == counter->calls.count)
        vector_push(&counter->calls, (struct counted_call){{caller, callee, 0}, counter->stack - 1});
    struct counted_call *counted = &counter->calls.items[row];
    counted->call.count += counted->last_stack == counter->stack ? 0 : count;
    counted->last_stack = counter->stack;
}

/* Where neither a symbol nor an input says which bytes belong together, a cache line is the least. */
static struct sample sample_in(const struct holder *holder, uint32_t row, uint64_t address, uint64_t count)
{
    struct sample sample = {address, count, address - holder->address, holder->size, row, false};
    if (!holder->name && holder->section == NO_ROW) {
        sample.offset = smaller_of(sample.offset, address % CACHE_LINE);
        sample.size = sample.offset + smaller_of(CACHE_LINE - address % CACHE_LINE,
                                                 holder->size - (address - holder->address));
    }
    return sample;
}

static struct sample spread_over(const struct holder *holder, uint32_t row, uint64_t count)
{
    return (struct sample){holder->address, count, 0, holder->size, row, true};
}

static void list_samples(struct counter *counter, const uint32_t *new_rows)
{
    struct samples *samples = counter->samples;
    vector_each (counted, &counter->addresses) {
        const uint32_t row = new_rows[counted->holder];
        struct holder *holder = &samples->holders.items[row];
        sample_list *list = holder->is_data ? &samples->data : &samples->code;
        if (counted->spread)
            vector_push(list, spread_over(holder, row, counted->spread));
        if (counted->exact)
            vector_push(list, sample_in(holder, row, counted->address, counted->exact));
        holder->count += counted->exact + counted->spread;
        samples->total += counted->exact + counted->spread;
    }
    sort_largest_first(sample, &samples->code, ~sample->address);
    sort_largest_first(sample, &samples->data, ~sample->address);
    vector_each (candidate, &samples->candidates) {
        const uint32_t row = new_rows[candidate->holder];
        *candidate = spread_over(&samples->holders.items[row], row, candidate->count);
    }
}

void counter_finish(struct counter *counter)
{
    struct samples *samples = counter->samples;
    uint32_t *new_rows = memory_zeroed(samples->holders.count, sizeof *new_rows);
    sort_largest_first(holder, &samples->holders, ~holder->address);
    for (uint32_t row = 0; row < samples->holders.count; row++)
        new_rows[number_table_find(&counter->holder_rows, samples->holders.items[row].address)] = row;
    list_samples(counter, new_rows);
    vector_each (counted, &counter->calls)
        vector_push(&samples->calls,
                    (struct sampled_call){new_rows[counted->call.caller], new_rows[counted->call.callee],
                                          counted->call.count});
    sort_largest_first(call, &samples->calls, ~((uint64_t)call->caller << 32 | call->callee));
    sort_largest_first(name, &samples->unmatched, name->count);
    sort_largest_first(name, &samples->ambiguous, name->count);

    free(new_rows);
    address_index_free(&counter->index);
    vector_free(&counter->addresses);
    vector_free(&counter->calls);
    number_table_free(&counter->address_rows);
    number_table_free(&counter->holder_rows);
    number_table_free(&counter->call_rows);
}
