/* What a symbol table says of a name beside its place and size, and which names are exported and imported. */
#include <inttypes.h>

#include "core/analyze/diff/comparison.h"
#include "core/analyze/diff/match.h"
#include "core/model/demangle.h"
#include "core/model/identity.h"

enum attribute_pass {
    BY_SPELLING_AND_ATTRIBUTES,
    BY_NAME_AND_ATTRIBUTES,
    BY_NAME,
    ATTRIBUTE_PASSES
};

static const struct symbol *symbol_at(const struct diff *diff, enum diff_side side, uint32_t row)
{
    const struct link *link = diff->links[side];
    return diff->basis == DIFF_OF_OUTPUTS ? &link->output_symbols.items[row] : &link->symbols.items[row];
}

static const char *version_at(const struct diff *diff, enum diff_side side, uint32_t row)
{
    const char *version = diff->basis == DIFF_OF_OUTPUTS ? symbol_version(diff->links[side], row) : NULL;
    return version ? version : "";
}

static uint64_t attribute_key(const void *context, unsigned pass, enum diff_side side, uint32_t row)
{
    const struct symbol *symbol = symbol_at(context, side, row);
    const uint64_t name =
        hash_combine(pass == BY_SPELLING_AND_ATTRIBUTES ? symbol->name_hash : name_identity(symbol->name),
                     symbol->exported + 1U);
    if (pass == BY_NAME)
        return name;
    const uint64_t attributes = (uint64_t)symbol->type << 24 | (uint64_t)symbol->binding << 16 |
                                (uint64_t)symbol->visibility << 8 | (uint64_t)symbol->undefined << 1 |
                                symbol->absolute;
    return hash_combine(hash_combine(name, attributes) + hash_string(version_at(context, side, row)),
                        symbol->absolute ? symbol->value : 0);
}

static const char *described(struct diff *diff, enum diff_side side, uint32_t row)
{
    static const char *const bindings[] = {[BINDING_LOCAL] = "local",
                                           [BINDING_GLOBAL] = "global",
                                           [BINDING_WEAK] = "weak",
                                           [BINDING_UNIQUE] = "unique"};
    static const char *const visibilities[] = {"", " internal", " hidden", " protected"};
    static const char *const types[] = {[SYMBOL_VARIABLE] = " object",
                                        [SYMBOL_FUNCTION] = " function",
                                        [SYMBOL_TLS] = " thread-local",
                                        [SYMBOL_INDIRECT] = " ifunc"};
    if (row == NO_ROW)
        return NULL;
    const struct symbol *symbol = symbol_at(diff, side, row);
    const char *binding = symbol->binding < COUNT_OF(bindings) ? bindings[symbol->binding] : NULL;
    const char *type = symbol->type < COUNT_OF(types) ? types[symbol->type] : NULL;
    const char *version = version_at(diff, side, row);
    return arena_format(
        &diff->arena, "%s%s%s%s%s%s%s", symbol->undefined ? "undefined " : "", binding ? binding : "other",
        visibilities[symbol->visibility % COUNT_OF(visibilities)], type ? type : "", *version ? " " : "",
        version, symbol->absolute ? arena_format(&diff->arena, " = %#" PRIx64, symbol->value) : "");
}

/* Linkers differ in whether they make a hidden symbol local. */
static bool is_private(const struct diff *diff, const struct symbol *symbol)
{
    return diff->basis == DIFF_OF_OUTPUTS && !symbol->exported && !symbol->absolute &&
           (symbol->binding == BINDING_LOCAL || symbol->visibility == VISIBILITY_HIDDEN ||
            symbol->visibility == VISIBILITY_INTERNAL);
}

/* LTO makes local whatever no other module of the process can see. */
static bool was_made_local(const struct diff *diff, const uint32_t rows[DIFF_SIDES])
{
    each_side (side) {
        const struct symbol *symbol = symbol_at(diff, side, rows[side]);
        const struct symbol *other = symbol_at(diff, other_side(side), rows[other_side(side)]);
        if (diff->links[side]->origins.count && is_private(diff, symbol) && symbol->type == other->type &&
            symbol->undefined == other->undefined && !other->absolute)
            return true;
    }
    return false;
}

/* A name that is in both tables is told of once. Other symbols that come or go are listed with their sizes.
 */
static void compare_pair(struct diff *diff, const uint32_t rows[DIFF_SIDES], struct number_table *told)
{
    const enum diff_side newest = rows[DIFF_NEW] == NO_ROW ? DIFF_OLD : DIFF_NEW;
    const struct symbol *symbol = symbol_at(diff, newest, rows[newest]);
    const uint32_t other = rows[other_side(newest)];
    if (other == NO_ROW ? !symbol->exported && !symbol->absolute
                        : is_private(diff, symbol) && is_private(diff, symbol_at(diff, DIFF_OLD, other)))
        return;
    if (other != NO_ROW && was_made_local(diff, rows))
        return;
    uint32_t *is_told = number_table_slot(told, name_identity(symbol->name));
    if (*is_told != NO_ROW && !symbol->exported)
        return;
    *is_told = true;
    const char *role = !symbol->exported ? "symbol" : symbol->undefined ? "import" : "export";
    struct diff_header header = {
        .name = arena_format(&diff->arena, "%s %s", role, demangle(&diff->arena, symbol->name))};
    each_side (side)
        header.value[side] = described(diff, side, rows[side]);
    vector_push(&diff->headers, header);
}

static void list_rows(const struct diff *diff, enum diff_side side, struct matching *matching)
{
    const struct link *link = diff->links[side];
    const bool of_outputs = diff->basis == DIFF_OF_OUTPUTS;
    const bool has_tables =
        diff->links[DIFF_OLD]->output.has_symbol_table && diff->links[DIFF_NEW]->output.has_symbol_table;
    const uint32_t count = of_outputs ? link->output_symbols.count : link->symbols.count;
    matching->partners[side] = no_rows(count);
    for (uint32_t row = count; row--;) { /* so that .dynsym comes first */
        const struct symbol *symbol = symbol_at(diff, side, row);
        if (symbol->name_hash && (of_outputs ? symbol->exported || has_tables : symbol->section != NO_ROW))
            vector_push(&matching->waiting[side], row);
    }
}

void compare_symbol_attributes(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    struct matching matching = {0};
    struct number_table told = {0};
    row_list changed = {0};
    if (diff->links[DIFF_OLD]->has_output != diff->links[DIFF_NEW]->has_output)
        return;
    each_side (side)
        list_rows(diff, side, &matching);
    match_rows(&matching, BY_NAME, attribute_key, diff);
    vector_each (row, &matching.waiting[DIFF_NEW])
        vector_push(&changed, *row);
    match_rows(&matching, ATTRIBUTE_PASSES, attribute_key, diff);
    vector_each (row, &matching.waiting[DIFF_OLD])
        compare_pair(diff, (const uint32_t[]){*row, NO_ROW}, &told);
    vector_each (row, &changed)
        compare_pair(diff, (const uint32_t[]){matching.partners[DIFF_NEW][*row], *row}, &told);
    each_side (side)
        free(matching.partners[side]);
    matching_free(&matching);
    number_table_free(&told);
    vector_free(&changed);
}
