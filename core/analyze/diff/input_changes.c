/* What happened to inputs, apart from growing: members that came or went, and sections that moved to another
 * output section or changed their bytes. */
#include "core/analyze/diff/comparison.h"
#include "core/base/memory.h"
#include "core/model/identity.h"

static void add_linked_bytes(const struct comparison *comparison, enum diff_side side, uint32_t row,
                             uint64_t *by_input)
{
    const struct side *own = &comparison->sides[side];
    const bool of_inputs = comparison->diff->basis == DIFF_OF_INPUTS;
    if (own->section_groups[row] == NO_ROW ||
        (!of_inputs && own->link->sections.items[row].fate != FATE_PLACED))
        return;
    owner_share_list shares = section_shares(own->link, row, !of_inputs);
    vector_each (share, &shares)
        by_input[share->input] += share->bytes;
    vector_free(&shares);
}

/* Of the inputs that one side alone has linked. To be freed. */
static uint64_t *linked_bytes(const struct comparison *comparison, enum diff_side side)
{
    const struct side *own = &comparison->sides[side];
    uint64_t *by_input = memory_zeroed(own->link->inputs.count, sizeof *by_input);
    for (uint32_t index = 0; index < own->link->inputs.count; index++) {
        const struct input *input = &own->link->inputs.items[index];
        if (input->made_by_lto ||
            status_is_one_sided(comparison->owners.items[own->input_owners[index]].status))
            each_section_of (row, input)
                add_linked_bytes(comparison, side, row, by_input);
    }
    return by_input;
}

static void list_members(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    uint64_t *bytes[DIFF_SIDES] = {linked_bytes(comparison, DIFF_OLD), linked_bytes(comparison, DIFF_NEW)};
    vector_each (owner, &comparison->owners) {
        if (!status_is_one_sided(owner->status) || owner->unseen)
            continue;
        const enum diff_side side = owner->status == DIFF_ADDED ? DIFF_NEW : DIFF_OLD;
        const struct input *input = &comparison->sides[side].link->inputs.items[owner->inputs[side]];
        const bool only_assumed_used =
            diff->basis == DIFF_OF_INPUTS && owner->inputs[other_side(side)] != NO_ROW;
        if (input->member && input->used == USAGE_USED && !only_assumed_used)
            vector_push(side == DIFF_NEW ? &diff->members_added : &diff->members_removed,
                        (struct diff_member){input, bytes[side][owner->inputs[side]]});
    }
    each_side (side)
        free(bytes[side]);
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
    struct diff_input_section described = {.input = &link->inputs.items[section_owner(link, rows[DIFF_NEW])],
                                           .name = section->name,
                                           .symbol = sole_name(link, section),
                                           .pair = NO_ROW};
    each_side (side) {
        const struct side *own = &comparison->sides[side];
        described.size[side] = own->link->sections.items[rows[side]].size;
        described.output[side] = comparison->groups.items[own->section_groups[rows[side]]].name;
    }
    return described;
}

static uint64_t side_symbol_digest(const struct side *side, uint32_t row)
{
    return side->digests.symbols ? side->digests.symbols[row] : symbol_digest(side->link, row);
}

static bool digests_differ(uint64_t old_digest, uint64_t new_digest)
{
    return old_digest && new_digest && old_digest != new_digest;
}

static bool symbols_lie_alike(const struct link *const links[DIFF_SIDES],
                              const struct input_section *const sections[DIFF_SIDES])
{
    uint32_t old_row = sections[DIFF_OLD]->first_symbol;
    each_defined_symbol (row, links[DIFF_NEW], sections[DIFF_NEW]) {
        if (old_row == NO_ROW ||
            links[DIFF_OLD]->symbols.items[old_row].value != links[DIFF_NEW]->symbols.items[row].value)
            return false;
        old_row = links[DIFF_OLD]->symbols.items[old_row].next_in_section;
    }
    return old_row == NO_ROW;
}

/* Lists the symbols that kept their size and changed their bytes. False if there is none. */
static bool list_changed_symbols(const struct comparison *comparison,
                                 const struct input_section *const sections[DIFF_SIDES],
                                 struct diff_input_section described)
{
    struct diff *diff = comparison->diff;
    const struct link *const *links = diff->links;
    const uint32_t count_before = diff->changed_contents.count;
    struct number_table old_rows = {0};
    each_defined_symbol (row, links[DIFF_OLD], sections[DIFF_OLD])
        *number_table_slot(&old_rows, name_identity(links[DIFF_OLD]->symbols.items[row].name)) = row;
    each_defined_symbol (row, links[DIFF_NEW], sections[DIFF_NEW]) {
        const struct symbol *symbol = &links[DIFF_NEW]->symbols.items[row];
        const uint32_t old_row = number_table_find(&old_rows, name_identity(symbol->name));
        if (old_row == NO_ROW || links[DIFF_OLD]->symbols.items[old_row].size != symbol->size ||
            !digests_differ(side_symbol_digest(&comparison->sides[DIFF_OLD], old_row),
                            side_symbol_digest(&comparison->sides[DIFF_NEW], row)))
            continue;
        described.symbol = symbol->name;
        described.size[DIFF_OLD] = described.size[DIFF_NEW] = symbol->size;
        vector_push(&diff->changed_contents, described);
    }
    number_table_free(&old_rows);
    return diff->changed_contents.count > count_before;
}

static void compare_pair(struct comparison *comparison, const uint32_t rows[DIFF_SIDES])
{
    struct diff *diff = comparison->diff;
    const struct input_section *sections[DIFF_SIDES];
    uint32_t groups[DIFF_SIDES];
    uint64_t digests[DIFF_SIDES];
    each_side (side) {
        const struct side *own = &comparison->sides[side];
        sections[side] = &own->link->sections.items[rows[side]];
        groups[side] = own->section_groups[rows[side]];
        digests[side] = side_section_digest(own, rows[side]);
        if (groups[side] == NO_ROW)
            return;
    }
    if (groups[DIFF_OLD] != groups[DIFF_NEW] && diff->basis == DIFF_OF_OUTPUTS)
        vector_push(&diff->output_moves, describe(comparison, rows));

    if (contents_are_known(diff))
        return;
    /* A report without bodies has only hashes of bytes. Strings have lists of their own, and unwind records
     * follow their code. */
    const struct input_section *section = sections[DIFF_NEW];
    if (!digests_differ(digests[DIFF_OLD], digests[DIFF_NEW]) || section->flags & FLAG_STRINGS ||
        strcmp(section->name, ".eh_frame") == 0)
        return;
    /* Calls within a section have no relocations, so a function's bytes change when its neighbours move. */
    const bool by_symbol = !(section->flags & FLAG_CODE) || symbols_lie_alike(diff->links, sections);
    const struct diff_input_section described = describe(comparison, rows);
    if (!(by_symbol && list_changed_symbols(comparison, sections, described)) && !diff_delta(described.size))
        vector_push(&diff->changed_contents, described);
}

void list_input_changes(struct comparison *comparison)
{
    struct diff *diff = comparison->diff;
    const struct side *new_side = &comparison->sides[DIFF_NEW];
    list_members(comparison);
    vector_each (row, &new_side->other_sections)
        if (new_side->section_partners[*row] != NO_ROW)
            compare_pair(comparison, (const uint32_t[]){new_side->section_partners[*row], *row});
    sort_largest_first(move, &diff->output_moves, larger_of(move->size[DIFF_OLD], move->size[DIFF_NEW]));
    sort_largest_first(changed, &diff->changed_contents, changed->size[DIFF_NEW]);
}
