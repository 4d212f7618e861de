/* GNU ld and gold go through an archive again and again until it gives nothing more. lld remembers every
 * member that it has passed, and takes it the moment something needs it. mold takes the same members, and
 * lays them out in the order of their archives. For PE, lld queues each member that is needed. */
#include "core/base/memory.h"
#include "core/place/order/usage.h"

enum {
    MAX_PASSES = 64
};

enum name_state {
    NAME_UNSEEN,
    NAME_NEEDED,
    NAME_DEFINED
};

/* A member whose needs are being met, and the next of its symbols. */
struct visit {
    uint32_t input, symbol;
};

struct replay {
    const struct placer *placer;
    uint8_t *states; /* by name */
    bool *is_taken;
    uint32_t passed; /* lld has seen the inputs before this one */
    VECTOR(struct visit) visits;
    row_list taken;
};

static uint8_t *state_of(const struct replay *replay, uint32_t symbol)
{
    const struct placer *placer = replay->placer;
    return name_of(&placer->names, placer->link, symbol) ? &replay->states[placer->names.of_symbol[symbol]]
                                                         : NULL;
}

static void begin_visit(struct replay *replay, uint32_t row)
{
    const struct link *link = replay->placer->link;
    const struct input *input = &link->inputs.items[row];
    replay->is_taken[row] = true;
    if (input->optional && !traits_of(link)->lays_out_needs_first)
        vector_push(&replay->taken, row);
    each_symbol_of (symbol, input)
        if (state_of(replay, symbol) && !link->symbols.items[symbol].undefined)
            *state_of(replay, symbol) = NAME_DEFINED;
    vector_push(&replay->visits, (struct visit){row, input->first_symbol});
}

static void meet_need(struct replay *replay, uint32_t symbol)
{
    const struct link *link = replay->placer->link;
    uint8_t *state = state_of(replay, symbol);
    if (!state || *state != NAME_UNSEEN || link->symbols.items[symbol].binding != BINDING_GLOBAL)
        return;
    *state = NAME_NEEDED;
    const uint32_t definition = name_of(&replay->placer->names, link, symbol)->first_definition;
    const uint32_t definer =
        definition == NO_ROW ? NO_ROW : link->sections.items[link->symbols.items[definition].section].input;
    if (definer < replay->passed && !replay->is_taken[definer])
        begin_visit(replay, definer);
}

static void take(struct replay *replay, uint32_t row)
{
    begin_visit(replay, row);
    while (replay->visits.count) {
        struct visit *visit = &replay->visits.items[replay->visits.count - 1];
        const struct input *input = &replay->placer->link->inputs.items[visit->input];
        if (visit->symbol < input->first_symbol + input->symbol_count) {
            meet_need(replay, visit->symbol++);
            continue;
        }
        if (input->optional && traits_of(replay->placer->link)->lays_out_needs_first)
            vector_push(&replay->taken, visit->input);
        replay->visits.count--;
    }
}

static bool is_needed(const struct replay *replay, uint32_t row)
{
    const struct link *link = replay->placer->link;
    const struct input *input = &link->inputs.items[row];
    for (uint32_t symbol = input->first_symbol;
         symbol < input->first_symbol + input->symbol_count && !replay->is_taken[row]; symbol++)
        if (!link->symbols.items[symbol].undefined && state_of(replay, symbol) &&
            *state_of(replay, symbol) == NAME_NEEDED)
            return true;
    return false;
}

static void pass_over_archives(struct replay *replay, bool remembers)
{
    const struct link *link = replay->placer->link;
    for (uint32_t first = 0, end = 0; first < link->inputs.count; first = end) {
        end = link_end_of_file(link, first);
        uint32_t before = UINT32_MAX;
        for (unsigned pass = 0; pass < MAX_PASSES && before != replay->taken.count; pass++) {
            before = replay->taken.count;
            for (uint32_t row = first; row < end; row++) {
                replay->passed = remembers ? (uint32_t)larger_of(replay->passed, row) : 0;
                if (replay->placer->inputs[row].is_of_whole_archive ? !replay->is_taken[row]
                                                                    : is_needed(replay, row))
                    take(replay, row);
            }
        }
    }
}

/* The name counts as defined from now on, though the member is read only when its turn comes. */
static void queue_member(struct replay *replay, uint32_t row, uint32_t symbol)
{
    *state_of(replay, symbol) = NAME_DEFINED;
    if (!replay->is_taken[row])
        vector_push(&replay->taken, row);
    replay->is_taken[row] = true;
}

static void read_queued_member(struct replay *replay, const struct input *input)
{
    const struct link *link = replay->placer->link;
    each_symbol_of (row, input) {
        const struct symbol *symbol = &link->symbols.items[row];
        uint8_t *state = state_of(replay, row);
        if (!state || (symbol->undefined && (*state != NAME_UNSEEN || symbol->binding != BINDING_GLOBAL)))
            continue;
        const uint32_t definition = name_of(&replay->placer->names, link, row)->first_definition;
        *state = NAME_DEFINED;
        if (symbol->undefined && definition != NO_ROW)
            queue_member(replay, link->sections.items[link->symbols.items[definition].section].input, row);
    }
}

static void work_through_queue(struct replay *replay)
{
    const struct link *link = replay->placer->link;
    for (uint32_t row = 0; row < link->inputs.count; row++)
        each_symbol_of (symbol, &link->inputs.items[row])
            if (!link->symbols.items[symbol].undefined && state_of(replay, symbol) &&
                (*state_of(replay, symbol) == NAME_NEEDED || replay->placer->inputs[row].is_of_whole_archive))
                queue_member(replay, row, symbol);
    for (uint32_t at = 0; at < replay->taken.count; at++)
        read_queued_member(replay, &link->inputs.items[replay->taken.items[at]]);
}

static bool lacks_contributing_input(const struct replay *replay)
{
    for (uint32_t row = 0; row < replay->placer->link->inputs.count; row++)
        if (replay->placer->inputs[row].contributes && !replay->is_taken[row])
            return true;
    return false;
}

/* What the output imports came from a shared library. */
static void define_imports(const struct replay *replay)
{
    const struct placer *placer = replay->placer;
    vector_each (symbol, &placer->link->output_symbols) {
        const struct name *name =
            symbol->exported && symbol->undefined ? names_find(&placer->names, symbol->name) : NULL;
        if (name && name->first_definition != NO_ROW)
            replay->states[placer->names.of_symbol[name->first_definition]] = NAME_DEFINED;
    }
}

static void run(struct replay *replay)
{
    const struct link *link = replay->placer->link;
    if (!format_traits_of(link)->mixes_in_loader_tables) /* where import libraries define them */
        define_imports(replay);
    for (uint32_t row = 0; row < link->inputs.count; row++)
        if (!link->inputs.items[row].optional)
            take(replay, row);
    if (traits_of(link)->queues_members) {
        work_through_queue(replay);
        return;
    }
    /* A second pass is needed where archives were given as a group, or twice. */
    uint32_t before = UINT32_MAX;
    for (unsigned pass = 0;
         pass < MAX_PASSES && before != replay->taken.count && (!pass || lacks_contributing_input(replay));
         pass++) {
        before = replay->taken.count;
        pass_over_archives(replay, traits_of(link)->remembers_members);
    }
}

/* A member that is in the output, though the replay took a later one with the same name, was asked for by -u,
 * as for printf with floats. Starts again with such names needed; false if there are none. */
static bool restart_with_forced_names(struct replay *replay, size_t state_count)
{
    const struct link *link = replay->placer->link;
    uint8_t *states = memory_zeroed(state_count, 1);
    bool found = false;
    for (uint32_t row = 0; row < link->inputs.count; row++) {
        if (!replay->placer->inputs[row].contributes || replay->is_taken[row])
            continue;
        each_symbol_of (symbol, &link->inputs.items[row]) {
            const uint8_t *state = state_of(replay, symbol);
            if (state && *state == NAME_DEFINED && !link->symbols.items[symbol].undefined &&
                link->symbols.items[symbol].binding == BINDING_GLOBAL) {
                states[state - replay->states] = NAME_NEEDED;
                found = true;
            }
        }
    }
    free(replay->states);
    replay->states = states;
    if (found) {
        memset(replay->is_taken, 0, link->inputs.count * sizeof *replay->is_taken);
        replay->taken.count = replay->passed = 0;
    }
    return found;
}

row_list extraction_replay(const struct placer *placer)
{
    const struct link *link = placer->link;
    size_t most_names = 0;
    for (unsigned shard = 0; shard < NAME_SHARDS; shard++)
        most_names = (size_t)larger_of(most_names, placer->names.shards[shard].names.count);
    struct replay replay = {.placer = placer,
                            .states = memory_zeroed(most_names, NAME_SHARDS),
                            .is_taken = memory_zeroed(link->inputs.count, sizeof(bool))};
    run(&replay);
    if (lacks_contributing_input(&replay) && restart_with_forced_names(&replay, most_names * NAME_SHARDS))
        run(&replay);
    if (traits_of(link)->keeps_archive_order)
        sort_largest_first(row, &replay.taken, ~(uint64_t)*row);
    free(replay.states);
    free(replay.is_taken);
    vector_free(&replay.visits);
    return replay.taken;
}
