/* Lists the bodies that differ. */
#include "core/place/bodies/bodies.h"
#include "core/analyze/diff/comparison.h"

static const char *output_name(const struct comparison *comparison, enum diff_side side,
                               const struct body *body)
{
    const struct side *own = &comparison->sides[side];
    const uint32_t group = body_group(own, body);
    return group == NO_ROW ? body_section_name(own->link, body) : comparison->groups.items[group].name;
}

static void list_pair(struct comparison *comparison, uint32_t row, diff_input_section_list *list)
{
    const struct diff_pair *pair = &comparison->diff->pairs.items[row];
    const enum diff_side newest = pair->bodies[DIFF_NEW].size ? DIFF_NEW : DIFF_OLD;
    const struct link *link = comparison->sides[newest].link;
    const struct body *body = &pair->bodies[newest];
    struct diff_input_section listed = {
        .input = body->section == NO_ROW
                     ? NULL
                     : &link->inputs.items[section_owner_at(link, body->section, body->offset)],
        .name = body_section_name(link, body),
        .symbol = body->name,
        .pair = row};
    each_side (side) {
        const enum diff_side named = pair->bodies[side].size ? side : newest;
        listed.size[side] = pair->bodies[side].size;
        listed.output[side] = output_name(comparison, named, &pair->bodies[named]);
    }
    vector_push(list, listed);
}

/* Of a pair whose digests differ, and whose sizes are equal. */
static bool surely_differs(const struct comparison *comparison, const struct body bodies[DIFF_SIDES])
{
    const bool is_of_output = bodies[DIFF_OLD].section == NO_ROW;
    const bool has_like_symbols =
        !comparison->diff->compared.owners || comparison->sides[DIFF_OLD].link->output.has_symbol_table ==
                                                  comparison->sides[DIFF_NEW].link->output.has_symbol_table;
    return is_of_output == (bodies[DIFF_NEW].section == NO_ROW) && (!is_of_output || has_like_symbols) &&
           bodies[DIFF_OLD].literal_digest != bodies[DIFF_NEW].literal_digest;
}

static bool has_one_size(const struct diff_pair *pair)
{
    return pair->bodies[DIFF_OLD].size == pair->bodies[DIFF_NEW].size;
}

static bool is_derived(const struct diff_pair *pair)
{
    return pair->bodies[DIFF_OLD].is_derived || pair->bodies[DIFF_NEW].is_derived || !has_one_size(pair);
}

/* What find_pairs() keeps from one pair to the next. */
struct closer_look {
    struct body_reading readings[DIFF_SIDES];
    struct number_table symbols[DIFF_SIDES]; /* of a saved link: those with a digest, by their place */
};

static uint64_t offset_key(uint32_t section, uint64_t offset, uint64_t size)
{
    return hash_combine(hash_combine(section, offset), size);
}

/* Of a saved body of an input: a hash of its bytes without what they refer to, or 0. */
static uint64_t own_bytes_digest(const struct link *link, const struct body *body,
                                 struct number_table *symbols)
{
    if (body->size == link->sections.items[body->section].size)
        return section_digest(link, body->section);
    if (!symbols->count) {
        *number_table_slot(symbols, 0) = NO_ROW; /* so that it is filled once */
        vector_each (symbol, &link->symbols)
            if (symbol_digest(link, (uint32_t)(symbol - link->symbols.items)))
                *number_table_slot(symbols, offset_key(symbol->section, symbol->value, symbol->size)) =
                    (uint32_t)(symbol - link->symbols.items);
    }
    return symbol_digest(link,
                         number_table_find(symbols, offset_key(body->section, body->offset, body->size)));
}

/* Where a snapshot lacks one of the bodies. The other can still be hashed as if nothing had been renamed. */
static enum likeness look_without_code(const struct diff *diff, const struct diff_pair *pair, bool has_guess,
                                       struct closer_look *look)
{
    const enum diff_side renamed = renamed_side(diff);
    const struct body *body = &pair->bodies[renamed];
    if (diff->renames.count && body_is_readable(diff->links[renamed], body)) {
        if (body_reader_digest(diff->readers[renamed], body, &look->readings[renamed]) ==
            pair->bodies[other_side(renamed)].digest)
            return LIKENESS_SAME;
        return body->section == NO_ROW && (has_guess || !body->name) ? LIKENESS_UNSURE : LIKENESS_CHANGED;
    }
    if (body->section == NO_ROW)
        return LIKENESS_UNSURE;
    if (!diff->renames.count)
        return LIKENESS_CHANGED;
    uint64_t digests[DIFF_SIDES];
    each_side (side)
        digests[side] = own_bytes_digest(diff->links[side], &pair->bodies[side], &look->symbols[side]);
    return digests[DIFF_OLD] && digests[DIFF_NEW] && digests[DIFF_OLD] != digests[DIFF_NEW] ? LIKENESS_CHANGED
                                                                                            : LIKENESS_UNSURE;
}

/* Digests cannot see through a new name, nor tell an address that shifted from a number beside it that did
 * not. */
static enum likeness look_closer(struct comparison *comparison, const struct diff_pair *pair,
                                 struct closer_look *look)
{
    const struct diff *diff = comparison->diff;
    bool has_guess = false;
    bool is_readable = true;
    each_side (side) {
        has_guess |= pair->bodies[side].digest != pair->bodies[side].literal_digest;
        is_readable &= body_is_readable(diff->links[side], &pair->bodies[side]);
    }
    if (!(has_guess || diff->renames.count) || diff->links[DIFF_OLD]->from_report ||
        diff->links[DIFF_NEW]->from_report || is_derived(pair) ||
        (pair->bodies[DIFF_OLD].section == NO_ROW) != (pair->bodies[DIFF_NEW].section == NO_ROW))
        return LIKENESS_CHANGED;
    if (!is_readable) {
        const enum likeness likeness = look_without_code(diff, pair, has_guess, look);
        comparison->lacked_code |= likeness == LIKENESS_UNSURE;
        return likeness;
    }
    each_side (side)
        body_reader_read(diff->readers[side], &pair->bodies[side], &look->readings[side]);
    return readings_compare(&look->readings[DIFF_OLD], &look->readings[DIFF_NEW]);
}

static void find_pairs(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    const body_list *old_bodies = &comparison->contents[DIFF_OLD].bodies;
    const body_list *new_bodies = &comparison->contents[DIFF_NEW].bodies;
    struct closer_look look = {0};
    for (uint32_t row = 0; row < new_bodies->count; row++) {
        const uint32_t partner = comparison->body_partners[DIFF_NEW][row];
        struct diff_pair pair = {.bodies = {partner == NO_ROW ? (struct body){0} : old_bodies->items[partner],
                                            new_bodies->items[row]}};
        const enum likeness likeness = pair.bodies[DIFF_OLD].digest == pair.bodies[DIFF_NEW].digest
                                           ? LIKENESS_SAME
                                           : look_closer(comparison, &pair, &look);
        pair.is_sure =
            likeness == LIKENESS_CHANGED && has_one_size(&pair) && surely_differs(comparison, pair.bodies);
        if (likeness != LIKENESS_SAME)
            vector_push(&diff->pairs, pair);
    }
    for (uint32_t row = 0; row < old_bodies->count; row++)
        if (comparison->body_partners[DIFF_OLD][row] == NO_ROW)
            vector_push(&diff->pairs, (struct diff_pair){.bodies = {old_bodies->items[row]}});
    each_side (side) {
        body_reading_free(&look.readings[side]);
        number_table_free(&look.symbols[side]);
    }
    sort_largest_first(pair, &diff->pairs,
                       larger_of(pair->bodies[DIFF_OLD].size, pair->bodies[DIFF_NEW].size));
}

/* Those that changed their size are among the symbols. */
void compare_bodies(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    const bool is_equal = diff->basis == DIFF_OF_OUTPUTS && images_are_equal(diff);
    if (is_equal && !diff->compared.owners)
        return;
    find_pairs(comparison);
    for (uint32_t row = 0; row < diff->pairs.count; row++) {
        const struct diff_pair *pair = &diff->pairs.items[row];
        const bool is_of_inputs =
            pair->bodies[DIFF_OLD].section != NO_ROW && pair->bodies[DIFF_NEW].section != NO_ROW;
        if (!is_derived(pair) && (!is_equal || is_of_inputs))
            list_pair(comparison, row, pair->is_sure ? &diff->changed_contents : &diff->unsure_contents);
    }
}

/* With an output, a body that one side lacks may only be of a section that was not placed there. */
void compare_derived_bodies(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    const bool has_output = diff->links[DIFF_OLD]->has_output || diff->links[DIFF_NEW]->has_output;
    for (uint32_t row = 0; row < diff->pairs.count; row++) {
        const struct diff_pair *pair = &diff->pairs.items[row];
        const bool is_sure = has_one_size(pair) ? pair->is_sure : !has_output;
        if (is_derived(pair))
            list_pair(comparison, row, is_sure ? &diff->changed_contents : &diff->unsure_contents);
    }
}
