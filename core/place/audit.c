#include "core/place/audit.h"

#include "core/place/claims.h"
/* Whether bytes that no input claims lie just ahead of the tenant. */
static bool follows_stranger(const struct layout *layout, uint32_t at)
{
    const struct tenant *tenant = &layout->tenants.items[at];
    const bool has_neighbour = at && spot_output(tenant[-1].spot) == spot_output(tenant->spot);
    const uint64_t from = has_neighbour ? tenant[-1].end : spot_at(spot_output(tenant->spot), 0);
    const uint32_t gap = layout_first_gap_past(layout, tenant->spot - 1);
    return gap < layout->gaps.count && layout->gaps.items[gap].start < tenant->spot && tenant->spot > from &&
           (tenant->spot - from >= layout->gaps.items[gap].end_alignment || !has_neighbour ||
            tenant[-1].section != NO_ROW);
}

/* Whether another input could have given these very bytes, under the section's own names. */
static bool may_be_anothers(const struct placer *placer, const struct input_section *section)
{
    bool has_weak = false;
    each_defined_symbol (row, placer->link, section) {
        if (placer->link->symbols.items[row].binding != STB_WEAK)
            return section->group != NO_ROW;
        has_weak = true;
    }
    return has_weak || section->group != NO_ROW;
}

/* A copy is safe behind a section of its own input, since an input that came later would have lost. Behind
 * another input's it is safe if that one is, and nothing unexplained lies between them. */
void audit_groups(struct placer *placer, const struct layout *layout, const struct link_order *order)
{
    uint32_t last_safe = NO_ROW;
    bool is_unbroken = true;
    for (uint32_t at = 0; at < layout->tenants.count; at++) {
        const struct tenant *tenant = &layout->tenants.items[at];
        const uint32_t output = spot_output(tenant->spot);
        if (!at || spot_output(tenant[-1].spot) != output) {
            last_safe = NO_ROW;
            is_unbroken = true;
        }
        is_unbroken &= !follows_stranger(layout, at);
        if (tenant->section == NO_ROW)
            continue;
        const struct input_section *section = placer_section(placer, tenant->section);
        const bool follows_own =
            last_safe != NO_ROW && placer_section(placer, last_safe)->input == section->input;
        if (!may_be_anothers(placer, section) || tenant->certainty == CERTAINTY_STATED ||
            (order->output_is_ordered[output] && (follows_own || is_unbroken))) {
            last_safe = tenant->section;
            is_unbroken = true;
        } else {
            const uint32_t owner = tenant->section;
            claims_doubt(placer, owner);
            placer_section(placer, owner)->output = output;
        }
    }
}

static bool is_of_input(const struct layout *layout, uint32_t tenant, uint32_t input)
{
    return tenant != NO_ROW && layout->tenants.items[tenant].input == input;
}

void audit_fillers(struct placer *placer, const struct layout *layout)
{
    vector_each (tenant, &layout->tenants) {
        if (tenant->section == NO_ROW || tenant->certainty >= CERTAINTY_RIVAL ||
            placer->sections[tenant->section].placement == NO_ROW)
            continue;
        const struct claim *claim = placer_claim(placer, placer->sections[tenant->section].placement);
        const bool is_enclosed = is_of_input(layout, tenant->before, tenant->input) &&
                                 is_of_input(layout, tenant->after, tenant->input);
        const bool is_surely_kept = placer->inputs[tenant->input].is_traced &&
                                    (placer->sections[tenant->section].is_referenced ||
                                     section_is_gc_root(placer_section(placer, tenant->section)));
        if (claim->evidence == EVIDENCE_ORDER && !claim->is_distinctive && !is_enclosed && !is_surely_kept &&
            placer->follows_relocations)
            claims_doubt(placer, tenant->section);
    }
}

void audit_traces(struct placer *placer)
{
    const struct link *link = placer->link;
    for (uint32_t index = 0; index < link->inputs.count; index++) {
        const struct input *input = &link->inputs.items[index];
        bool was_doubted = false;
        bool is_seen = false;
        for (uint32_t row = input->first_section; row < input->first_section + input->section_count; row++) {
            was_doubted |= placer->sections[row].is_doubted;
            is_seen |= placer->sections[row].placement != NO_ROW || placer->sections[row].is_in_map;
        }
        placer->inputs[index].is_traced &= is_seen || !was_doubted;
    }
    uint32_t kept = 0;
    vector_each (sighting, &placer->sightings) {
        struct input_section *section = placer_section(placer, sighting->section);
        if (placer->inputs[section->input].is_traced)
            placer->sightings.items[kept++] = *sighting;
        else
            section->evidence = EVIDENCE_NONE;
    }
    placer->sightings.count = kept;
}
