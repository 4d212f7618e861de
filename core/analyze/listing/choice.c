/* Which bodies to list. */
#include "core/analyze/listing/listing.h"
#include "core/base/hash.h"
#include "core/base/memory.h"

static uint64_t location_key(enum diff_side side, bool is_of_output, uint32_t section, uint64_t offset)
{
    return hash_combine(hash_combine((uint64_t)section << 2 | (uint64_t)is_of_output << 1 | side, 1), offset);
}

/* Counts the definitions that match. If `locations` is given, it receives where they are: a body goes by one
 * of its aliases. */
static uint32_t find_symbols(const struct diff *diff, const text_list *patterns,
                             struct number_table *locations)
{
    uint32_t count = 0;
    each_side (side) {
        const struct link *link = diff->links[side];
        for (uint32_t row = 0; row < link->symbols.count + link->output_symbols.count; row++) {
            const bool is_of_output = row >= link->symbols.count;
            const struct symbol *symbol = is_of_output
                                              ? &link->output_symbols.items[row - link->symbols.count]
                                              : &link->symbols.items[row];
            if (symbol->section == NO_ROW || !symbol_is_named(symbol) ||
                !patterns_match_symbol(patterns, symbol->name))
                continue;
            if (!locations)
                return 1;
            *number_table_slot(locations, location_key(side, is_of_output, symbol->section, symbol->value)) =
                count++;
        }
    }
    return count;
}

bool diff_has_symbol(const struct diff *diff, const char *pattern)
{
    return find_symbols(diff, &(text_list){&pattern, 1, 1}, NULL);
}

static bool is_at(const struct number_table *locations, const struct diff_pair *pair)
{
    each_side (side) {
        const struct body *body = &pair->bodies[side];
        const bool is_of_output = body->section == NO_ROW;
        if (body->name &&
            number_table_find(locations,
                              location_key(side, is_of_output, is_of_output ? body->output : body->section,
                                           body->offset)) != NO_ROW)
            return true;
    }
    return false;
}

row_list listed_pairs(const struct diff *diff, const text_list *patterns)
{
    row_list rows = {0};
    struct number_table locations = {0};
    bool *is_changed = memory_zeroed(diff->pairs.count + 1, sizeof *is_changed);
    if (patterns->count)
        find_symbols(diff, patterns, &locations);
    vector_each (changed, &diff->changed_contents)
        if (changed->pair != NO_ROW)
            is_changed[changed->pair] = true;
    for (uint32_t row = 0; row < diff->pairs.count; row++) {
        const struct body *bodies = diff->pairs.items[row].bodies;
        const bool was_resized = bodies[DIFF_OLD].size && bodies[DIFF_NEW].size &&
                                 bodies[DIFF_OLD].size != bodies[DIFF_NEW].size &&
                                 !bodies[DIFF_NEW].is_derived && !bodies[DIFF_NEW].ends_in_padding;
        if (patterns->count ? is_at(&locations, &diff->pairs.items[row]) : is_changed[row] || was_resized)
            vector_push(&rows, row);
    }
    free(is_changed);
    number_table_free(&locations);
    return rows;
}
