#include "core/place/audit.h"

#include "core/place/claims.h"

enum {
    /* With no sign of ICF, a section this long is not taken for the twin of one that was never seen. */
    SHORTEST_UNIQUE_SECTION = 64
};
/* Whether another input could have given these very bytes, under the section's own names. */
static bool may_be_anothers_copy(const struct placer *placer, const struct input_section *section)
{
    bool has_weak = false;
    each_defined_symbol (row, placer->link, section) {
        if (placer->link->symbols.items[row].binding != BINDING_WEAK)
            return section->group != NO_ROW;
        has_weak = true;
    }
    return has_weak || section->group != NO_ROW;
}

static bool is_defined_at(const struct placer *placer, const struct site *site, const struct symbol *symbol)
{
    each_claim_at (claim, placer, site) {
        const uint32_t section = placer_claim(placer, claim)->section;
        if (placer->sections[section].placement == claim && placer_section_defines(placer, section, symbol))
            return true;
    }
    return false;
}

static bool has_strange_symbol(const struct placer *placer, const struct layout *layout,
                               const struct tenant *tenant)
{
    for (uint32_t at = first_key_from(layout->symbols.items, layout->symbols.count, tenant->spot);
         at < layout->symbols.count && layout->symbols.items[at].key == tenant->spot; at++)
        if (!is_defined_at(placer, &placer->sites.items[tenant->site],
                           &placer->link->output_symbols.items[layout->symbols.items[at].row]))
            return true;
    return false;
}

static bool precedes_own(const struct layout *layout, const struct tenant *tenant)
{
    const struct tenant *next = tenant->after == NO_ROW ? NULL : &layout->tenants.items[tenant->after];
    return next && next->input == tenant->input && (next->spot == tenant->end || next->follows_padding);
}

/* Whether it may have been folded onto a twin of another input. A full table would have that twin's symbol.
 */
static bool may_be_anothers_twin(const struct placer *placer, const struct layout *layout,
                                 const struct tenant *tenant)
{
    const struct input_section *section = placer_section(placer, tenant->section);
    if (!placer_may_fold(placer, section) ||
        claim_shows_survivor(placer, placer_claim(placer, placer->sections[tenant->section].placement)))
        return false;
    if (has_strange_symbol(placer, layout, tenant))
        return true;
    if (placer->lists_all_locals)
        return false;
    return placer->link->saw_icf || (section->size < SHORTEST_UNIQUE_SECTION &&
                                     (placer->lists_all_globals || !precedes_own(layout, tenant)));
}

/* Linkers keep the first copy, so one that lies behind a section of its own input is that input's: any later
 * input would have lost. */
void audit_copies(struct placer *placer, const struct layout *layout, const struct link_order *order)
{
    const struct tenant *last_safe = NULL;
    vector_each (tenant, &layout->tenants) {
        if (tenant->section == NO_ROW)
            continue;
        const uint32_t output = spot_output(tenant->spot);
        const bool is_ordered = order->output_is_ordered[output];
        const bool follows_own = is_ordered && last_safe && last_safe->input == tenant->input &&
                                 last_safe->bucket == tenant->bucket &&
                                 spot_output(last_safe->spot) == output;
        if (tenant->certainty == CERTAINTY_STATED || follows_own ||
            (!may_be_anothers_copy(placer, placer_section(placer, tenant->section)) &&
             !may_be_anothers_twin(placer, layout, tenant))) {
            last_safe = tenant;
        } else {
            claims_doubt(placer, tenant->section);
            placer_section(placer, tenant->section)->output = output;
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

/* The other copies of a group have not lost to one whose every placement was taken back. */
static void release_groups(struct placer *placer)
{
    const struct link *link = placer->link;
    struct number_table is_upheld = {0};
    for (uint32_t row = 0; row < link->sections.count; row++)
        if (placer->sections[row].is_doubted && placer->sections[row].group != NO_ROW)
            *number_table_slot(&is_upheld, placer->sections[row].group) = false;
    for (uint32_t row = 0; row < link->sections.count && is_upheld.count; row++)
        if (placer->sections[row].placement != NO_ROW &&
            number_table_find(&is_upheld, placer->sections[row].group) != NO_ROW)
            *number_table_slot(&is_upheld, placer->sections[row].group) = true;
    for (uint32_t row = 0; row < link->sections.count && is_upheld.count; row++) {
        struct name *signature =
            number_table_find(&is_upheld, row) ? NULL : signature_of(&placer->names, link, row);
        if (!signature || signature->kept_group != row)
            continue;
        signature->kept_group = NO_ROW;
        each_group (group, &placer->names, signature)
            placer->sections[group].is_lost = false;
    }
    number_table_free(&is_upheld);
}

void audit_traces(struct placer *placer)
{
    release_groups(placer);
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
