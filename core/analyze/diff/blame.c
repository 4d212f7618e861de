/* Decides who is charged for each input section, looking at both sides at once.
 *
 * Say b.o holds the only copy of an inline function, and then a.o, which is linked first, starts to use it.
 * The linker now keeps a.o's copy. Side by side, a.o grew and b.o shrank, although b.o is the same file and
 * the output has the same code. So bytes that only change hands count as shared on both sides. Likewise, what
 * one side could not place counts as unknown on both. */
#include "core/analyze/diff/comparison.h"
#include "core/analyze/diff/match.h"
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/model/identity.h"

/* Sums, for each group, the bytes by which the other side's unknown ones exceed this side's. */
static int64_t *unknown_surplus(const struct comparison *comparison, enum diff_side side)
{
    int64_t *surplus = memory_zeroed(comparison->groups.count + 1, sizeof *surplus);
    each_side (each) {
        const struct side *from = &comparison->sides[each];
        for (uint32_t row = 0; row < from->link->output_sections.count; row++) {
            const uint64_t bytes = from->link->output_sections.items[row].bytes[SPAN_UNKNOWN];
            int64_t *sum = &surplus[from->output_groups[row]];
            *sum = (int64_t)((uint64_t)*sum + (each == side ? -bytes : bytes));
        }
    }
    return surplus;
}

static bool fits_in_surplus(const struct side *side, const struct input *input, const int64_t *surplus)
{
    bool any = false;
    each_section_of (row, input) {
        const struct input_section *section = &side->link->sections.items[row];
        if (section->fate != FATE_PLACED || !(section->flags & FLAG_LOADED) || !section->size)
            continue;
        const int64_t room = surplus[side->output_groups[section->output]];
        if (room <= 0 || (uint64_t)room < section_output_size(section))
            return false;
        any = true;
    }
    return any;
}

/* An input that is named for one side only was added or removed, unless the other side has room for it among
 * its unknown bytes: then it may just have been left off the command line. */
static void find_unseen_inputs(struct comparison *comparison, enum diff_side side)
{
    int64_t *surplus = unknown_surplus(comparison, side);
    const struct side *own = &comparison->sides[side];
    uint32_t count = 0;
    const struct input *first = NULL;
    vector_each (owner, &comparison->owners) {
        if (owner->inputs[side] == NO_ROW || owner->inputs[other_side(side)] != NO_ROW)
            continue;
        const struct input *input = &own->link->inputs.items[owner->inputs[side]];
        owner->unseen = input->used != USAGE_UNUSED && fits_in_surplus(own, input, surplus);
        if (owner->unseen && count++ == 0)
            first = input;
    }
    free(surplus);
    if (!first)
        return;
    struct arena *arena = &comparison->diff->arena;
    const char *others = count > 1 ? arena_format(arena, " and %u more", count - 1) : "";
    vector_push(
        &comparison->diff->notes,
        arena_format(arena,
                     "Only the %s side names %s%s, which may lie among the other side's unknown bytes, "
                     "so counts as unknown. Give both sides all their inputs.",
                     side == DIFF_OLD ? "old" : "new", input_label(arena, first), others));
}

static uint32_t owner_in_output(const struct input_section *section, const struct input_section *partner,
                                uint32_t owner)
{
    if (section->fate == FATE_UNKNOWN || (partner && partner->fate == FATE_UNKNOWN))
        return OWNER_UNKNOWN;
    if (!partner || partner->fate == section->fate)
        return owner;
    if (partner->fate == FATE_REBUILT || partner->reason == REASON_STRIPPED)
        return OWNER_LINKER;
    if (partner->fate == FATE_DISCARDED)
        return partner->reason == REASON_COMDAT ? OWNER_SHARED : owner;
    return OWNER_SHARED;
}

static uint64_t comdat_key(const void *context, unsigned pass, enum diff_side side, uint32_t row)
{
    (void)pass;
    const struct link *link = ((const struct comparison *)context)->sides[side].link;
    const struct input_section *section = &link->sections.items[row];
    const char *symbol = section_first_name(link, section);
    return hash_combine(name_identity(section->name), symbol ? name_identity(symbol) : 0);
}

static void share_comdats_that_changed_hands(struct comparison *comparison)
{
    struct matching matching = {0};
    each_side (side) {
        const struct link *link = comparison->sides[side].link;
        matching.partners[side] = no_rows(link->sections.count);
        vector_each (row, &comparison->sides[side].other_sections) {
            const struct input_section *section = &link->sections.items[*row];
            if (section->fate != FATE_PLACED || !(section->flags & FLAG_GROUP) || !section->size)
                continue;
            const struct input_section *partner = partner_section(comparison, side, *row);
            if (!partner || partner->fate == FATE_DISCARDED)
                vector_push(&matching.waiting[side], *row);
        }
    }
    match_rows(&matching, 1, comdat_key, comparison);
    each_side (side) {
        const struct side *own = &comparison->sides[side];
        vector_each (row, &own->other_sections)
            if (matching.partners[side][*row] != NO_ROW)
                own->section_owners[*row] = OWNER_SHARED;
        free(matching.partners[side]);
    }
    matching_free(&matching);
}

static void choose_in_output(void *context, uint32_t side, unsigned worker)
{
    (void)worker;
    const struct comparison *comparison = context;
    const struct side *own = &comparison->sides[side];
    for (uint32_t row = 0; row < own->link->sections.count; row++) {
        const struct input_section *section = &own->link->sections.items[row];
        const uint32_t owner = own->input_owners[section->input];
        const struct input_section *partner =
            own->unchanged_inputs[section->input] ? NULL : partner_section(comparison, side, row);
        own->section_owners[row] =
            comparison->owners.items[owner].unseen ? OWNER_UNKNOWN : owner_in_output(section, partner, owner);
        if (section->size && section->fate != FATE_UNKNOWN && section->fate != FATE_DISCARDED &&
            section->output != NO_ROW)
            own->section_groups[row] = own->output_groups[section->output];
    }
}

/* ".text.hot" for .text.hot.main, and ".gcc_except_table" for .gcc_except_table.main. */
static uint32_t group_of_input(struct comparison *comparison, const struct input_section *section,
                               uint32_t known[FAMILIES][PREFIXES])
{
    struct arena *arena = &comparison->diff->arena;
    if (section->family == FAMILY_NONE) {
        const char *dot =
            section->flags & FLAG_LOADED && section->name[0] ? strchr(section->name + 1, '.') : NULL;
        const bool cut = dot && section->kind != SECTION_NOTE && strncmp(section->name, ".ARM.", 5) != 0;
        return group_named(comparison, cut ? arena_copy(arena, section->name, (size_t)(dot - section->name))
                                           : section->name);
    }
    uint32_t *group = &known[section->family][section->prefix];
    if (*group == NO_ROW)
        *group = group_named(comparison, section_group_name(arena, section));
    return *group;
}

/* Without an output every member counts as used, so one that the other side knows to be unused is left out.
 */
static bool is_left_out(const struct comparison *comparison, enum diff_side side, uint32_t input)
{
    return comparison->diff->input_partners[side][input] != NO_ROW &&
           status_is_one_sided(comparison->owners.items[comparison->sides[side].input_owners[input]].status);
}

static void choose_among_inputs(struct comparison *comparison, enum diff_side side)
{
    const struct side *own = &comparison->sides[side];
    uint32_t known[FAMILIES][PREFIXES];
    memset(known, 0xff, sizeof known);
    for (uint32_t row = 0; row < own->link->sections.count; row++) {
        const struct input_section *section = &own->link->sections.items[row];
        own->section_owners[row] = own->input_owners[section->input];
        if (section_has_content(own->link, section) && !is_left_out(comparison, side, section->input))
            own->section_groups[row] = group_of_input(comparison, section, known);
    }
}

void choose_owners(struct comparison *comparison)
{
    const bool in_output = comparison->diff->basis == DIFF_OF_OUTPUTS;
    each_side (side) {
        struct side *own = &comparison->sides[side];
        own->section_owners = no_rows(own->link->sections.count);
        own->section_groups = no_rows(own->link->sections.count);
        if (in_output)
            find_unseen_inputs(comparison, side);
        else
            choose_among_inputs(comparison, side);
    }
    if (!in_output)
        return;
    parallel_for(comparison->jobs, DIFF_SIDES, choose_in_output, comparison);
    share_comdats_that_changed_hands(comparison);
}
