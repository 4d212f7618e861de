#include "core/place/twins.h"

#include "core/base/memory.h"
#include "core/place/claims.h"
#include "core/place/position.h"
#include "core/place/verify.h"

enum {
    MAX_TWINS_TRIED = 256
};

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

static bool fits_at(const struct placer *placer, struct workbench *bench, uint32_t twin, uint64_t spot)
{
    return verify(placer, bench, (struct trial){twin, spot, 0, true, NULL}).matches;
}

/* Without --gc-sections, such a section must have been folded. */
static bool is_lost(const struct placer *placer, uint32_t twin)
{
    return placer->sections[twin].is_absent && placer->inputs[placer_section(placer, twin)->input].is_traced;
}

/* Under --gc-sections the survivor is live, so a twin without a reference is dead, unless the site is where
 * the twin belongs and the owner does not. */
static void try_twin(struct placer *placer, struct workbench *bench, uint32_t twin,
                     const struct tenant *tenant, const struct window *window, bool is_final)
{
    const struct link *link = placer->link;
    const struct input_section *section = placer_section(placer, twin);
    const bool is_live = section_outlives_gc(link, section) &&
                         (link->saw_icf || (is_final && placer->sections[twin].is_absent));
    const bool may_be_live = may_be_kept_unseen(placer, section) ||
                             (!link->saw_gc && is_lost(placer, twin) &&
                              placer_section(placer, tenant->section)->evidence != EVIDENCE_SYMBOL);
    const bool may_be_survivor =
        (is_live || (is_final && may_be_live)) && would_survive(window->order, twin, tenant->section);
    const bool was_folded = is_live && is_final && !may_be_survivor && is_lost(placer, twin) &&
                            !placer_has_copies(placer, section);
    const bool owner_is_astray = !window_allows(window, tenant->section);
    if (!(was_folded || ((owner_is_astray || may_be_survivor) && window_allows(window, twin))) ||
        !fits_at(placer, bench, twin, tenant->spot))
        return;
    if (was_folded) {
        claims_propose(placer, (struct proposal){twin, tenant->spot, 0, EVIDENCE_CONTENT, CERTAINTY_FIRM});
        return;
    }
    placer->sections[twin].is_absent = false;
    if (owner_is_astray || is_live) {
        claims_propose(placer,
                       (struct proposal){twin, tenant->spot, 0, EVIDENCE_ORDER, CERTAINTY_POSITIONED});
    } else {
        claims_doubt(placer, tenant->section);
        claims_doubt(placer, twin);
    }
}

void twins_challenge_owners(struct placer *placer, const struct layout *layout,
                            const struct link_order *order, bool is_final)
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
