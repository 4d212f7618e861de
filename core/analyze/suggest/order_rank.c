/* The densest code first gives the fewest pages for any share of the samples. Within that, a callee follows
 * its busiest caller, as in Ottoni and Maher's call-chain clustering. Chains join only if they are short and
 * about equally dense, so that joining costs few pages. */
#include "core/analyze/suggest/order.h"
#include "core/base/memory.h"
#include "core/base/sort.h"

enum {
    LONGEST_CHAIN = 8192,
    DENSITY_RATIO = 4
};

/* One for each unit. A unit that heads a chain holds the chain's sums. */
struct chain {
    uint64_t size, samples;
    uint32_t head, next, last; /* `head` leads towards the head: see head_of() */
    uint32_t caller;
    uint64_t calls;
    bool is_caller_sampled;
};

static double density_of(uint64_t samples, uint64_t size)
{
    return (double)samples / (double)size;
}

/* A positive double's bits rise with it. */
static uint64_t densest_first(const struct chain *chain)
{
    const double density = density_of(chain->samples, chain->size);
    uint64_t bits = 0;
    memcpy(&bits, &density, sizeof bits);
    return ~bits;
}

/* A call that was sampled outweighs one that the code only could make. */
static void offer_caller(const struct ordering *ordering, struct chain *chains, struct reference call,
                         uint64_t sampled)
{
    if (call.from == NO_ROW || call.to == NO_ROW)
        return;
    const uint32_t from = ordering->unit_of[call.from];
    const uint32_t to = ordering->unit_of[call.to];
    const struct unit *units = ordering->units.items;
    if (from == NO_ROW || to == NO_ROW || from == to ||
        unit_group(ordering, &units[from]) != unit_group(ordering, &units[to]))
        return;
    struct chain *callee = &chains[to];
    const uint64_t calls = sampled ? sampled : units[from].samples;
    if (callee->caller == NO_ROW || ((sampled || !callee->is_caller_sampled) && calls > callee->calls)) {
        callee->caller = from;
        callee->calls = calls;
        callee->is_caller_sampled = sampled;
    }
}

static void find_callers(const struct ordering *ordering, struct chain *chains)
{
    const struct samples *profile = ordering->profile;
    for (uint32_t row = 0; profile && row < profile->calls.count; row++) {
        const struct sampled_call *call = &profile->calls.items[row];
        offer_caller(ordering, chains,
                     (struct reference){.from = profile->holders.items[call->caller].section,
                                        .to = profile->holders.items[call->callee].section},
                     call->count);
    }
    vector_each (reference, &ordering->link->references)
        offer_caller(ordering, chains, *reference, 0);
}

static uint32_t head_of(struct chain *chains, uint32_t unit)
{
    while (chains[unit].head != unit)
        unit = chains[unit].head = chains[chains[unit].head].head;
    return unit;
}

static void join_caller(struct chain *chains, uint32_t unit)
{
    if (chains[unit].caller == NO_ROW)
        return;
    const uint32_t first = head_of(chains, chains[unit].caller);
    const uint32_t second = head_of(chains, unit);
    struct chain *front = &chains[first];
    struct chain *back = &chains[second];
    const double ahead = density_of(front->samples, front->size);
    const double behind = density_of(back->samples, back->size);
    if (first == second || front->size + back->size > LONGEST_CHAIN ||
        ahead > behind * (double)DENSITY_RATIO || behind > ahead * (double)DENSITY_RATIO)
        return;
    chains[front->last].next = second;
    front->last = back->last;
    front->size += back->size;
    front->samples += back->samples;
    back->head = first;
}

/* The heads of the chains. To be freed. */
static keyed_list sorted_heads(const struct chain *chains, uint32_t count)
{
    keyed_list heads = {0};
    for (uint32_t row = 0; row < count; row++)
        if (chains[row].head == row)
            vector_push(&heads, (struct keyed_row){densest_first(&chains[row]), row});
    sort_keyed_rows(heads.items, heads.count);
    return heads;
}

void ordering_rank(struct ordering *ordering)
{
    struct unit *units = ordering->units.items;
    const uint32_t count = ordering->units.count;
    struct chain *chains = memory_zeroed(count, sizeof *chains);
    for (uint32_t row = 0; row < count; row++)
        chains[row] = (struct chain){.size = units[row].size,
                                     .samples = units[row].samples,
                                     .head = row,
                                     .next = NO_ROW,
                                     .last = row,
                                     .caller = NO_ROW};
    find_callers(ordering, chains);
    keyed_list heads = sorted_heads(chains, count);
    vector_each (head, &heads)
        join_caller(chains, head->row);
    vector_free(&heads);

    heads = sorted_heads(chains, count);
    vector_each (head, &heads)
        head->key = unit_group(ordering, &units[head->row]);
    sort_keyed_rows(heads.items, heads.count);
    vector_each (head, &heads)
        for (uint32_t row = head->row; row != NO_ROW; row = chains[row].next) {
            units[row].rank = ordering->order.count;
            vector_push(&ordering->order, row);
        }
    vector_free(&heads);
    free(chains);
}
