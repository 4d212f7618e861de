/* `discarded` is a claim like any other, and needs proof that the section is nowhere in the output. */
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/place/order/usage.h"
#include "core/place/review/review.h"
#include "core/place/solve/claims.h"

struct judge {
    struct placer *placer;
    bool has_unfound_referrer; /* in the input at hand: a section with relocations may be in the output,
                                  unplaced */
    bool *may_be_stale;        /* by input: unexplained bytes could be another version of its sections */
};

static bool *find_stale_suspects(const struct placer *placer, const struct layout *layout)
{
    const struct link *link = placer->link;
    bool *suspects = memory_zeroed(link->inputs.count, sizeof *suspects);
    if (placer->lists_all_globals)
        return suspects;
    bool has_strange_code = false;
    vector_each (gap, &layout->gaps) {
        const uint32_t sides[] = {gap->before, gap->after};
        if (!(link->output_sections.items[location_output(gap->start)].flags & FLAG_CODE) ||
            link->has_all_inputs)
            continue;
        has_strange_code = true;
        for (size_t side = 0; side < COUNT_OF(sides); side++)
            if (sides[side] != NO_ROW)
                suspects[placer_section(placer, layout->extents.items[sides[side]].section)->input] = true;
    }
    for (uint32_t row = 0; row < link->inputs.count; row++)
        suspects[row] |= has_strange_code && !placer->inputs[row].contributes;
    return suspects;
}

/* A local's name may be another's too, but if its bytes fit there as well, it may have been folded. */
static bool fits_at_own_symbol(const struct placer *placer, uint32_t row)
{
    each_claim_of (index, placer, row)
        if (placer_claim(placer, index)->evidence == EVIDENCE_SYMBOL &&
            placer_claim(placer, index)->certainty < CERTAINTY_RIVAL &&
            placer_claim(placer, index)->place != NO_ROW)
            return true;
    return false;
}

static bool is_proven_absent(const struct judge *judge, uint32_t row)
{
    const struct placer *placer = judge->placer;
    const struct input_section *section = placer_section(placer, row);
    const struct section_state *state = &placer->sections[row];
    if (state->is_doubted || state->is_mismatched || count_living_claims(placer, row, CERTAINTY_POSITIONED))
        return false;
    if (placer->link->output.rewritten || (placer->link->saw_icf && fits_at_own_symbol(placer, row)))
        return false;
    if (state->has_twin)
        return false;
    if (placer->has_whole_map && !state->is_in_map)
        return true;
    const bool lacks_symbol = output_lacks_symbol_of(placer, row);
    if (state->is_referenced && (placer->follows_relocations || !lacks_symbol))
        return false;
    const bool is_linked =
        placer->inputs[section->input].contributes || !placer->link->inputs.items[section->input].optional;
    if (is_linked && traits_of(placer->link)->collects_only_comdat && (section->flags & FLAG_RETAIN))
        return false;
    /* Of a linked input, nothing goes without --gc-sections. */
    if (lacks_symbol && (placer->link->saw_gc || !is_linked || !placer->follows_relocations) &&
        !(state->may_be_live && count_living_claims(placer, row, CERTAINTY_LOOSE)))
        return true;
    if (!state->is_absent || !placer->follows_relocations || judge->may_be_stale[section->input] ||
        placer->link->inputs.items[section->input].rebuilt)
        return false;
    return !section_could_hide(placer, section) || (placer->link->saw_gc && !state->may_be_live);
}

static enum usage usage_of(const struct judge *judge, uint32_t index)
{
    const struct placer *placer = judge->placer;
    const struct input *input = &placer->link->inputs.items[index];
    const struct input_state *state = &placer->inputs[index];
    if (state->contributes || state->is_set_aside)
        return state->contributes ? USAGE_USED : USAGE_UNKNOWN;
    if (state->import_number && state->is_wanted && input->section_count == 1) /* the linker made its bytes */
        return USAGE_USED;
    bool has_copies = false;
    bool is_missed = false;
    bool may_be_present = input->rebuilt || input->kind != INPUT_OBJECT;
    each_section_of (row, input) {
        has_copies |= placer_is_sought(placer, row);
        is_missed |= placer->sections[row].role == ROLE_COPY && placer->sections[row].is_absent;
        may_be_present |=
            count_living_claims(placer, row, CERTAINTY_POSITIONED) > 0 ||
            (placer->sections[row].is_doubted && placer->sections[row].first_claim != NO_ROW) ||
            (placer->sections[row].is_in_map && placer_section(placer, row)->index != COMMON_INDEX);
    }
    if (!input->optional && input->kind == INPUT_OBJECT && state->may_be_linked &&
        (!has_copies || placer->has_whole_map))
        return USAGE_USED;
    if (placer->has_whole_map && !may_be_present)
        return state->is_wanted && placer->link->saw_gc ? USAGE_UNKNOWN : USAGE_UNUSED;
    if (may_be_present || state->is_wanted || (state->may_be_linked && (placer->link->saw_gc || !is_missed)))
        return USAGE_UNKNOWN;
    if (!placer->link->has_all_inputs && (placer->link->saw_gc || placer->link->saw_icf) &&
        !input_is_displaced(placer, index))
        return USAGE_UNKNOWN; /* an input that was not given may have asked for it */
    return is_missed || !has_copies || placer->lists_all_globals ? USAGE_UNUSED : USAGE_UNKNOWN;
}

static void judge_input(const struct judge *judge, uint32_t index)
{
    struct placer *placer = judge->placer;
    struct input *input = &placer->link->inputs.items[index];
    for (uint32_t row = input->first_section;
         row < input->first_section + input->section_count && !input->rebuilt; row++)
        input->rebuilt = section_is_stale(placer, row);
    if (input->rebuilt && !placer->inputs[index].contributes && input_is_displaced(placer, index))
        input->rebuilt = false;
    input->used = usage_of(judge, index);
    if (input->rebuilt)
        link_warn(placer->link,
                  "%s: was rebuilt since %s was linked: its symbols are there and its bytes are not; link "
                  "again, or give the object that was linked",
                  input_label(&placer->link->arena, input), placer->link->output.path);
}

static void set_fate(struct input_section *section, enum fate fate, enum reason reason)
{
    section->fate = fate;
    section->reason = reason;
    if (fate == FATE_DISCARDED || fate == FATE_UNKNOWN)
        section->evidence = EVIDENCE_NONE;
    if (fate == FATE_DISCARDED)
        section->output = NO_ROW;
}

static uint32_t kept_copy(const struct placer *placer, const struct input_section *section)
{
    const struct link *link = placer->link;
    each_defined_symbol (row, link, section) {
        const struct name *name = name_of(&placer->names, link, row);
        if (name && name->kept_definition != NO_ROW)
            return link->symbols.items[name->kept_definition].section;
    }
    return NO_ROW;
}

/* Rival claims may leave the input in doubt and the output section certain. */
static void leave_unknown(const struct placer *placer, uint32_t row)
{
    struct input_section *section = placer_section(placer, row);
    const struct section_state *state = &placer->sections[row];
    enum reason reason = state->is_mismatched || (state->is_referenced && state->first_claim != NO_ROW)
                             ? REASON_MISMATCH
                             : REASON_NO_EVIDENCE;
    each_claim_of (index, placer, row) {
        const struct claim *claim = placer_claim(placer, index);
        if (claim->state != CLAIM_MISMATCHED)
            reason = REASON_AMBIGUOUS;
        if (claim->certainty >= CERTAINTY_RIVAL && claim_is_alive(placer, index))
            section->output = location_output(claim->location);
    }
    set_fate(section, FATE_UNKNOWN, state->has_twin && !state->is_mismatched ? REASON_AMBIGUOUS : reason);
}

/* Pieces that other sections bring too say nothing of this one, so under --gc-sections it takes a reference.
 */
static void judge_merge_section(const struct judge *judge, uint32_t row)
{
    const struct placer *placer = judge->placer;
    struct input_section *section = placer_section(placer, row);
    const struct section_state *state = &placer->sections[row];
    const bool may_be_collected = placer_may_be_collected(placer, row) && placer->follows_relocations;
    const bool is_current =
        !placer->link->inputs.items[section->input].rebuilt && !judge->may_be_stale[section->input];
    const struct bytes bytes = section_bytes(section);
    const bool is_zeros = /* in the output, they would look like padding */
        !(section->flags & FLAG_STRINGS) && bytes.data && is_all_zero(bytes.data, bytes.size);
    const bool is_gone =
        (state->is_absent && (placer->link->saw_gc || placer->link->has_all_inputs) && !is_zeros) ||
        (may_be_collected && !judge->has_unfound_referrer && section->first_symbol == NO_ROW);
    if (section->evidence != EVIDENCE_NONE && !(state->is_absent && !state->is_referenced)) {
        set_fate(section, FATE_MERGED, REASON_NONE);
    } else if (section->pool != NO_ROW && !state->is_referenced && is_current && is_gone) {
        set_fate(section, FATE_DISCARDED, REASON_UNREFERENCED);
    } else if (section->pool != NO_ROW && !state->is_absent && !may_be_collected) {
        set_fate(section, FATE_MERGED, REASON_NONE);
        section->evidence = EVIDENCE_CONTENT;
    } else {
        if (section->pool == NO_ROW || state->is_absent)
            section->output = NO_ROW;
        set_fate(section, FATE_UNKNOWN, state->is_absent ? REASON_MISMATCH : REASON_NO_EVIDENCE);
    }
}

static bool holds_unwound_function(const struct placer *placer, const struct input_section *code)
{
    const keyed_list *entries = &placer->unwind_by_location;
    const uint64_t start = location_at(code->output, code->offset);
    const uint32_t at = first_key_from(entries->items, entries->count, start);
    return at < entries->count && entries->items[at].key - start < code->size;
}

/* An .ARM.exidx section shares the fate of the code that its first relocation names, which precedes it. */
static void judge_rebuilt_section(const struct placer *placer, struct input_section *section)
{
    struct relocation_list relocations = {0};
    const struct input_section *code = NULL;
    if (text_has_stem(section->name, ".ARM.exidx") && relocations_read(placer->link, section, &relocations)) {
        vector_each (relocation, &relocations)
            if (!code && relocation->type == arch_arm.relative_word && relocation->symbol != NO_ROW &&
                placer->link->symbols.items[relocation->symbol].section != NO_ROW)
                code = placer_section(placer, placer->link->symbols.items[relocation->symbol].section);
    }
    vector_free(&relocations);
    section->output = placer_expected_output(placer, section);
    /* So does a .pdata section that of its leader. lld drops one that strip has left without a symbol. */
    code = section->leader == NO_ROW ? code : placer_section(placer, section->leader);
    const bool was_dropped = code && section->leader != NO_ROW && code->fate == FATE_PLACED &&
                             placer->follows_relocations && !holds_unwound_function(placer, code);
    if (!code || (code->fate == FATE_PLACED && !was_dropped))
        set_fate(section, FATE_REBUILT, REASON_NONE);
    else
        set_fate(section, code->fate == FATE_UNKNOWN ? FATE_UNKNOWN : FATE_DISCARDED,
                 code->fate == FATE_UNKNOWN ? REASON_NO_EVIDENCE : REASON_UNREFERENCED);
}

static bool judge_by_role(struct input_section *section, enum role role)
{
    if (role == ROLE_METADATA || role == ROLE_EMPTY)
        set_fate(section, FATE_DISCARDED, role == ROLE_EMPTY ? REASON_EMPTY : REASON_METADATA);
    return role == ROLE_METADATA || role == ROLE_EMPTY;
}

/* For a weak definition whose group was dissolved: see placer.c. */
static bool was_overridden(const struct placer *placer, const struct input_section *section)
{
    return format_traits_of(placer->link)->drops_overridden_weak && (section->flags & FLAG_GROUP) &&
           section->group == NO_ROW && kept_copy(placer, section) != NO_ROW;
}

static void judge_section(const struct judge *judge, uint32_t row)
{
    const struct placer *placer = judge->placer;
    struct input_section *section = placer_section(placer, row);
    const struct section_state *state = &placer->sections[row];
    if (state->placement != NO_ROW) {
        const uint32_t owner = placer->places.items[placer_claim(placer, state->placement)->place].owner;
        if (section->fate == FATE_FOLDED && owner != NO_ROW)
            section->twin = placer_claim(placer, owner)->section;
        else if (section->fate == FATE_FOLDED)
            set_fate(section, FATE_UNKNOWN, REASON_AMBIGUOUS);
    } else if (judge_by_role(section, state->role)) {
        return;
    } else if (placer_lost_group(placer, row) || was_overridden(placer, section)) {
        set_fate(section, FATE_DISCARDED, REASON_COMDAT);
        section->twin = state->role == ROLE_COPY ? kept_copy(placer, section) : NO_ROW;
    } else if ((state->role == ROLE_REBUILD || !(section->flags & FLAG_LOADED)) &&
               placer_expected_output(placer, section) == NO_ROW) {
        set_fate(section, FATE_DISCARDED, section->flags & FLAG_LOADED ? REASON_METADATA : REASON_STRIPPED);
    } else if (state->role == ROLE_REBUILD && placer->link->inputs.items[section->input].used == USAGE_USED) {
        judge_rebuilt_section(placer, section);
    } else if (state->role == ROLE_MERGE) {
        judge_merge_section(judge, row);
    } else if (state->is_edited_table && state->is_absent) {
        set_fate(section, FATE_DISCARDED, REASON_EMPTY);
    } else if (state->role == ROLE_COPY && is_proven_absent(judge, row)) {
        set_fate(section, FATE_DISCARDED, REASON_UNREFERENCED);
    } else {
        leave_unknown(placer, row);
    }
}

static void judge_sections(void *context, uint32_t index, unsigned worker)
{
    (void)worker;
    struct judge judge = *(const struct judge *)context;
    const struct placer *placer = judge.placer;
    const struct input *input = &placer->link->inputs.items[index];
    const uint32_t end = input->used == USAGE_UNUSED ? 0 : input->first_section + input->section_count;
    for (uint32_t row = input->first_section; row < end && placer->link->saw_gc; row++)
        judge.has_unfound_referrer |=
            placer_is_sought(placer, row) && placer_section(placer, row)->relocations != NO_ROW &&
            (placer_section(placer, row)->flags & FLAG_LOADED) && !is_proven_absent(&judge, row);
    for (uint32_t row = input->first_section; row < end; row++)
        judge_section(&judge, row);
}

void fates_assign(struct placer *placer, const struct layout *layout)
{
    usage_update(placer);
    struct judge judge = {placer, false, find_stale_suspects(placer, layout)};
    for (uint32_t index = 0; index < placer->link->inputs.count; index++)
        judge_input(&judge, index);
    parallel_for(placer->jobs, placer->link->inputs.count, judge_sections, &judge);
    free(judge.may_be_stale);
}

void fates_without_output(struct link *link)
{
    vector_each (input, &link->inputs)
        input->used = USAGE_USED;
    vector_each (section, &link->sections)
        if (!judge_by_role(section, section_role(section)))
            section->reason = REASON_NO_OUTPUT;
}
