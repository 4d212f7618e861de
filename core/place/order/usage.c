#include "core/place/order/usage.h"

enum {
    /* An archive was taken whole if more than one of this many of its contributing members has no other
     * reason. */
    MEMBERS_PER_UNASKED = 8
};

bool input_is_displaced(const struct placer *placer, uint32_t input)
{
    const struct link *link = placer->link;
    if (placer->inputs[input].is_set_aside)
        return true;
    each_symbol_of (row, &link->inputs.items[input]) {
        const struct name *name =
            symbol_is_strong(link, &link->symbols.items[row]) ? name_of(&placer->names, link, row) : NULL;
        if (!name || name_has_one_definition(name))
            continue;
        each_definition (other, &placer->names, name) {
            const struct symbol *rival = &link->symbols.items[other];
            const uint32_t owner = placer_section(placer, rival->section)->input;
            if (owner != input && placer->inputs[owner].contributes && symbol_is_strong(link, rival))
                return true;
        }
    }
    return false;
}

uint64_t definition_weight(const struct link *link, const struct symbol *symbol)
{
    if (link->sections.items[symbol->section].index == COMMON_INDEX)
        return traits_of(link)->keeps_first_common ? 1 : symbol->size;
    return symbol_is_strong(link, symbol) ? UINT64_MAX : 0;
}

bool is_sole_definition(const struct placer *placer, const struct name *name, uint32_t row)
{
    const struct link *link = placer->link;
    const uint32_t input = placer_section(placer, link->symbols.items[row].section)->input;
    if (name_has_one_definition(name))
        return true;
    if (!symbol_is_strong(link, &link->symbols.items[row]) ||
        (link->inputs.items[input].optional && !placer->inputs[input].contributes))
        return false;
    each_definition (other, &placer->names, name)
        if (other != row && symbol_is_strong(link, &link->symbols.items[other]))
            return false;
    return true;
}

uint64_t winning_weight(const struct placer *placer, const struct name *name)
{
    const struct link *link = placer->link;
    uint64_t weight = 0;
    each_definition (row, &placer->names, name) {
        const uint64_t own = definition_weight(link, &link->symbols.items[row]);
        const uint32_t input =
            own > weight ? placer_section(placer, link->symbols.items[row].section)->input : NO_ROW;
        if (input != NO_ROW && (placer->inputs[input].contributes || !link->inputs.items[input].optional))
            weight = own;
    }
    return weight;
}

/* What an input that takes part supplies and wants stays so. What the others want is marked for one update.
 */
struct closure {
    row_list taken;
    VECTOR(struct name *) borrowed;
};

static void take(struct placer *placer, uint32_t input, struct closure *closure)
{
    struct input_state *state = &placer->inputs[input];
    if (state->is_wanted || (!state->contributes && input_is_displaced(placer, input)))
        return;
    state->is_wanted = state->may_be_linked = true;
    vector_push(&closure->taken, input);
}

/* A weak reference takes no member. */
static struct name *name_wanted_by(const struct placer *placer, uint32_t row)
{
    const struct symbol *symbol = &placer->link->symbols.items[row];
    return symbol->undefined && symbol->binding == BINDING_GLOBAL ? name_of(&placer->names, placer->link, row)
                                                                  : NULL;
}

static void mark_names(struct placer *placer, const struct input *input)
{
    each_symbol_of (row, input) {
        struct name *name = name_of(&placer->names, placer->link, row);
        if (name && !placer->link->symbols.items[row].undefined)
            name->is_supplied = true;
        else if (name && name_wanted_by(placer, row))
            name->is_wanted = true;
    }
}

static bool defines_wanted_name(const struct placer *placer, const struct input *input, bool only_if_lacking)
{
    each_symbol_of (row, input) {
        const struct name *name =
            placer->link->symbols.items[row].undefined ? NULL : name_of(&placer->names, placer->link, row);
        if (name && name->is_wanted && !(only_if_lacking && name->is_supplied))
            return true;
    }
    return false;
}

static void take_definers(struct placer *placer, const struct input *input, struct closure *closure)
{
    each_symbol_of (row, input) {
        struct name *name = name_wanted_by(placer, row);
        if (!name || name->is_wanted)
            continue;
        name->is_wanted = true;
        vector_push(&closure->borrowed, name);
        if (!name->is_supplied) {
            each_definition (definition, &placer->names, name)
                take(placer, placer_section(placer, placer->link->symbols.items[definition].section)->input,
                     closure);
        }
    }
}

struct census {
    uint32_t members, contributing, unasked;
};

static struct census count_members(struct placer *placer, uint32_t first, uint32_t end)
{
    const struct input *inputs = placer->link->inputs.items;
    struct census census = {inputs[first].member ? end - first : 0, 0, 0};
    for (uint32_t row = first; row < first + census.members; row++) {
        struct input_state *state = &placer->inputs[row];
        if (!state->contributes)
            continue;
        state->is_asked_for =
            state->is_asked_for || !inputs[row].optional || defines_wanted_name(placer, &inputs[row], false);
        census.contributing++;
        census.unasked += !state->is_asked_for;
    }
    return census;
}

static bool looks_whole(struct census census)
{
    return census.unasked > census.contributing / MEMBERS_PER_UNASKED;
}

/* Among archives that are taken whole, many a one has no member that nothing asks for. */
static void take_whole_archives(struct placer *placer)
{
    const struct link *link = placer->link;
    bool any_is_whole = false;
    for (uint32_t first = 0; first < link->inputs.count && !any_is_whole;
         first = link_end_of_file(link, first))
        any_is_whole = looks_whole(count_members(placer, first, link_end_of_file(link, first)));
    for (uint32_t first = 0; first < link->inputs.count; first = link_end_of_file(link, first)) {
        const struct census census =
            any_is_whole ? count_members(placer, first, link_end_of_file(link, first)) : (struct census){0};
        const bool is_whole = looks_whole(census) || 2 * census.contributing >= census.members;
        for (uint32_t row = first; row < first + census.members && is_whole; row++) {
            struct input_state *state = &placer->inputs[row];
            state->is_of_whole_archive = state->may_be_linked =
                state->may_be_linked || !input_is_displaced(placer, row);
        }
    }
}

static void take_what_is_wanted(struct placer *placer, struct closure *closure)
{
    const struct link *link = placer->link;
    vector_each (row, &closure->taken) {
        if (!placer->inputs[*row].has_marked_names)
            mark_names(placer, &link->inputs.items[*row]);
        placer->inputs[*row].has_marked_names = true;
    }
    closure->taken.count = 0;
    for (uint32_t row = 0; row < link->inputs.count; row++)
        if (!placer->inputs[row].is_wanted && defines_wanted_name(placer, &link->inputs.items[row], true))
            take(placer, row, closure);
    for (uint32_t at = 0; at < closure->taken.count; at++)
        take_definers(placer, &link->inputs.items[closure->taken.items[at]], closure);
    take_whole_archives(placer);
    vector_each (name, &closure->borrowed)
        (*name)->is_wanted = false;
}

void usage_read_file_symbols(struct placer *placer)
{
    const struct link *link = placer->link;
    const uint32_t several = NO_ROW - 1;
    struct text_table by_source = {0};
    for (uint32_t row = 0; row < link->inputs.count; row++) {
        const char *source = link->inputs.items[row].source;
        uint32_t *input = source ? text_table_slot(&by_source, 0, source, strlen(source)) : NULL;
        if (input)
            *input = *input == NO_ROW ? row : several;
    }
    vector_each (symbol, &link->output_symbols) {
        const uint32_t input = symbol->type == SYMBOL_FILE
                                   ? text_table_find(&by_source, 0, symbol->name, strlen(symbol->name))
                                   : NO_ROW;
        if (input < several)
            placer->inputs[input].is_named_in_output = true;
    }
    text_table_free(&by_source);
}

void usage_update(struct placer *placer)
{
    const struct link *link = placer->link;
    uint32_t contributing = 0;
    for (uint32_t row = 0; row < link->inputs.count; row++)
        contributing += placer->inputs[row].contributes;
    if (contributing + 1 == placer->usage_stamp)
        return;
    placer->usage_stamp = contributing + 1;

    struct closure closure = {0};
    for (uint32_t row = 0; row < link->inputs.count; row++) {
        placer->inputs[row].is_wanted = placer->inputs[row].may_be_linked =
            placer->inputs[row].is_of_whole_archive = false;
        if (placer->inputs[row].contributes || !link->inputs.items[row].optional ||
            placer->inputs[row].is_named_in_output)
            take(placer, row, &closure);
    }
    if (closure.taken.count < link->inputs.count)
        take_what_is_wanted(placer, &closure);
    vector_free(&closure.taken);
    vector_free(&closure.borrowed);
}
