#include "core/place/audit.h"

#include "core/place/claims.h"
#include "core/place/verify.h"

enum {
    /* crt1.o has _start and _dl_relocate_static_pie. */
    RUNTIME_BYTES = 64,
    MAX_STRANGER_TRIES = 1 << 21
};

static uint32_t first_gap_ending_after(const struct layout *layout, uint64_t spot)
{
    uint32_t low = 0;
    for (uint32_t high = layout->gaps.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (layout->gaps.items[middle].end <= spot)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Whether any section that is still sought would fit there. */
static bool is_explicable(const struct placer *placer, struct workbench *bench, const row_list *sought,
                          uint64_t spot)
{
    if (number_table_find(&placer->site_at, spot) != NO_ROW)
        return true;
    vector_each (row, sought)
        if (verify(placer, bench, (struct trial){*row, spot, 0, true, NULL}).matches)
            return true;
    return false;
}

static row_list list_sought_code(const struct placer *placer)
{
    row_list sought = {0};
    for (uint32_t row = 0; row < placer->link->sections.count; row++)
        if (placer_is_sought(placer, row) && !placer->sections[row].is_absent &&
            (placer_section(placer, row)->flags & SHF_EXECINSTR))
            vector_push(&sought, row);
    return sought;
}

static bool has_gap_in_code(const struct placer *placer, const struct layout *layout)
{
    vector_each (gap, &layout->gaps)
        if (placer->link->output_sections.items[spot_output(gap->start)].flags & SHF_EXECINSTR)
            return true;
    return false;
}

/* .eh_frame shows where functions start. */
bool audit_finds_missing_inputs(const struct placer *placer, const struct layout *layout)
{
    if (!has_gap_in_code(placer, layout))
        return false;
    const uint64_t entry = image_spot(&placer->image, placer->link->output.entry);
    struct workbench *bench = workbenches_create(1);
    row_list sought = list_sought_code(placer);
    uint64_t tries = 0;
    uint32_t described = 0;
    bool has_stranger = false;
    vector_each (function, &placer->unwind_by_spot) {
        if ((entry && function->key - entry < RUNTIME_BYTES) ||
            placer->unwind_entries.items[function->row].stream == NO_ROW)
            continue;
        described += !placer->image.sections[spot_output(function->key)].linker_made;
        const uint32_t gap = first_gap_ending_after(layout, function->key);
        if (has_stranger || gap == layout->gaps.count || layout->gaps.items[gap].start > function->key)
            continue;
        tries += sought.count;
        has_stranger = tries > MAX_STRANGER_TRIES || !is_explicable(placer, bench, &sought, function->key);
    }
    workbenches_destroy(bench, 1);
    vector_free(&sought);
    return has_stranger || !described;
}

/* Whether bytes that no input claims lie just ahead of the tenant. */
static bool follows_stranger(const struct layout *layout, uint32_t at)
{
    const struct tenant *tenant = &layout->tenants.items[at];
    const bool has_neighbour = at && spot_output(tenant[-1].spot) == spot_output(tenant->spot);
    const uint64_t from = has_neighbour ? tenant[-1].end : spot_at(spot_output(tenant->spot), 0);
    const uint32_t gap = first_gap_ending_after(layout, tenant->spot - 1);
    return gap < layout->gaps.count && layout->gaps.items[gap].start < tenant->spot && tenant->spot > from &&
           (tenant->spot - from >= layout->gaps.items[gap].end_alignment || !has_neighbour ||
            tenant[-1].section != NO_ROW);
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
        if (section->group == NO_ROW || tenant->certainty == CERTAINTY_STATED ||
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
