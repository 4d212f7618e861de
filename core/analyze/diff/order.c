/* Whether the same things lie in another order, and what that does to the pages of hot code and data. */
#include "core/analyze/diff/comparison.h"
#include "core/analyze/prefixes.h"
#include "core/place/image/location.h"

/* 0 for a body that has no place of its own, or whose pairing says little. */
static uint64_t position_of(const struct comparison *comparison, enum diff_side side, uint32_t row)
{
    const struct link *link = comparison->sides[side].link;
    const struct body *body = &comparison->contents[side].bodies.items[row];
    if (!body->name && (body->is_derived || body->section == NO_ROW))
        return NO_LOCATION;
    if (body->section == NO_ROW)
        return location_at(body->output, body->offset);
    const struct input_section *section = &link->sections.items[body->section];
    if (comparison->diff->basis == DIFF_OF_INPUTS)
        return (uint64_t)comparison->sides[side].input_owners[section->input] << 32 | row;
    return section->fate == FATE_PLACED
               ? location_at(section->output,
                             section->offset + smaller_of(body->offset, section_output_size(section) - 1))
               : NO_LOCATION;
}

static bool changed_section(const struct comparison *comparison, const uint32_t rows[DIFF_SIDES])
{
    uint32_t groups[DIFF_SIDES];
    each_side (side) {
        const struct body *body = &comparison->contents[side].bodies.items[rows[side]];
        groups[side] = body->section == NO_ROW ? comparison->sides[side].output_groups[body->output]
                                               : comparison->sides[side].section_groups[body->section];
    }
    return groups[DIFF_OLD] != groups[DIFF_NEW];
}

/* All but the longest run that kept its order. */
static uint32_t count_moved(const struct comparison *comparison)
{
    keyed_list by_new_position = {0};
    for (uint32_t row = 0; row < comparison->contents[DIFF_NEW].bodies.count; row++) {
        const uint32_t partner = comparison->body_partners[DIFF_NEW][row];
        const uint64_t position = position_of(comparison, DIFF_NEW, row);
        if (partner != NO_ROW && position && position_of(comparison, DIFF_OLD, partner) &&
            !changed_section(comparison, (const uint32_t[]){partner, row}))
            vector_push(&by_new_position, (struct keyed_row){position, partner});
    }
    sort_keyed_rows(by_new_position.items, by_new_position.count);
    keyed_list run_ends = {0};
    vector_each (entry, &by_new_position) {
        const struct keyed_row end = {position_of(comparison, DIFF_OLD, entry->row), entry->row};
        if (!run_ends.count || run_ends.items[run_ends.count - 1].key <= end.key)
            vector_push(&run_ends, end);
        else
            run_ends.items[first_key_from(run_ends.items, run_ends.count, end.key + 1)] = end;
    }
    const uint32_t moved = by_new_position.count - run_ends.count;
    vector_free(&by_new_position);
    vector_free(&run_ends);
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
    diff->reordered = count_moved(comparison);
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
