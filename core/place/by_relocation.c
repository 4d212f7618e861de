/* A placed section's relocated field, read from the output, says where its symbol is. This places jump
 * tables, .bss, and most of a stripped file. */
#include "core/place/claims.h"
#include "core/place/evidence.h"
#include "core/place/usage.h"

static void propose_definitions(struct placer *placer, struct name *name, uint64_t spot)
{
    if (name->spot_is_firm || (name->tried_spot && (!spot || name->tried_spot == spot)))
        return;
    name->tried_spot = spot ? spot : UINT64_MAX;
    const uint64_t weight = name_has_one_definition(name) ? 0 : winning_weight(placer, name);
    each_definition (row, &placer->names, name) {
        const struct symbol *symbol = &placer->link->symbols.items[row];
        if (weight && definition_weight(placer->link, symbol) < weight)
            continue;
        const enum certainty certainty =
            is_sole_definition(placer, name, row) ? CERTAINTY_FIRM : CERTAINTY_RIVAL;
        placer->sections[symbol->section].is_referenced = true;
        claims_propose(placer, (struct proposal){symbol->section, spot, symbol->value,
                                                 .evidence = EVIDENCE_RELOCATION, .certainty = certainty});
    }
}

void propose_symbol_at(struct placer *placer, uint32_t row, uint64_t spot)
{
    const struct symbol *symbol = &placer->link->symbols.items[row];
    struct name *name = name_of(&placer->names, placer->link, row);
    if (name) {
        propose_definitions(placer, name, spot);
    } else if (symbol->section != NO_ROW) {
        placer->sections[symbol->section].is_referenced = true;
        claims_propose(placer,
                       (struct proposal){symbol->section, spot, symbol->value,
                                         .evidence = EVIDENCE_RELOCATION, .certainty = CERTAINTY_FIRM});
    }
}

/* From outside its group, a reference to a discarded copy is sent to the kept one, or nowhere. */
static bool may_be_redirected(const struct placer *placer, uint32_t from, uint32_t to)
{
    const uint32_t group = placer_section(placer, to)->group;
    return group != NO_ROW && group != placer_section(placer, from)->group &&
           signature_of(&placer->names, placer->link, group)->kept_group != group;
}

static void follow_local(struct placer *placer, uint32_t from, struct lead lead)
{
    const uint32_t home = placer->link->symbols.items[lead.symbol].section;
    if (home == NO_ROW)
        return;
    if (placer->sections[home].role != ROLE_MERGE) {
        if (!may_be_redirected(placer, from, home))
            propose_symbol_at(placer, lead.symbol, lead.spot);
        return;
    }
    placer->sections[home].is_referenced = true;
    if (lead.spot)
        vector_push(&placer->sightings, (struct sighting){lead.spot, home, lead.piece_offset});
}

static void follow(struct placer *placer, uint32_t row)
{
    struct claim *claim = placer_claim(placer, row);
    const struct claim before = *claim;
    const bool is_itself =
        claim->certainty >= CERTAINTY_FIRM || placer->sections[claim->section].placement == row;
    placer->leader = claim->section;
    claim->followed_globals = true;
    claim->followed_locals |= is_itself;
    for (uint32_t index = before.first_lead; index < before.first_lead + before.lead_count; index++) {
        const struct lead lead = placer->leads.items[index];
        struct name *name = name_of(&placer->names, placer->link, lead.symbol);
        if (name && !before.followed_globals)
            propose_definitions(placer, name, lead.spot);
        else if (!name && is_itself && !before.followed_locals)
            follow_local(placer, before.section, lead);
    }
}

void propose_by_relocations(struct placer *placer)
{
    vector_each (row, &placer->unfollowed)
        if (placer_claim(placer, *row)->state == CLAIM_SOUND)
            follow(placer, *row);
    placer->unfollowed.count = 0;
}
