/* Whether the same things lie in another order, and what that does to the pages of hot code and data. */
#include "core/analyze/diff/comparison.h"
#include "core/analyze/prefixes.h"
#include "core/place/bodies/bodies.h"
#include "core/place/image/location.h"

struct positions {
    const struct comparison *comparison;
    VECTOR(uint64_t) old;
    keyed_list by_new; /* rows of `old` */
};

/* 0 for a body that has no place of its own, or whose pairing says little. `rank` grows within an input. */
static uint64_t position_of(const struct comparison *comparison, enum diff_side side, const struct body *body,
                            uint32_t rank)
{
    if (!body->name && (body->is_derived || body->section == NO_ROW))
        return NO_LOCATION;
    if (body->section == NO_ROW)
        return location_at(body->output, body->offset);
    const struct input_section *section = &comparison->sides[side].link->sections.items[body->section];
    if (comparison->diff->basis == DIFF_OF_INPUTS)
        return (uint64_t)comparison->sides[side].input_owners[section->input] << 32 | rank;
    return section->fate == FATE_PLACED
               ? location_at(section->output,
                             section->offset + smaller_of(body->offset, section_output_size(section) - 1))
               : NO_LOCATION;
}

static void add_pair(struct positions *positions, const struct body *was, uint32_t old_rank,
                     const struct body *is, uint32_t new_rank)
{
    const struct comparison *comparison = positions->comparison;
    const uint64_t old_position = position_of(comparison, DIFF_OLD, was, old_rank);
    const uint64_t new_position = position_of(comparison, DIFF_NEW, is, new_rank);
    if (!old_position || !new_position ||
        body_group(&comparison->sides[DIFF_OLD], was) != body_group(&comparison->sides[DIFF_NEW], is))
        return;
    vector_push(&positions->by_new, (struct keyed_row){new_position, positions->old.count});
    vector_push(&positions->old, old_position);
}

static void add_unchanged_inputs(struct positions *positions, bool is_exact)
{
    const struct comparison *comparison = positions->comparison;
    body_list bodies = {0};
    vector_each (owner, &comparison->owners) {
        if (!owner_is_on_both_sides(owner) ||
            !comparison->sides[DIFF_NEW].unchanged_inputs[owner->inputs[DIFF_NEW]])
            continue;
        body_reader_list(comparison->diff->readers[DIFF_NEW], owner->inputs[DIFF_NEW], is_exact, &bodies);
        for (uint32_t rank = 0; rank < bodies.count; rank++) {
            struct body was = bodies.items[rank];
            was.section += owner_input(comparison, owner, DIFF_OLD)->first_section -
                           owner_input(comparison, owner, DIFF_NEW)->first_section;
            add_pair(positions, &was, rank, &bodies.items[rank], rank);
        }
    }
    vector_free(&bodies);
}

/* All but the longest run that kept its order. Unless it is exact, it counts some derived constants too. */
static uint32_t count_moved(const struct comparison *comparison, bool is_exact)
{
    struct positions positions = {.comparison = comparison};
    add_unchanged_inputs(&positions, is_exact);
    for (uint32_t row = 0; row < comparison->contents[DIFF_NEW].bodies.count; row++) {
        const uint32_t partner = comparison->body_partners[DIFF_NEW][row];
        if (partner != NO_ROW)
            add_pair(&positions, &comparison->contents[DIFF_OLD].bodies.items[partner], partner,
                     &comparison->contents[DIFF_NEW].bodies.items[row], row);
    }
    sort_keyed_rows(positions.by_new.items, positions.by_new.count);
    /* The least end of a run of each length overwrites entries that have been passed. */
    struct keyed_row *ends = positions.by_new.items;
    uint32_t longest = 0;
    vector_each (entry, &positions.by_new) {
        const uint64_t end = positions.old.items[entry->row];
        const bool extends = !longest || ends[longest - 1].key <= end;
        ends[extends ? longest++ : count_through(ends, longest, key, end)].key = end;
    }
    const uint32_t moved = positions.by_new.count - longest;
    vector_free(&positions.by_new);
    vector_free(&positions.old);
    return moved;
}

static bool has_hot_sections(const struct link *link)
{
    vector_each (section, &link->sections)
        if (section->prefix == PREFIX_HOT)
            return true;
    return !link->inputs.count;
}

void compare_order(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    diff->reordered = count_moved(comparison, false) ? count_moved(comparison, true) : 0;
    if (diff->basis != DIFF_OF_OUTPUTS ||
        !diff->links[DIFF_OLD]->inputs.count != !diff->links[DIFF_NEW]->inputs.count)
        return;
    uint64_t pages[FAMILIES][DIFF_SIDES] = {0};
    each_side (side) {
        struct prefixes prefixes = {0};
        if (has_hot_sections(diff->links[side]))
            prefixes_make(&prefixes, diff->links[side], DEFAULT_PAGE_SIZE);
        vector_each (cell, &prefixes.cells)
            if (cell->prefix == PREFIX_HOT && cell->has_pages)
                pages[cell->family][side] = cell->pages;
        prefixes_free(&prefixes);
    }
    for (enum family family = FAMILY_NONE; family < FAMILIES; family++)
        if (diff_delta(pages[family]) || (diff->reordered && pages[family][DIFF_NEW]))
            vector_push(
                &diff->layout,
                (struct diff_pages){family, PREFIX_HOT, {pages[family][DIFF_OLD], pages[family][DIFF_NEW]}});
}
