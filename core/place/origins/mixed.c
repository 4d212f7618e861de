/* A symbol's *candidates* are the originals that define its name, as it was before LTO renamed or cloned it.
 * LTO makes most globals local, so the binding seldom tells a global from a static. Evidence strikes
 * candidates off, and the last one left is the origin. */
#include "core/place/origins/mixed.h"

#include "core/base/memory.h"
#include "core/base/sort.h"
#include "core/base/text.h"
#include "core/model/identity.h"
#include "core/read/bytecode/late_debug.h"

enum {
    MAX_STEMS = 8,
    MAX_CANDIDATES = 32,
    ROUNDS = 4 /* each may build on what the last one found */
};

/* The names that a symbol may have had. */
struct stems {
    uint32_t texts[2];
    unsigned count;
    bool is_clone; /* such as f.cold or f.constprop.0, of which one definition may have many */
};

struct candidates {
    uint32_t inputs[MAX_CANDIDATES];
    unsigned count; /* one more than fit if there are too many */
};

struct state {
    struct tracing *tracing;
    struct originals *originals;
    const struct link *link;
    struct stems *stems;       /* by row of the tracing */
    struct number_table taken; /* by text and input: definitions that some symbol is known to be */
    uint32_t *sequences;       /* by input: the last sequence that has a symbol of it */
    uint32_t sequence_count;
};

static const struct symbol *symbol_at(const struct state *state, uint32_t row)
{
    return &state->link->symbols.items[state->tracing->symbols.items[row].symbol];
}

static const struct input *holder_of(const struct link *link, const struct symbol *symbol)
{
    return &link->inputs.items[link->sections.items[symbol->section].input];
}

static bool is_function(const struct symbol *symbol)
{
    return symbol->type == SYMBOL_FUNCTION || symbol->type == SYMBOL_INDIRECT;
}

static bool is_of_llvm(const struct input *temporary)
{
    return temporary->source && temporary->source[0] && !text_equals(temporary->source, "<artificial>");
}

void tracing_add(struct tracing *tracing, const struct input *temporary)
{
    const struct link *link = tracing->originals->link;
    keyed_list order = {0};
    each_section_of (section, temporary) {
        order.count = 0;
        each_defined_symbol (row, link, &link->sections.items[section])
            vector_push(&order, (struct keyed_row){link->symbols.items[row].value, row});
        sort_keyed_rows(order.items, order.count);
        vector_each (item, &order) {
            const char *name = link->symbols.items[item->row].name;
            originals_ask_for(tracing->originals, SCOPE_NAME, name, name_length_before_lto(name));
            vector_push(&tracing->symbols, (struct traced_symbol){item->row, NO_ROW});
        }
    }
    vector_free(&order);
}

static bool may_define(enum bytecode_item item, const struct symbol *symbol)
{
    return item <= ITEM_STATIC || (item == ITEM_IDENTIFIER && !is_function(symbol));
}

static bool is_defined(const struct originals *originals, uint32_t text)
{
    return text != NO_ROW &&
           (originals->texts.items[text].globals != NO_ROW || originals->texts.items[text].statics != NO_ROW);
}

/* LLVM appends a number to a name that is taken, so f.1 may have been f.1 or f. Only functions are cloned. */
static struct stems find_stems(const struct state *state, const struct symbol *symbol)
{
    const char *name = symbol->name;
    struct stems stems = {0};
    size_t length = name_length_before_lto(name);
    for (unsigned step = 0; step < MAX_STEMS && stems.count < COUNT_OF(stems.texts); step++) {
        const uint32_t text = originals_find(state->originals, SCOPE_NAME, name, length);
        if (is_defined(state->originals, text))
            stems.texts[stems.count++] = text;
        const char *dot = memrchr(name, '.', length);
        if (!dot)
            break;
        const size_t shorter = (size_t)(dot - name);
        const bool is_renaming = is_of_llvm(holder_of(state->link, symbol)) &&
                                 shorter + 1 + strspn(dot + 1, "0123456789") == length;
        if (!is_renaming && (stems.count || !is_function(symbol)))
            break;
        stems.is_clone |= !is_renaming;
        length = shorter;
    }
    return stems;
}

/* A symbol that is still visible to other modules under its own name was global from the start. */
static bool stayed_global(const struct state *state, uint32_t row)
{
    const struct symbol *symbol = symbol_at(state, row);
    const struct stems *stems = &state->stems[row];
    return symbol->binding != BINDING_LOCAL && symbol->visibility != VISIBILITY_HIDDEN && stems->count &&
           stems->texts[0] ==
               originals_find(state->originals, SCOPE_NAME, symbol->name, strlen(symbol->name));
}

static void add_candidate(struct candidates *candidates, uint32_t input)
{
    for (unsigned at = 0; at < candidates->count && at < MAX_CANDIDATES; at++)
        if (candidates->inputs[at] == input)
            return;
    if (candidates->count < MAX_CANDIDATES)
        candidates->inputs[candidates->count] = input;
    candidates->count += candidates->count <= MAX_CANDIDATES;
}

/* LLVM numbers the parts of a variable that it splits, so one definition may give many of those. */
static bool is_whole_definition(const struct state *state, uint32_t row)
{
    const struct symbol *symbol = symbol_at(state, row);
    return state->stems[row].count == 1 && !state->stems[row].is_clone && symbol->size &&
           (is_function(symbol) || !is_of_llvm(holder_of(state->link, symbol)));
}

static bool is_taken(const struct state *state, uint32_t row, uint32_t text, uint32_t input)
{
    return is_whole_definition(state, row) &&
           number_table_find(&state->taken, (uint64_t)text << 32 | input) != NO_ROW;
}

static void add_list(const struct state *state, uint32_t row, uint32_t text, uint32_t list,
                     struct candidates *candidates)
{
    unsigned seen = 0;
    each_in_list(definition, state->originals, list)
    {
        if (++seen > 8 * MAX_CANDIDATES) {
            candidates->count = MAX_CANDIDATES + 1;
            return;
        }
        if (may_define(definition->item, symbol_at(state, row)) &&
            !is_taken(state, row, text, definition->input))
            add_candidate(candidates, definition->input);
    }
}

static struct candidates find_candidates(const struct state *state, uint32_t row)
{
    struct candidates candidates = {0};
    const bool is_global = stayed_global(state, row);
    for (unsigned at = 0; at < (is_global ? 1 : state->stems[row].count); at++) {
        const uint32_t text = state->stems[row].texts[at];
        const uint32_t winner = originals_winner(state->originals, text);
        if (winner == NO_ROW)
            add_list(state, row, text, state->originals->texts.items[text].globals, &candidates);
        else if (!is_taken(state, row, text, winner))
            add_candidate(&candidates, winner);
        if (!is_global)
            add_list(state, row, text, state->originals->texts.items[text].statics, &candidates);
    }
    return candidates;
}

/* The same question for one original, at a cost that does not grow with their number. */
static bool is_candidate(const struct state *state, uint32_t row, uint32_t input)
{
    for (unsigned at = 0; at < state->stems[row].count; at++) {
        const uint32_t text = state->stems[row].texts[at];
        const enum bytecode_item item = originals_item(state->originals, text, input);
        const uint32_t winner = item < ITEM_STATIC ? originals_winner(state->originals, text) : NO_ROW;
        if (may_define(item, symbol_at(state, row)) && (winner == NO_ROW || winner == input))
            return true;
    }
    return false;
}

static void settle(struct state *state, uint32_t row, uint32_t input)
{
    state->tracing->symbols.items[row].origin = input;
    state->originals->link->inputs.items[input].used = USAGE_USED;
    if (is_whole_definition(state, row))
        *number_table_slot(&state->taken, (uint64_t)state->stems[row].texts[0] << 32 | input) = row;
}

static bool is_open(const struct state *state, uint32_t row)
{
    return state->tracing->symbols.items[row].origin == NO_ROW && state->stems[row].count;
}

/* Among unknown rivals only a strong definition is safe, under a name that no static can have. */
static bool is_beyond_rivals(const struct state *state, uint32_t row, uint32_t input)
{
    return originals_item(state->originals, state->stems[row].texts[0], input) == ITEM_STRONG &&
           (stayed_global(state, row) || name_has_rust_hash(symbol_at(state, row)->name));
}

static void settle_by_name(struct state *state)
{
    for (uint32_t row = 0; row < state->tracing->symbols.count; row++) {
        if (!is_open(state, row))
            continue;
        const struct candidates candidates = find_candidates(state, row);
        if (candidates.count == 1 &&
            (state->tracing->knows_all_names || is_beyond_rivals(state, row, candidates.inputs[0])))
            settle(state, row, candidates.inputs[0]);
    }
}

static uint64_t place_key(uint32_t section, uint64_t offset)
{
    return hash_combine(hash_combine(1, section), offset);
}

static void settle_by_debug_info(struct state *state)
{
    const struct link *link = state->link;
    const uint32_t several = NO_ROW - 1;
    described_place_list places = {0};
    vector_each (input, &link->inputs)
        if (input->made_by_lto && !is_of_llvm(input))
            late_debug_read(link, input, &places);
    struct number_table by_place = {0};
    vector_each (place, &places) {
        const char *anchor = link->symbols.items[place->anchor].name;
        const uint32_t text = originals_find(state->originals, SCOPE_NAME, anchor, strlen(anchor));
        const uint32_t input = text == NO_ROW ? NO_ROW : originals_winner(state->originals, text);
        uint32_t *slot = number_table_slot(&by_place, place_key(place->section, place->offset));
        *slot = input != NO_ROW && (*slot == NO_ROW || *slot == input) ? input : several;
    }
    for (uint32_t row = 0; row < state->tracing->symbols.count && places.count; row++) {
        const struct symbol *symbol = symbol_at(state, row);
        const uint32_t input = number_table_find(&by_place, place_key(symbol->section, symbol->value));
        if (input < several && is_candidate(state, row, input))
            settle(state, row, input);
    }
    number_table_free(&by_place);
    vector_free(&places);
}

/* False if the symbols of some original do not lie together. */
static bool note_origins(struct state *state, const row_list *sequence)
{
    uint32_t last_origin = NO_ROW;
    state->sequence_count++;
    for (uint32_t at = 0; at < sequence->count; at++) {
        const uint32_t origin = state->tracing->symbols.items[sequence->items[at]].origin;
        if (origin == NO_ROW)
            continue;
        if (state->sequences[origin] == state->sequence_count && origin != last_origin)
            return false;
        state->sequences[origin] = state->sequence_count;
        last_origin = origin;
    }
    return true;
}

/* `before` and `after` are the origins of the nearest settled symbols. An original that has symbols elsewhere
 * in the sequence has none here. */
static uint32_t origin_between(const struct state *state, uint32_t row, uint32_t before, uint32_t after)
{
    if (before == after && before != NO_ROW)
        return is_candidate(state, row, before) ? before : NO_ROW;
    if (!state->tracing->knows_all_names)
        return NO_ROW;
    const struct candidates candidates = find_candidates(state, row);
    uint32_t origin = NO_ROW;
    for (unsigned at = 0; at < candidates.count && candidates.count <= MAX_CANDIDATES; at++) {
        const uint32_t input = candidates.inputs[at];
        if (input != before && input != after && state->sequences[input] == state->sequence_count)
            continue;
        if (origin != NO_ROW)
            return NO_ROW;
        origin = input;
    }
    return origin;
}

static void settle_in_sequence(struct state *state, const row_list *sequence)
{
    const struct traced_symbol *traced = state->tracing->symbols.items;
    if (!note_origins(state, sequence))
        return;
    uint32_t before = NO_ROW;
    for (uint32_t at = 0, next = 0; at < sequence->count; at++) {
        while (next < sequence->count && (next <= at || traced[sequence->items[next]].origin == NO_ROW))
            next++;
        const uint32_t row = sequence->items[at];
        const uint32_t after = next < sequence->count ? traced[sequence->items[next]].origin : NO_ROW;
        const uint32_t origin = is_open(state, row) ? origin_between(state, row, before, after) : NO_ROW;
        if (origin != NO_ROW)
            settle(state, row, origin);
        else if (traced[row].origin != NO_ROW)
            before = traced[row].origin;
    }
}

/* LLVM joins the modules one after another, and writes their functions, and then their variables, in that
 * order. A section of its own shows where a symbol came; clones are added at the end. */
static void settle_by_order(struct state *state)
{
    const struct link *link = state->link;
    row_list sequences[2] = {0};
    for (uint32_t row = 0; row < state->tracing->symbols.count; row++) {
        const struct symbol *symbol = symbol_at(state, row);
        const struct input *holder = holder_of(link, symbol);
        if (is_of_llvm(holder) && !state->stems[row].is_clone &&
            section_is_named_after(&link->sections.items[symbol->section], symbol->name))
            vector_push(&sequences[is_function(symbol)], row);
        if (row + 1 < state->tracing->symbols.count && holder_of(link, symbol_at(state, row + 1)) == holder)
            continue;
        for (size_t kind = 0; kind < COUNT_OF(sequences); kind++) {
            settle_in_sequence(state, &sequences[kind]);
            sequences[kind].count = 0;
        }
    }
    for (size_t kind = 0; kind < COUNT_OF(sequences); kind++)
        vector_free(&sequences[kind]);
}

/* GCC's f.cold is a part of the f beside it. */
static void settle_cold_parts(struct state *state)
{
    struct text_table by_name = {0};
    const struct traced_symbol *traced = state->tracing->symbols.items;
    for (unsigned pass = 0; pass < 2; pass++) {
        for (uint32_t row = 0; row < state->tracing->symbols.count; row++) {
            const struct symbol *symbol = symbol_at(state, row);
            const uint32_t holder = state->link->sections.items[symbol->section].input;
            const size_t length = strlen(symbol->name);
            if (!pass && is_function(symbol))
                *text_table_slot(&by_name, holder, symbol->name, length) = traced[row].origin;
            else if (pass && is_open(state, row) && text_ends_with(symbol->name, ".cold"))
                state->tracing->symbols.items[row].origin =
                    text_table_find(&by_name, holder, symbol->name, length - strlen(".cold"));
        }
    }
    text_table_free(&by_name);
}

/* What LTO makes from nothing has a reserved name, such as _sub_I_65535_0 or __llvm_retpoline_r11. */
static bool is_made_by_compiler(const char *name)
{
    return (name[0] == '_' && name[1] != 'Z' && name[1] != 'R') ||
           text_starts_with(name, "OUTLINED_FUNCTION");
}

/* rustc does not give the linker the code that it compiled from, so its list proves nothing. */
static bool knows_all_names(const struct state *state)
{
    bool is_listed = false;
    vector_each (input, &state->link->inputs) {
        if (input->made_by_lto && text_ends_with(input->file, ".rcgu.o"))
            return false;
        is_listed |= input->rank;
    }
    for (uint32_t row = 0; row < state->tracing->symbols.count && !is_listed; row++) {
        const struct symbol *symbol = symbol_at(state, row);
        if (!state->stems[row].count && is_function(symbol) && !is_made_by_compiler(symbol->name))
            return false;
    }
    return state->originals->are_all_read;
}

void tracing_run(struct tracing *tracing)
{
    const struct link *link = tracing->originals->link;
    struct state state = {.tracing = tracing,
                          .originals = tracing->originals,
                          .link = link,
                          .stems = memory_zeroed(tracing->symbols.count, sizeof(struct stems)),
                          .sequences = memory_zeroed(link->inputs.count, sizeof(uint32_t))};
    for (uint32_t row = 0; row < tracing->symbols.count; row++)
        state.stems[row] = find_stems(&state, symbol_at(&state, row));
    tracing->knows_all_names = knows_all_names(&state);
    settle_by_debug_info(&state);
    for (unsigned round = 0; round < ROUNDS; round++) {
        tracing->originals->round++;
        settle_by_name(&state);
        if (round)
            settle_by_order(&state);
    }
    settle_cold_parts(&state);
    number_table_free(&state.taken);
    free(state.stems);
    free(state.sequences);
}
