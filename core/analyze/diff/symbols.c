/* Pairs the symbols of the two sides, and lists those that changed their size or their hotness. */
#include "core/analyze/diff/match.h"
#include "core/analyze/diff/symbol_list.h"
#include "core/model/identity.h"

enum symbol_pass {
    BY_EVERYTHING,
    BY_FILE_AND_SIZE,
    BY_SIZE,
    BY_LOOSE_NAME_AND_SIZE, /* count.3 became count.4 */
    BY_FILE,
    BY_NAME_ALONE,
    SYMBOL_PASSES
};

struct symbols {
    struct comparison *comparison;
    symbol_list lists[DIFF_SIDES];
    /* The sides list different things, so that a symbol's absence from one of them means nothing. */
    bool only_pairs_count;
    struct number_table listed_locations, detailed_locations; /* so that aliases are told of once */
};

static uint64_t symbol_key(const void *context, unsigned pass, enum diff_side side, uint32_t row)
{
    const struct symbols *symbols = context;
    const struct listed_symbol *symbol = &symbols->lists[side].items[row];
    const uint64_t in_file = hash_combine(symbol->identity, symbol->scope);
    switch (pass) {
    case BY_EVERYTHING:
        return hash_combine(hash_combine(hash_combine(in_file, symbol->size), symbol->group), symbol->prefix);
    case BY_FILE_AND_SIZE:
        return hash_combine(in_file, symbol->size);
    case BY_SIZE:
        return hash_combine(symbol->identity, symbol->size);
    case BY_LOOSE_NAME_AND_SIZE:
        return hash_combine(hash_combine(name_loose_identity(symbol->name, NULL), symbol->scope),
                            symbol->size);
    case BY_FILE:
        return in_file;
    default: {
        /* Statics of two objects are two things. In an output, "local" may also mean hidden. */
        const bool is_static = symbol->local && (symbols->only_pairs_count || symbol->owner >= OWNER_INPUT);
        return is_static ? NO_KEY : symbol->identity;
    }
    }
}

enum lto_pass {
    BY_FILE_AND_LOOSE_NAME, /* full LTO made f.8 of a static f */
    BY_LOOSE_NAME_WITHOUT_ORIGIN,
    LTO_PASSES
};

/* The keys that a symbol after LTO has. Other symbols are not paired so loosely among themselves. */
struct lto_keys {
    const struct symbols *symbols;
    struct number_table wanted;
};

static uint64_t loose_key(const struct listed_symbol *symbol, unsigned pass)
{
    return hash_combine(name_loose_identity(symbol->name, NULL),
                        pass == BY_FILE_AND_LOOSE_NAME ? symbol->scope + 1 : 0);
}

static uint64_t lto_key(const void *context, unsigned pass, enum diff_side side, uint32_t row)
{
    const struct lto_keys *keys = context;
    const uint64_t key =
        keys->wanted.count ? loose_key(&keys->symbols->lists[side].items[row], pass) : NO_KEY;
    return number_table_find(&keys->wanted, key) == NO_ROW ? NO_KEY : key;
}

static void pair_across_lto(const struct symbols *symbols, struct matching *matching)
{
    struct lto_keys keys = {.symbols = symbols};
    each_side (side) {
        vector_each (row, &matching->waiting[side]) {
            const struct listed_symbol *symbol = &symbols->lists[side].items[*row];
            if (symbol->after_lto)
                *number_table_slot(&keys.wanted, loose_key(symbol, BY_FILE_AND_LOOSE_NAME)) = *row;
            if (symbol->lacks_origin)
                *number_table_slot(&keys.wanted, loose_key(symbol, BY_LOOSE_NAME_WITHOUT_ORIGIN)) = *row;
        }
    }
    match_rows(matching, LTO_PASSES, lto_key, &keys);
    number_table_free(&keys.wanted);
}

static const char *group_name(const struct comparison *comparison, uint32_t group)
{
    return group == NO_ROW ? NULL : comparison->groups.items[group].name;
}

/* Here and below, either of the pair may be null. */
static bool is_first_alias(struct number_table *locations, const struct listed_symbol *old_symbol,
                           const struct listed_symbol *new_symbol)
{
    const uint64_t key = old_symbol ? hash_combine(old_symbol->location, old_symbol->size) : 0;
    return !++*number_table_slot(
        locations,
        new_symbol ? hash_combine(hash_combine(key + 1, new_symbol->location), new_symbol->size) : key);
}
static void add_detail(struct symbols *symbols, const struct listed_symbol *old_symbol,
                       const struct listed_symbol *new_symbol, enum diff_status status)
{
    const struct listed_symbol *named = new_symbol ? new_symbol : old_symbol;
    if (!named || named->group == NO_ROW || symbols->comparison->diff->basis == DIFF_OF_SYMBOLS)
        return;
    const struct diff_detail detail = {
        .symbol = named->name,
        .status = status,
        .size = {old_symbol ? old_symbol->size : 0, new_symbol ? new_symbol->size : 0}};
    if (!diff_delta(detail.size) || !is_first_alias(&symbols->detailed_locations, old_symbol, new_symbol))
        return;
    const uint32_t part = part_of(symbols->comparison, named->group, named->owner);
    vector_push(&symbols->comparison->details, (struct part_detail){part, detail});
}

static void add_details(struct symbols *symbols, const struct listed_symbol *old_symbol,
                        const struct listed_symbol *new_symbol, enum diff_status status)
{
    if (old_symbol && new_symbol && old_symbol->group == new_symbol->group &&
        old_symbol->owner == new_symbol->owner) {
        if (!old_symbol->weightless || !new_symbol->weightless)
            add_detail(symbols, old_symbol, new_symbol, status);
        return;
    }
    if (old_symbol && !old_symbol->weightless)
        add_detail(symbols, old_symbol, NULL, status);
    if (new_symbol && !new_symbol->weightless)
        add_detail(symbols, NULL, new_symbol, status);
}

static void note_prefix_move(struct comparison *comparison, const struct listed_symbol *old_symbol,
                             const struct listed_symbol *new_symbol)
{
    if (!old_symbol->prefix_known || !new_symbol->prefix_known || old_symbol->prefix == new_symbol->prefix)
        return;
    vector_push(&comparison->diff->prefix_moves,
                (struct diff_prefix_move){.name = new_symbol->name,
                                          .owner = owner_named(comparison, new_symbol->owner),
                                          .size = {old_symbol->size, new_symbol->size},
                                          .prefix = {old_symbol->prefix, new_symbol->prefix},
                                          .output = {group_name(comparison, old_symbol->group),
                                                     group_name(comparison, new_symbol->group)}});
}

static void compare(struct symbols *symbols, const struct listed_symbol *old_symbol,
                    const struct listed_symbol *new_symbol)
{
    struct comparison *comparison = symbols->comparison;
    const struct listed_symbol *named = new_symbol ? new_symbol : old_symbol;
    if (old_symbol && new_symbol)
        note_prefix_move(comparison, old_symbol, new_symbol);
    else if (symbols->only_pairs_count)
        return;
    if (!named || named->doubtful || (old_symbol && old_symbol->doubtful))
        return;

    const struct diff_symbol row = {
        .name = named->name,
        .output =
            group_name(comparison, named->group == NO_ROW && old_symbol ? old_symbol->group : named->group),
        .owner = owner_named(comparison, named->owner),
        .size = {old_symbol ? old_symbol->size : 0, new_symbol ? new_symbol->size : 0},
        .status = status_of(old_symbol, new_symbol)};
    if (diff_delta(row.size) && is_first_alias(&symbols->listed_locations, old_symbol, new_symbol))
        vector_push(&comparison->diff->symbols, row);
    add_details(symbols, old_symbol, new_symbol, row.status);
}

static bool has_exports(const struct link *link)
{
    vector_each (symbol, &link->output_symbols)
        if (symbol->exported && symbol->section != NO_ROW && symbol->size)
            return true;
    return false;
}

static enum symbol_source best_source(const struct link *link)
{
    if (link->has_output && link->output.has_symbol_table)
        return FROM_SYMBOL_TABLE;
    return link->inputs.count ? FROM_INPUTS : FROM_EXPORTS;
}

static void choose_sources(struct symbols *symbols, enum symbol_source sources[DIFF_SIDES])
{
    struct diff *diff = symbols->comparison->diff;
    each_side (side)
        sources[side] = best_source(diff->links[side]);
    const bool both_have_tables =
        sources[DIFF_OLD] == FROM_SYMBOL_TABLE && sources[DIFF_NEW] == FROM_SYMBOL_TABLE;
    diff->compared.symbols = true;
    if (diff->compared.owners) {
        each_side (side)
            sources[side] = both_have_tables ? FROM_INPUTS_AND_REST : FROM_INPUTS;
    } else if (diff->basis == DIFF_OF_OUTPUTS &&
               (sources[DIFF_OLD] == FROM_EXPORTS || sources[DIFF_NEW] == FROM_EXPORTS)) {
        sources[DIFF_OLD] = sources[DIFF_NEW] = FROM_EXPORTS;
        diff->compared.symbols = has_exports(diff->links[DIFF_OLD]) || has_exports(diff->links[DIFF_NEW]);
        vector_push(&diff->notes,
                    "Without a symbol table on both sides, only exported symbols are compared.");
    } else if (!both_have_tables) {
        symbols->only_pairs_count = true;
        if (diff->basis == DIFF_OF_OUTPUTS)
            vector_push(&diff->notes,
                        "One side is stripped, so only symbols that both sides define are compared.");
    }
}

void compare_symbols(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    if (symbol_sizes_are_unlike(diff)) {
        vector_push(&diff->notes, "In this format only the objects give the exact size of a symbol, so "
                                  "symbols are not compared. Give both sides their objects, or neither.");
        return;
    }
    struct symbols symbols = {.comparison = comparison};
    enum symbol_source sources[DIFF_SIDES];
    choose_sources(&symbols, sources);
    each_side (side)
        list_symbols(comparison, side, sources[side], &symbols.lists[side]);
    struct matching matching = matching_of_all(symbols.lists[DIFF_OLD].count, symbols.lists[DIFF_NEW].count);
    vector_each (symbol, &symbols.lists[DIFF_OLD]) {
        const uint32_t rename = number_table_find(&comparison->renamed, symbol->identity);
        if (rename != NO_ROW)
            symbol->identity = name_identity(diff->renames.items[rename].name[DIFF_NEW]);
    }
    match_rows(&matching, SYMBOL_PASSES, symbol_key, &symbols);
    pair_across_lto(&symbols, &matching);

    const struct listed_symbol *old_symbols = symbols.lists[DIFF_OLD].items;
    for (uint32_t row = 0; row < symbols.lists[DIFF_NEW].count; row++) {
        const uint32_t partner = matching.partners[DIFF_NEW][row];
        compare(&symbols, partner == NO_ROW ? NULL : &old_symbols[partner],
                &symbols.lists[DIFF_NEW].items[row]);
    }
    vector_each (row, &matching.waiting[DIFF_OLD])
        compare(&symbols, &old_symbols[*row], NULL);
    sort_largest_first(symbol, &diff->symbols, change_size(symbol->size));
    sort_largest_first(move, &diff->prefix_moves, larger_of(move->size[DIFF_OLD], move->size[DIFF_NEW]));

    each_side (side) {
        free(matching.partners[side]);
        vector_free(&symbols.lists[side]);
    }
    matching_free(&matching);
    number_table_free(&symbols.listed_locations);
    number_table_free(&symbols.detailed_locations);
}
