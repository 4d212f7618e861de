/* Settles heap contexts that are equal apart from inlining. LLVM 22 keeps the one with more bytes, and on a
 * tie the one that is not cold. Earlier versions kept both, and so never treated the context as cold. */
#include "core/analyze/profile/gather.h"
#include "core/base/sort.h"

static bool outweighs(const struct heap_context *a, const struct heap_context *b)
{
    return a->bytes != b->bytes ? a->bytes > b->bytes : !a->cold && b->cold;
}

static struct conflict_outcome settle(const struct profile *profile, uint32_t row)
{
    const struct heap_conflict *conflict = &profile->conflicts.items[row];
    struct conflict_outcome outcome = {.conflict = row, .winner = conflict->first_context};
    for (uint32_t i = conflict->first_context; i < conflict->first_context + conflict->context_count; i++) {
        const struct heap_context *context = &profile->contexts.items[i];
        if (outweighs(context, &profile->contexts.items[outcome.winner]))
            outcome.winner = i;
        if (context->cold)
            outcome.cold_bytes = larger_of(outcome.cold_bytes, context->bytes);
    }
    return outcome;
}

struct function_names {
    struct number_table rows; /* by GUID */
    VECTOR(const char *) names;
};

static void learn_name(struct function_names *known, const struct symbol *symbol)
{
    if (symbol->type != SYMBOL_FUNCTION)
        return;
    const char *suffix = strstr(symbol->name, ".llvm.");
    const size_t length = suffix ? (size_t)(suffix - symbol->name) : strlen(symbol->name);
    const uint32_t row = slot_keep_first(number_table_slot(&known->rows, profile_hash(symbol->name, length)),
                                         known->names.count);
    if (row == known->names.count)
        vector_push(&known->names, symbol->name);
}

static const char *name_of(const struct function_names *known, uint64_t guid)
{
    const uint32_t row = number_table_find(&known->rows, guid);
    return row < known->names.count ? known->names.items[row] : NULL;
}

void settle_conflicts(struct profile_audit *audit)
{
    const struct profile *profile = audit->profile;
    if (!profile->conflicts.count)
        return;
    struct function_names known = {0};
    vector_each (symbol, &audit->link->output_symbols)
        learn_name(&known, symbol);
    vector_each (symbol, &audit->link->symbols)
        learn_name(&known, symbol);

    for (uint32_t row = 0; row < profile->conflicts.count; row++) {
        const struct heap_conflict *conflict = &profile->conflicts.items[row];
        const char **functions = arena_allocate(&audit->arena, conflict->frame_count, sizeof *functions);
        for (uint32_t i = 0; i < conflict->frame_count; i++)
            functions[i] = name_of(&known, profile->frames.items[conflict->first_frame + i].function);
        struct conflict_outcome outcome = settle(profile, row);
        outcome.functions = functions;
        outcome.function = name_of(&known, conflict->function);
        vector_push(&audit->conflicts, outcome);
    }
    sort_largest_first(outcome, &audit->conflicts, outcome->cold_bytes);
    number_table_free(&known.rows);
    vector_free(&known.names);
}
