#include "core/place/review/review.h"
#include "core/place/solve/claims.h"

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

static bool is_defined_at(const struct placer *placer, const struct place *place, const struct symbol *symbol)
{
    each_claim_at (claim, placer, place) {
        const uint32_t section = placer_claim(placer, claim)->section;
        if (placer->sections[section].placement == claim && placer_section_defines(placer, section, symbol))
            return true;
    }
    return false;
}

static bool has_strange_symbol(const struct placer *placer, const struct layout *layout,
                               const struct extent *extent)
{
    for (uint32_t at = first_key_from(layout->symbols.items, layout->symbols.count, extent->location);
         at < layout->symbols.count && layout->symbols.items[at].key == extent->location; at++)
        if (!is_defined_at(placer, &placer->places.items[extent->place],
                           &placer->link->output_symbols.items[layout->symbols.items[at].row]))
            return true;
    return false;
}

static bool precedes_own(const struct layout *layout, const struct extent *extent)
{
    const struct extent *next = extent->after == NO_ROW ? NULL : &layout->extents.items[extent->after];
    return next && next->input == extent->input && (next->location == extent->end || next->follows_padding);
}

/* Whether it may have been folded onto a twin of another input. A full table would have that twin's symbol.
 */
static bool may_be_anothers_twin(const struct placer *placer, const struct layout *layout,
                                 const struct extent *extent)
{
    const struct input_section *section = placer_section(placer, extent->section);
    if (!placer_may_fold(placer, section) ||
        claim_shows_survivor(placer, placer_claim(placer, placer->sections[extent->section].placement)))
        return false;
    if (has_strange_symbol(placer, layout, extent))
        return true;
    if (placer->lists_all_locals)
        return false;
    return placer->link->saw_icf || (section->size < SHORTEST_UNIQUE_SECTION &&
                                     (placer->lists_all_globals || !precedes_own(layout, extent)));
}

/* Linkers keep the first copy, so one that lies behind a section of its own input is that input's: any later
 * input would have lost. */
void doubt_copies(struct placer *placer, const struct layout *layout, const struct link_order *order)
{
    const struct extent *last_safe = NULL;
    vector_each (extent, &layout->extents) {
        if (extent->section == NO_ROW)
            continue;
        const uint32_t output = location_output(extent->location);
        const bool is_ordered = order->output_is_ordered[output];
        const bool may_yield = traits_of(placer->link)->lays_out_needs_first &&
                               placer->link->inputs.items[extent->input].member &&
                               !precedes_own(layout, extent);
        const bool follows_own = is_ordered && !may_yield && last_safe && last_safe->input == extent->input &&
                                 last_safe->bucket == extent->bucket &&
                                 location_output(last_safe->location) == output;
        if (extent->certainty == CERTAINTY_STATED || follows_own ||
            (!may_be_anothers_copy(placer, placer_section(placer, extent->section)) &&
             !may_be_anothers_twin(placer, layout, extent))) {
            last_safe = extent;
        } else {
            claims_doubt(placer, extent->section);
            placer_section(placer, extent->section)->output = output;
        }
    }
}

static bool is_of_input(const struct layout *layout, uint32_t extent, uint32_t input)
{
    return extent != NO_ROW && layout->extents.items[extent].input == input;
}

void doubt_fillers(struct placer *placer, const struct layout *layout)
{
    vector_each (extent, &layout->extents) {
        if (extent->section == NO_ROW || extent->certainty >= CERTAINTY_RIVAL ||
            placer->sections[extent->section].placement == NO_ROW)
            continue;
        const struct claim *claim = placer_claim(placer, placer->sections[extent->section].placement);
        const bool is_enclosed = is_of_input(layout, extent->before, extent->input) &&
                                 is_of_input(layout, extent->after, extent->input);
        const bool is_surely_kept = placer->inputs[extent->input].contributes &&
                                    (placer->sections[extent->section].is_referenced ||
                                     section_is_gc_root(placer_section(placer, extent->section)));
        if (claim->evidence == EVIDENCE_ORDER && !claim->is_distinctive && !is_enclosed && !is_surely_kept &&
            placer->follows_relocations)
            claims_doubt(placer, extent->section);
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

void withdraw_doubted_inputs(struct placer *placer)
{
    release_groups(placer);
    const struct link *link = placer->link;
    for (uint32_t index = 0; index < link->inputs.count; index++) {
        const struct input *input = &link->inputs.items[index];
        bool was_doubted = false;
        bool is_seen = false;
        each_section_of (row, input) {
            was_doubted |= placer->sections[row].is_doubted;
            is_seen |= placer->sections[row].placement != NO_ROW || placer->sections[row].is_in_map;
        }
        placer->inputs[index].contributes &= is_seen || !was_doubted;
    }
    uint32_t kept = 0;
    vector_each (piece_reference, &placer->piece_references) {
        struct input_section *section = placer_section(placer, piece_reference->section);
        if (placer->inputs[section->input].contributes)
            placer->piece_references.items[kept++] = *piece_reference;
        else
            section->evidence = EVIDENCE_NONE;
    }
    placer->piece_references.count = kept;
}
