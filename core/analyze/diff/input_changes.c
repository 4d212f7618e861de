/* What happened to inputs, apart from growing: members that came or went, and sections that moved to another
 * output section or changed their bytes. */
#include "core/analyze/diff/comparison.h"

static uint64_t linked_bytes(const struct comparison *comparison, enum diff_side side,
                             const struct input *input)
{
    const struct side *own = &comparison->sides[side];
    uint64_t bytes = 0;
    for (uint32_t row = input->first_section; row < input->first_section + input->section_count; row++) {
        const struct input_section *section = &own->link->sections.items[row];
        if (own->section_groups[row] == NO_ROW)
            continue;
        if (comparison->diff->basis == DIFF_OF_INPUTS)
            bytes += section->size;
        else if (section->fate == FATE_PLACED)
            bytes += section_output_size(section);
    }
    return bytes;
}

static void list_members(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    vector_each (owner, &comparison->owners) {
        if (!status_is_one_sided(owner->status) || owner->unseen)
            continue;
        const enum diff_side side = owner->status == DIFF_ADDED ? DIFF_NEW : DIFF_OLD;
        const struct input *input = &comparison->sides[side].link->inputs.items[owner->inputs[side]];
        const bool only_assumed_used =
            diff->basis == DIFF_OF_INPUTS && owner->inputs[other_side(side)] != NO_ROW;
        if (input->member && input->used == USAGE_USED && !only_assumed_used)
            vector_push(side == DIFF_NEW ? &diff->members_added : &diff->members_removed,
                        (struct diff_member){input, linked_bytes(comparison, side, input)});
    }
    sort_largest_first(member, &diff->members_added, member->bytes);
    sort_largest_first(member, &diff->members_removed, member->bytes);
}

/* The name of what a section holds, if all its symbols are names for one thing. */
static const char *sole_name(const struct link *link, const struct input_section *section)
{
    const struct symbol *first = NULL;
    each_defined_symbol (row, link, section) {
        const struct symbol *symbol = &link->symbols.items[row];
        if (first && symbol->value != first->value)
            return NULL;
        first = first ? first : symbol;
    }
    return first && first->size == section->size ? first->name : NULL;
}

static struct diff_input_section describe(const struct comparison *comparison,
                                          const uint32_t rows[DIFF_SIDES])
{
    const struct link *link = comparison->sides[DIFF_NEW].link;
    const struct input_section *section = &link->sections.items[rows[DIFF_NEW]];
    struct diff_input_section described = {.input = &link->inputs.items[section->input],
                                           .name = section->name,
                                           .symbol = sole_name(link, section)};
    each_side(side)
    {
        const struct side *own = &comparison->sides[side];
        described.size[side] = own->link->sections.items[rows[side]].size;
        described.output[side] = comparison->groups.items[own->section_groups[rows[side]]].name;
    }
    return described;
}

static void compare_pair(struct comparison *comparison, const uint32_t rows[DIFF_SIDES])
{
    struct diff *diff = comparison->diff;
    const struct input_section *sections[DIFF_SIDES];
    uint32_t groups[DIFF_SIDES];
    uint64_t digests[DIFF_SIDES];
    each_side(side)
    {
        const struct side *own = &comparison->sides[side];
        sections[side] = &own->link->sections.items[rows[side]];
        groups[side] = own->section_groups[rows[side]];
        digests[side] = section_digest(own->link, rows[side]);
        if (groups[side] == NO_ROW)
            return;
    }
    if (groups[DIFF_OLD] != groups[DIFF_NEW] && diff->basis == DIFF_OF_OUTPUTS)
        vector_push(&diff->output_moves, describe(comparison, rows));

    /* Strings have lists of their own, and unwind records follow their code. */
    const struct input_section *section = sections[DIFF_NEW];
    if (!(section->flags & SHF_ALLOC) || section->flags & SHF_STRINGS ||
        strcmp(section->name, ".eh_frame") == 0)
        return;
    if (section->size == sections[DIFF_OLD]->size && digests[DIFF_OLD] && digests[DIFF_NEW] &&
        digests[DIFF_OLD] != digests[DIFF_NEW])
        vector_push(&diff->changed_contents, describe(comparison, rows));
}

void list_input_changes(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    const struct side *new_side = &comparison->sides[DIFF_NEW];
    list_members(comparison);
    for (uint32_t row = 0; row < new_side->link->sections.count; row++)
        if (new_side->section_partners[row] != NO_ROW)
            compare_pair(comparison, (const uint32_t[]){new_side->section_partners[row], row});
    sort_largest_first(move, &diff->output_moves, larger_of(move->size[DIFF_OLD], move->size[DIFF_NEW]));
    sort_largest_first(changed, &diff->changed_contents, changed->size[DIFF_NEW]);
}
