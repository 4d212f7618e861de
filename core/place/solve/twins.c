#include "core/base/memory.h"
#include "core/place/order/link_order.h"
#include "core/place/solve/claims.h"
#include "core/place/solve/solver.h"
#include "core/place/verify/verify.h"

enum {
    MAX_TWINS_TRIED = 256
};

uint64_t section_likeness(const struct input_section *section)
{
    const struct bytes bytes = section_bytes(section);
    const bool is_zeros = !bytes.data || is_all_zero(bytes.data, bytes.size);
    return hash_combine(is_zeros ? 0 : hash_bytes(bytes.data, (size_t)bytes.size), section->size);
}

/* Equal code may stay apart under ICF, if its address is taken. Equal exception tables never do. */
void twins_look_for_unfolded(struct placer *placer)
{
    struct number_table seen = {0};
    vector_each (section, &placer->link->sections) {
        if (placer->saw_unfolded_tables || placer->link->saw_icf)
            break;
        if (section->fate != FATE_PLACED || section->relocations != NO_ROW ||
            !section_is_exception_table(section))
            continue;
        uint32_t *alignment = number_table_slot(&seen, section_likeness(section));
        placer->saw_unfolded_tables = *alignment == section->alignment_log2;
        *alignment = section->alignment_log2;
    }
    number_table_free(&seen);
}

struct twins {
    struct number_table first_like;
    uint32_t *next_like; /* by extent */
    row_list sought;
};

static void index_twins(struct twins *twins, const struct placer *placer, const struct layout *layout)
{
    struct number_table sizes = {0};
    for (uint32_t row = 0; row < placer->link->sections.count; row++) {
        const struct input_section *section = placer_section(placer, row);
        if (placer_is_sought(placer, row) && !placer->sections[row].is_doubted &&
            placer->inputs[section->input].may_be_linked && placer_may_fold(placer, section) &&
            !count_living_claims(placer, row, CERTAINTY_RIVAL)) {
            vector_push(&twins->sought, row);
            *number_table_slot(&sizes, section->size) = row;
        }
    }
    for (uint32_t at = 0; at < layout->extents.count && twins->sought.count; at++) {
        const struct extent *extent = &layout->extents.items[at];
        const struct input_section *owner =
            extent->section == NO_ROW ? NULL : placer_section(placer, extent->section);
        if (!owner || owner->evidence <= (placer->link->saw_icf ? EVIDENCE_MAP : EVIDENCE_SYMBOL) ||
            number_table_find(&sizes, owner->size) == NO_ROW || !placer_may_fold(placer, owner))
            continue;
        uint32_t *first = number_table_slot(&twins->first_like, section_likeness(owner));
        twins->next_like[at] = *first;
        *first = at;
    }
    number_table_free(&sizes);
}

bool twin_would_survive(const struct link *link, uint32_t twin, uint32_t owner, enum precedence order)
{
    const struct input_section *sections = link->sections.items;
    if (traits_of(link)->keeps_most_aligned_twin &&
        sections[twin].alignment_log2 != sections[owner].alignment_log2)
        return sections[twin].alignment_log2 > sections[owner].alignment_log2;
    return order != FOLLOWS;
}

static bool fits_at(const struct placer *placer, struct section_buffer *buffer, uint32_t twin,
                    uint64_t location)
{
    return verify(placer, buffer, strict_trial(twin, location)).matches;
}

/* Without --gc-sections, such a section must have been folded. */
static bool is_lost(const struct placer *placer, uint32_t twin)
{
    return placer->sections[twin].is_absent &&
           placer->inputs[placer_section(placer, twin)->input].contributes;
}

/* Under --gc-sections the survivor is live, so a twin without a reference is dead, unless the place is where
 * the twin belongs and the owner does not. */
static void try_twin(struct placer *placer, struct section_buffer *buffer, uint32_t twin,
                     const struct extent *extent, const struct window *window, bool is_final)
{
    const struct link *link = placer->link;
    const struct input_section *section = placer_section(placer, twin);
    const bool is_live = section_outlives_gc(link, section) &&
                         (link->saw_icf || (is_final && placer->sections[twin].is_absent));
    const bool may_be_survivor =
        is_live && twin_would_survive(link, twin, extent->section,
                                      order_of_sections(window->order, twin, extent->section));
    const bool was_folded = is_live && is_final && !may_be_survivor && is_lost(placer, twin) &&
                            !placer_has_copies(placer, section);
    const bool owner_is_astray = !window_allows(window, extent->section);
    if (!(was_folded || ((owner_is_astray || may_be_survivor) && window_allows(window, twin))) ||
        !fits_at(placer, buffer, twin, extent->location))
        return;
    if (was_folded) {
        claims_propose(placer, (struct proposal){twin, extent->location, 0, .evidence = EVIDENCE_CONTENT,
                                                 .certainty = CERTAINTY_FIRM});
        return;
    }
    placer->sections[twin].is_absent = false;
    claims_propose(placer, (struct proposal){twin, extent->location, 0, .evidence = EVIDENCE_ORDER,
                                             .certainty = CERTAINTY_POSITIONED});
}

void twins_challenge_owners(struct placer *placer, const struct layout *layout,
                            const struct link_order *order, bool is_final)
{
    struct twins twins = {.next_like = memory_resize(NULL, layout->extents.count, sizeof(uint32_t))};
    struct section_buffer *buffer = placer->buffers;
    index_twins(&twins, placer, layout);
    vector_each (twin, &twins.sought) {
        uint32_t at = number_table_find(&twins.first_like, section_likeness(placer_section(placer, *twin)));
        for (unsigned tries = 0; at != NO_ROW && tries < MAX_TWINS_TRIED; at = twins.next_like[at], tries++) {
            const struct window window = window_around(placer, layout, order, &layout->extents.items[at]);
            try_twin(placer, buffer, *twin, &layout->extents.items[at], &window, is_final);
        }
    }
    number_table_free(&twins.first_like);
    free(twins.next_like);
    vector_free(&twins.sought);
}
