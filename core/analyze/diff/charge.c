/* Charges every byte of both sides to a cell. */
#include "core/analyze/diff/comparison.h"
#include "core/analyze/diff/match.h"

static void add_to_group(struct comparison *comparison, enum diff_side side, uint32_t row, uint64_t size,
                         uint64_t flags)
{
    struct group *group = &comparison->groups.items[row];
    group->size[side] += size;
    group->present[side] = true;
    group->allocated |= (flags & FLAG_LOADED) != 0;
    comparison->diff->total[side] += size;
    comparison->diff->allocated[side] += flags & FLAG_LOADED ? size : 0;
}

void group_outputs(struct comparison *comparison)
{
    /* The new side goes first, so that it names the groups. */
    each_side(other)
    {
        struct side *own = &comparison->sides[other_side(other)];
        own->output_groups = no_rows(own->link->output_sections.count);
        for (uint32_t row = 0; row < own->link->output_sections.count; row++)
            own->output_groups[row] = group_named(comparison, own->link->output_sections.items[row].name);
    }
}

/* On RISC-V the linker shortens code by an amount that depends on addresses. What it left in on one side and
 * took out on the other is the linker's doing. */
static uint64_t relaxed_only_on_other_side(const struct comparison *comparison, enum diff_side side,
                                           uint32_t row)
{
    const struct input_section *section = &comparison->sides[side].link->sections.items[row];
    const struct input_section *partner = partner_section(comparison, side, row);
    if (!partner || partner->fate != FATE_PLACED || partner->size != section->size)
        return 0;
    return partner->shrunk_by > section->shrunk_by ? partner->shrunk_by - section->shrunk_by : 0;
}

static void charge_span(struct comparison *comparison, enum diff_side side, uint32_t group,
                        const struct span *span)
{
    const struct side *own = &comparison->sides[side];
    uint64_t bytes = span->size;
    uint32_t owner = OWNER_UNKNOWN;
    switch (span->kind) {
    case SPAN_INPUT: {
        const uint64_t relaxed = smaller_of(bytes, relaxed_only_on_other_side(comparison, side, span->row));
        if (relaxed)
            charge(comparison, side, group, OWNER_LINKER, relaxed);
        bytes -= relaxed;
        owner = own->section_owners[span->row];
        break;
    }
    case SPAN_MERGED:
        /* compare_strings() then moves each piece from the padding to its owner. */
        owner = pool_is_itemized(&own->link->pools.items[span->row]) ? OWNER_PADDING : OWNER_SHARED;
        break;
    case SPAN_LINKER:
        owner = OWNER_LINKER;
        break;
    case SPAN_PADDING:
        owner = OWNER_PADDING;
        break;
    default:
        break;
    }
    charge(comparison, side, group, owner, bytes);
}

static void charge_outputs(struct comparison *comparison, enum diff_side side)
{
    const struct side *own = &comparison->sides[side];
    for (uint32_t row = 0; row < own->link->output_sections.count; row++) {
        const struct output_section *section = &own->link->output_sections.items[row];
        const uint32_t group = own->output_groups[row];
        add_to_group(comparison, side, group, section->size, section->flags);
        if (!comparison->diff->compared.owners) {
            charge(comparison, side, group, OWNER_UNKNOWN, section->size);
            continue;
        }
        for (uint32_t i = 0; i < section->span_count; i++)
            charge_span(comparison, side, group, &own->link->spans.items[section->first_span + i]);
    }
}

static void charge_inputs(struct comparison *comparison, enum diff_side side)
{
    const struct side *own = &comparison->sides[side];
    for (uint32_t row = 0; row < own->link->sections.count; row++) {
        const struct input_section *section = &own->link->sections.items[row];
        if (own->section_groups[row] == NO_ROW)
            continue;
        add_to_group(comparison, side, own->section_groups[row], section->size, section->flags);
        charge(comparison, side, own->section_groups[row], own->section_owners[row], section->size);
    }
}

void charge_sections(struct comparison *comparison)
{
    each_side(side)
    {
        if (comparison->diff->basis == DIFF_OF_OUTPUTS)
            charge_outputs(comparison, side);
        else if (comparison->diff->basis == DIFF_OF_INPUTS)
            charge_inputs(comparison, side);
    }
}
