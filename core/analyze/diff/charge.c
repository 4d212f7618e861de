/* Rolls both sides up into one tree of groups and owners. */
#include "core/analyze/diff/comparison.h"
#include "core/analyze/diff/match.h"

void group_outputs(struct comparison *comparison)
{
    /* The new side goes first, so that it names the groups. */
    each_side (other) {
        struct side *own = &comparison->sides[other_side(other)];
        own->output_groups = no_rows(own->link->output_sections.count);
        for (uint32_t row = 0; row < own->link->output_sections.count; row++)
            own->output_groups[row] = group_named(comparison, own->link->output_sections.items[row].name);
    }
}

static enum diff_side side_of(const struct rollup *rollup)
{
    return rollup->is_old ? DIFF_OLD : DIFF_NEW;
}

/* On RISC-V the linker shortens code by an amount that depends on addresses. What it left in on one side and
 * took out on the other is the linker's doing. */
static void split_off_relaxation(const struct rollup *rollup, struct portion *portion)
{
    const struct input_section *section = &rollup->link->sections.items[portion->section];
    const struct input_section *partner = partner_section(rollup->context, side_of(rollup), portion->section);
    if (!partner || partner->shrunk_by <= section->shrunk_by || partner->fate != FATE_PLACED ||
        partner->size != section->size)
        return;
    struct portion relaxed = *portion;
    relaxed.bytes = smaller_of(portion->bytes, partner->shrunk_by - section->shrunk_by);
    relaxed.input = OWNER_LINKER;
    rollup_add(rollup, &relaxed);
    portion->bytes -= relaxed.bytes;
}

static bool is_itemized(const struct rollup *rollup, const struct portion *portion)
{
    const struct comparison *comparison = rollup->context;
    return comparison->diff->compared.owners && portion->pool != NO_ROW &&
           rollup->link->pools.items[portion->pool].allocated &&
           rollup->link->pools.items[portion->pool].basis == POOL_OBSERVED;
}

/* These two give a portion the numbers that both sides share: a group as its output, and an owner as its
 * input. */
static bool admit_section(const struct rollup *rollup, struct portion *portion)
{
    struct comparison *comparison = rollup->context;
    const struct side *own = &comparison->sides[side_of(rollup)];
    const bool of_outputs = comparison->diff->basis == DIFF_OF_OUTPUTS;
    portion->output =
        of_outputs ? own->output_groups[portion->output] : own->section_groups[portion->section];
    if (portion->output == NO_ROW || (portion->piece != NO_ROW && is_itemized(rollup, portion)))
        return false;
    comparison->groups.items[portion->output].present[side_of(rollup)] = true;
    comparison->groups.items[portion->output].allocated |= portion->is_loaded;
    if (!comparison->diff->compared.owners) {
        portion->input = OWNER_UNKNOWN;
    } else if (portion->kind != SPAN_INPUT) {
        portion->input = is_itemized(rollup, portion) ? OWNER_PADDING : owner_of_span(portion->kind);
    } else {
        const bool may_be_relaxed_otherwise =
            of_outputs && !own->unchanged_inputs[rollup->link->sections.items[portion->section].input] &&
            !section_is_mixed(rollup->link, portion->section);
        portion->input = charged_owner(own, portion->section, portion->input);
        if (may_be_relaxed_otherwise)
            split_off_relaxation(rollup, portion);
    }
    return true;
}

static bool admit_piece(const struct rollup *rollup, struct portion *portion)
{
    const struct side *own = &((const struct comparison *)rollup->context)->sides[side_of(rollup)];
    if (portion->piece == NO_ROW || !is_itemized(rollup, portion))
        return false;
    portion->output = own->output_groups[portion->output];
    portion->input = own->piece_owners[portion->piece];
    return true;
}

static void charge(struct comparison *comparison, bool (*admit)(const struct rollup *, struct portion *))
{
    each_side (side) {
        rollup(&(struct rollup){.tree = &comparison->sizes,
                                .link = comparison->sides[side].link,
                                .by = DIMENSION_LIST(DIMENSION_OUTPUT, DIMENSION_OWNER),
                                .measure = comparison->diff->basis == DIFF_OF_OUTPUTS ? MEASURE_OUTPUT
                                                                                      : MEASURE_INPUTS,
                                .is_old = side == DIFF_OLD,
                                .admit = admit,
                                .context = comparison});
        comparison->diff->total[side] = comparison->sizes.nodes.items[ROOT_NODE].size[side];
        comparison->diff->allocated[side] = comparison->sizes.nodes.items[ROOT_NODE].loaded[side];
    }
}

void charge_sections(struct comparison *comparison)
{
    if (comparison->diff->basis != DIFF_OF_SYMBOLS)
        charge(comparison, admit_section);
}

void charge_pieces(struct comparison *comparison)
{
    if (comparison->diff->basis == DIFF_OF_OUTPUTS && comparison->diff->compared.owners)
        charge(comparison, admit_piece);
}
