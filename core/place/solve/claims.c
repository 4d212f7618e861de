#include "core/place/solve/claims.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/place/image/linker_bytes.h"

enum {
    MAX_CLAIMS_OF_SECTION = 128,
    PREFETCH_DISTANCE = 8
};

uint32_t count_living_claims(const struct placer *placer, uint32_t section, enum certainty least)
{
    uint32_t count = 0;
    each_claim_of (row, placer, section)
        count += claim_is_alive(placer, row) && placer_claim(placer, row)->certainty >= least;
    return count;
}

bool claim_shows_survivor(const struct placer *placer, const struct claim *claim)
{
    if (!linker_is_at_least(&placer->link->output, LINKER_MOLD, 2) || claim->evidence != EVIDENCE_SYMBOL ||
        claim->certainty < CERTAINTY_RIVAL)
        return false;
    each_defined_symbol (row, placer->link, placer_section(placer, claim->section)) {
        const struct name *name = name_of(&placer->names, placer->link, row);
        if (name && name->output_symbol != NO_ROW)
            return !placer->link->output_symbols.items[name->output_symbol].exported;
    }
    return true;
}

/* A weak definition says where its name is only if it has no rival, or won with its group. */
static void set_name_locations(struct placer *placer, const struct claim *claim, bool is_placed)
{
    const struct link *link = placer->link;
    const struct input_section *section = placer_section(placer, claim->section);
    each_defined_symbol (row, link, section) {
        const struct symbol *symbol = &link->symbols.items[row];
        struct name *name = name_of(&placer->names, link, row);
        if (!name)
            continue;
        const uint64_t location = placer_location_in(placer, claim->section, symbol->value);
        if (name->location_is_firm && (is_placed || name->output_symbol != NO_ROW)) {
            if (name->location == location)
                name->kept_definition = is_placed ? row : NO_ROW;
            continue;
        }
        if (name_has_one_definition(name) || section->group != NO_ROW ||
            (symbol->binding == BINDING_GLOBAL && section->index != COMMON_INDEX)) {
            name->location = is_placed ? location : NO_LOCATION;
            name->kept_definition = is_placed ? row : NO_ROW;
            name->location_is_firm = is_placed && claim->certainty >= CERTAINTY_RIVAL;
        }
    }
}

static void keep_group(struct placer *placer, uint32_t kept)
{
    struct name *signature = signature_of(&placer->names, placer->link, kept);
    if (signature->kept_group == kept)
        return;
    signature->kept_group = kept;
    each_group (group, &placer->names, signature)
        placer->sections[group].is_lost = group != kept;
}

static void settle(struct placer *placer, uint32_t row, enum fate fate)
{
    const struct claim *claim = placer_claim(placer, row);
    struct input_section *section = placer_section(placer, claim->section);
    section->fate = fate;
    section->evidence = claim->evidence;
    section->output = location_output(claim->location);
    section->offset = location_offset(claim->location);
    section->shrunk_by = (uint32_t)(section->size - claim_size(placer, claim));
    placer->sections[claim->section].placement = row;
    placer->inputs[section->input].contributes = true;
    if (placer->output_of_family[section->family] == NO_ROW)
        placer->output_of_family[section->family] = section->output;
    if (section->group != NO_ROW)
        keep_group(placer, section->group);
    set_name_locations(placer, claim, true);
    vector_push(&placer->unfollowed, row);
    placer_note_change(placer, claim->place);
}

void claims_place(struct placer *placer, uint32_t row)
{
    struct place *place = &placer->places.items[placer_claim(placer, row)->place];
    if (place->owner == row)
        return;
    if (place->owner != NO_ROW)
        claims_unplace(placer, place->owner);
    place->owner = row;
    settle(placer, row, FATE_PLACED);
}

void claims_fold(struct placer *placer, uint32_t row)
{
    if (placer->sections[placer_claim(placer, row)->section].placement != row)
        settle(placer, row, FATE_FOLDED);
}

void claims_unplace(struct placer *placer, uint32_t row)
{
    const struct claim *claim = placer_claim(placer, row);
    struct input_section *section = placer_section(placer, claim->section);
    if (placer->sections[claim->section].placement != row)
        return;
    struct place *place = &placer->places.items[claim->place];
    if (place->owner == row) {
        place->owner = NO_ROW;
        vector_push(&placer->vacated, row);
    }
    place->is_open = true;
    set_name_locations(placer, claim, false);
    placer->sections[claim->section].placement = section->output = NO_ROW;
    section->fate = FATE_UNKNOWN;
    section->evidence = EVIDENCE_NONE;
    section->offset = section->shrunk_by = 0;
    placer_note_change(placer, claim->place);
}

void claims_overrule(struct placer *placer, uint32_t row)
{
    claims_unplace(placer, row);
    placer_claim(placer, row)->state = CLAIM_OVERRULED;
}

void claims_strengthen(struct placer *placer, uint32_t row, struct proposal proposal)
{
    struct claim *claim = placer_claim(placer, row);
    claim->certainty = proposal.certainty;
    claim->referrer = placer->referrer;
    if (proposal.evidence < claim->evidence)
        claim->evidence = proposal.evidence;
    if (claim->state != CLAIM_SOUND)
        return;
    if (placer->sections[claim->section].placement == row) {
        placer_section(placer, claim->section)->evidence = claim->evidence;
        set_name_locations(placer, claim, true);
    } else {
        placer->places.items[claim->place].is_open = true;
    }
    placer_note_change(placer, claim->place);
}

/* True if an earlier claim makes this one needless. */
static bool merge_with_earlier(struct placer *placer, uint64_t start, uint32_t slack,
                               struct proposal proposal)
{
    each_claim_of (row, placer, proposal.section) {
        const struct claim *claim = placer_claim(placer, row);
        if (claim->location != start || claim->slack != slack)
            continue;
        if (claim->certainty >= proposal.certainty)
            return true;
        if (claim->state <= CLAIM_SOUND) {
            claims_strengthen(placer, row, proposal);
            return true;
        }
    }
    return false;
}

/* In PE, the -1 and 0 around MinGW's constructors would pass for a constant that was collected, and lld's
 * spare copy of a weak function's .xdata for that of any other. A section that is kept only with its leader
 * is no likelier than that. */
static bool is_idle_guess(const struct placer *placer, struct proposal proposal, uint64_t start)
{
    const struct input_section *section = placer_section(placer, proposal.section);
    const uint64_t end = location_after(start, section->size);
    if (proposal.certainty >= CERTAINTY_RIVAL || placer->link->format != BINARY_COFF)
        return false;
    const bool is_of_lld = placer->link->output.linker != LINKER_BFD;
    if (section->leader != NO_ROW ? placer->sections[section->leader].placement == NO_ROW
                                  : is_of_lld && text_starts_with(section->name, ".xdata$"))
        return true;
    return is_of_lld && proposal.evidence == EVIDENCE_ORDER && !(section->flags & FLAG_CODE) &&
           (section->family || text_has_stem(section->name, ".ctors") ||
            text_has_stem(section->name, ".dtors")) &&
           next_linker_bytes(&placer->image, start, end).start < end;
}

void claims_propose(struct placer *placer, struct proposal proposal)
{
    struct section_state *state = &placer->sections[proposal.section];
    const struct input_section *section = placer_section(placer, proposal.section);
    const bool may_shrink = placer_may_shrink(placer, section);
    const uint32_t slack = may_shrink ? (uint32_t)proposal.offset : 0;
    const uint64_t start =
        may_shrink ? proposal.location : location_before(proposal.location, proposal.offset);
    if (state->role == ROLE_MERGE && proposal.certainty == CERTAINTY_FIRM && proposal.location &&
        proposal.offset < smaller_of(section->size, UINT32_MAX))
        vector_push(&placer->piece_references,
                    (struct piece_reference){proposal.location, proposal.section, (uint32_t)proposal.offset});
    if (!start || state->role != ROLE_COPY || state->is_doubted || proposal.offset > section->size ||
        is_idle_guess(placer, proposal, start) || merge_with_earlier(placer, start, slack, proposal) ||
        state->claim_count == MAX_CLAIMS_OF_SECTION || placer_lost_group(placer, proposal.section))
        return;
    if (slack && state->placement != NO_ROW &&
        placer_claim(placer, state->placement)->certainty < proposal.certainty &&
        placer_location_in(placer, proposal.section, slack) == start) {
        claims_strengthen(placer, state->placement, proposal);
        return;
    }
    if (state->placement != NO_ROW && (placer_claim(placer, state->placement)->certainty >= CERTAINTY_RIVAL ||
                                       proposal.certainty < CERTAINTY_FIRM))
        return;
    vector_push(&placer->claims,
                (struct claim){.location = start,
                               .section = proposal.section,
                               .place = NO_ROW,
                               .next_at_place = NO_ROW,
                               .next_of_section = state->first_claim,
                               .slack = slack,
                               .referrer = placer->referrer,
                               .stated_size = (uint32_t)smaller_of(proposal.stated_size, UINT32_MAX),
                               .evidence = proposal.evidence,
                               .certainty = proposal.certainty});
    state->first_claim = placer->claims.count - 1;
    state->claim_count++;
}

struct gathering {
    const struct placer *placer;
    proposer *propose;
    const void *context;
    uint32_t batch;
    proposal_list *lists;
};

static void ask_proposer(void *context, uint32_t index, unsigned worker)
{
    const struct gathering *gathering = context;
    proposal_list list = gathering->lists[index / gathering->batch]; /* apart from the other workers' lists */
    gathering->propose(gathering->context, index, &gathering->placer->buffers[worker], &list);
    gathering->lists[index / gathering->batch] = list;
}

void claims_gather(struct placer *placer, uint32_t count, uint32_t batch, proposer *propose,
                   const void *context)
{
    const uint32_t list_count = count / batch + 1;
    proposal_list *lists = memory_zeroed(list_count, sizeof *lists);
    parallel_batches(placer->jobs, count, batch, ask_proposer,
                     &(struct gathering){placer, propose, context, batch, lists});
    uint64_t total = 0;
    for (uint32_t index = 0; index < list_count; index++)
        total += lists[index].count;
    vector_reserve(&placer->claims, total + total / 2);
    for (proposal_list *list = lists; list < lists + list_count; list++) {
        vector_each (proposal, list) {
            if (list->items + list->count - proposal > PREFETCH_DISTANCE)
                __builtin_prefetch(&placer_section(placer, proposal[PREFETCH_DISTANCE].section)->size);
            claims_propose(placer, *proposal);
        }
        vector_free(list);
    }
    free(lists);
}

void claims_doubt(struct placer *placer, uint32_t section)
{
    placer->sections[section].is_doubted = true;
    each_claim_of (row, placer, section)
        claims_overrule(placer, row);
}
