#include "core/place/audit.h"

#include "core/base/memory.h"
#include "core/place/claims.h"
#include "core/place/position.h"
#include "core/place/verify.h"

enum {
    /* crt1.o has _start and _dl_relocate_static_pie. */
    RUNTIME_BYTES = 64,
    MAX_STRANGER_TRIES = 1 << 21,
    MAX_TWINS_TRIED = 256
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

static void doubt(struct placer *placer, uint32_t section)
{
    placer->sections[section].is_doubted = true;
    each_claim_of (row, placer, section)
        claims_overrule(placer, row);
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
            doubt(placer, owner);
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
            doubt(placer, tenant->section);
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

static uint64_t likeness(const struct input_section *section)
{
    return hash_combine(hash_bytes(section->data, (size_t)section->size), section->size);
}

static bool may_be_folded(const struct input_section *section)
{
    const bool is_variable = (section->flags & SHF_WRITE) && section->family != FAMILY_DATA_REL_RO;
    return (section->flags & SHF_ALLOC) && !is_variable && section_bytes(section).data &&
           !section_is_gc_root(section);
}

struct twins {
    struct number_table first_like;
    uint32_t *next_like; /* by tenant */
    row_list sought;
};

static void index_twins(struct twins *twins, const struct placer *placer, const struct layout *layout)
{
    struct number_table sizes = {0};
    for (uint32_t row = 0; row < placer->link->sections.count; row++) {
        const struct input_section *section = placer_section(placer, row);
        if (placer_is_sought(placer, row) && !placer->sections[row].is_doubted &&
            placer->inputs[section->input].is_pulled && may_be_folded(section) &&
            !count_living_claims(placer, row, CERTAINTY_RIVAL)) {
            vector_push(&twins->sought, row);
            *number_table_slot(&sizes, section->size) = row;
        }
    }
    for (uint32_t at = 0; at < layout->tenants.count && twins->sought.count; at++) {
        const struct tenant *tenant = &layout->tenants.items[at];
        const struct input_section *owner =
            tenant->section == NO_ROW ? NULL : placer_section(placer, tenant->section);
        if (!owner || owner->evidence <= (placer->link->saw_icf ? EVIDENCE_MAP : EVIDENCE_SYMBOL) ||
            number_table_find(&sizes, owner->size) == NO_ROW || !may_be_folded(owner))
            continue;
        uint32_t *first = number_table_slot(&twins->first_like, likeness(owner));
        twins->next_like[at] = *first;
        *first = at;
    }
    number_table_free(&sizes);
}

/* gold's collector keeps a weak definition that it met before the one that overrode it. */
static bool may_be_kept_unseen(const struct placer *placer, const struct input_section *section)
{
    each_defined_symbol (row, placer->link, section) {
        const struct name *name = name_of(&placer->names, placer->link, row);
        if (name && name->kept_definition != NO_ROW && section->group == NO_ROW)
            return placer->link->output.linker == LINKER_GOLD && placer->link->saw_icf;
    }
    return false;
}

static bool would_survive(const struct link_order *order, uint32_t twin, uint32_t owner)
{
    const struct input_section *sections = order->link->sections.items;
    if (order->link->output.linker == LINKER_GOLD &&
        sections[twin].alignment_log2 != sections[owner].alignment_log2)
        return sections[twin].alignment_log2 > sections[owner].alignment_log2;
    return order_of_sections(order, twin, owner) != FOLLOWS;
}

/* Under --gc-sections the survivor is live, so a twin without a reference is dead, unless the site is where
 * the twin belongs and the owner does not. Without it, the twin must be somewhere. */
static void try_twin(struct placer *placer, struct workbench *bench, uint32_t twin,
                     const struct tenant *tenant, const struct window *window, bool is_final)
{
    const bool owner_is_astray = !window_allows(window, tenant->section);
    const bool is_live = (placer->link->saw_icf || (is_final && placer->sections[twin].is_absent)) &&
                         section_outlives_gc(placer->link, placer_section(placer, twin));
    const struct input_section *section = placer_section(placer, twin);
    const bool is_lost = !placer->link->saw_gc && placer->sections[twin].is_absent &&
                         placer->inputs[section->input].is_traced &&
                         placer_section(placer, tenant->section)->evidence != EVIDENCE_SYMBOL;
    const bool twin_may_be_first =
        (is_live || (is_final && (is_lost || may_be_kept_unseen(placer, section)))) &&
        would_survive(window->order, twin, tenant->section);
    if (is_live && is_final && !twin_may_be_first && placer->sections[twin].is_absent &&
        placer->inputs[section->input].is_traced && !placer_has_copies(placer, section)) {
        if (verify(placer, bench, (struct trial){twin, tenant->spot, 0, true, NULL})
                .matches) /* it was folded onto the owner */
            claims_propose(placer,
                           (struct proposal){twin, tenant->spot, 0, EVIDENCE_CONTENT, CERTAINTY_FIRM});
        return;
    }
    if (!(owner_is_astray || twin_may_be_first) || !window_allows(window, twin) ||
        !verify(placer, bench, (struct trial){twin, tenant->spot, 0, true, NULL}).matches)
        return;
    placer->sections[twin].is_absent = false;
    if (owner_is_astray || is_live) {
        claims_propose(placer,
                       (struct proposal){twin, tenant->spot, 0, EVIDENCE_ORDER, CERTAINTY_POSITIONED});
    } else {
        doubt(placer, tenant->section);
        doubt(placer, twin);
    }
}

void audit_twins(struct placer *placer, const struct layout *layout, const struct link_order *order,
                 bool is_final)
{
    if (placer->link->output.linker == LINKER_BFD) /* it has no ICF */
        return;
    struct twins twins = {.next_like = memory_resize(NULL, layout->tenants.count, sizeof(uint32_t))};
    struct workbench *bench = workbenches_create(1);
    index_twins(&twins, placer, layout);
    vector_each (twin, &twins.sought) {
        uint32_t at = number_table_find(&twins.first_like, likeness(placer_section(placer, *twin)));
        for (unsigned tries = 0; at != NO_ROW && tries < MAX_TWINS_TRIED; at = twins.next_like[at], tries++) {
            const struct window window = window_around(placer, layout, order, &layout->tenants.items[at]);
            try_twin(placer, bench, *twin, &layout->tenants.items[at], &window, is_final);
        }
    }
    workbenches_destroy(bench, 1);
    number_table_free(&twins.first_like);
    free(twins.next_like);
    vector_free(&twins.sought);
}
