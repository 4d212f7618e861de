#include "core/base/text.h"
#include "core/place/image/padding.h"
#include "core/place/review/review.h"
#include "core/place/solve/claims.h"
#include "core/place/verify/verify.h"

enum {
    LONGEST_CONSTANT = 32,
    MAX_RECHECKS = 1 << 24
};

bool section_could_hide(const struct placer *placer, const struct input_section *section)
{
    const uint32_t output = placer_expected_output(placer, section);
    const uint64_t alignment = output == NO_ROW ? 0 : placer->link->output_sections.items[output].alignment;
    const bool is_like_constant = section->size <= LONGEST_CONSTANT && (section->flags & FLAG_LOADED) &&
                                  !(section->flags & (FLAG_WRITABLE | FLAG_CODE)) &&
                                  section->relocations == NO_ROW;
    return (is_like_constant && placer->link->pools.count && !placer->link->output.has_symbol_table) ||
           (section->size < larger_of(alignment, 8) &&
            bytes_are_fill(placer->link, section_bytes(section), section->flags & FLAG_CODE));
}

static bool is_lost(const struct placer *placer, uint32_t row)
{
    const struct section_state *state = &placer->sections[row];
    if (!state->is_absent || state->is_referenced || state->is_mismatched || state->is_doubted ||
        (state->was_contradicted && placer->is_stripped) || !placer_is_sought(placer, row))
        return false;
    const struct input_section *section = placer_section(placer, row);
    return placer->inputs[section->input].contributes && !section_is_gc_root(section) &&
           section->group == NO_ROW && section->index != COMMON_INDEX && !section_could_hide(placer, section);
}

/* A section that has the bytes of a placed one may be the one that is there, or have been folded onto it. */
void liveness_detect_gc(struct placer *placer)
{
    struct link *link = placer->link;
    row_list lost = {0};
    struct number_table sizes = {0};
    for (uint32_t row = 0; row < link->sections.count && !link->saw_gc; row++) {
        if (is_lost(placer, row)) {
            vector_push(&lost, row);
            *number_table_slot(&sizes, placer_section(placer, row)->size) = row;
        }
    }
    struct number_table placed = {0};
    for (uint32_t row = 0; row < link->sections.count && lost.count; row++) {
        const struct input_section *section = placer_section(placer, row);
        const bool may_be_there = section->fate == FATE_PLACED ||
                                  (placer_is_sought(placer, row) && !placer->sections[row].is_absent &&
                                   placer->inputs[section->input].may_be_linked);
        if (may_be_there && number_table_find(&sizes, section->size) != NO_ROW &&
            (placer_may_fold(placer, section) || section->evidence > EVIDENCE_RELOCATION))
            *number_table_slot(&placed, section_likeness(section)) = 0;
    }
    vector_each (row, &lost)
        link->saw_gc = link->saw_gc ||
                       number_table_find(&placed, section_likeness(placer_section(placer, *row))) == NO_ROW;
    vector_free(&lost);
    number_table_free(&sizes);
    number_table_free(&placed);
}

void liveness_recheck_absence(struct placer *placer, const struct layout *layout)
{
    row_list places = {0};
    vector_each (row, &placer->vacated)
        if (placer->places.items[placer_claim(placer, *row)->place].owner == NO_ROW)
            vector_push(&places, placer_claim(placer, *row)->place);
    uint64_t room = 0;
    vector_each (gap, &layout->gaps)
        room = larger_of(room, gap->end - gap->start);
    struct section_buffer *buffer = placer->buffers;
    uint64_t tries = 0;
    for (uint32_t row = 0; row < placer->link->sections.count && places.count; row++) {
        struct section_state *state = &placer->sections[row];
        /* It may lie across the places that guesses held while it was sought. */
        state->is_absent &=
            !(state->may_be_live && (state->was_contradicted || placer_section(placer, row)->size <= room));
        for (uint32_t at = 0; at < places.count && state->is_absent && placer_is_sought(placer, row); at++)
            state->is_absent =
                ++tries < MAX_RECHECKS &&
                !verify(placer, buffer, strict_trial(row, placer->places.items[places.items[at]].location))
                     .matches;
    }
    vector_free(&places);
}

static bool lacks_global(const struct placer *placer, const struct input_section *section)
{
    each_defined_symbol (row, placer->link, section) {
        const struct name *name = name_of(&placer->names, placer->link, row);
        if (name && name->output_symbol == NO_ROW && !strchr(name->text, '@'))
            return true;
    }
    return false;
}

static bool lacks_local(const struct placer *placer, uint32_t section)
{
    each_claim_of (row, placer, section)
        if (placer_claim(placer, row)->evidence <= EVIDENCE_SYMBOL)
            return false;
    each_defined_symbol (row, placer->link, placer_section(placer, section))
        if (placer->link->symbols.items[row].binding == BINDING_LOCAL &&
            placer->link->symbols.items[row].size)
            return true;
    return false;
}

static bool names_entry_point(const struct link *link)
{
    vector_each (symbol, &link->output_symbols)
        if (symbol->section != NO_ROW && symbol_is_named(symbol) &&
            ((link->output_sections.items[symbol->section].address + symbol->value) | 1) ==
                (link->output.entry | 1))
            return true;
    return !link->output.entry;
}

/* A linker makes hidden globals local, and they go with the locals. */
static bool may_lack_hidden_globals(const struct link *link)
{
    vector_each (symbol, &link->output_symbols)
        if (symbol->binding == BINDING_LOCAL)
            return false;
    return true;
}

/* strip and objcopy remove or rename any symbols that they are asked to, so the table must prove itself: it
 * names all that was found, and it gives a name to what was not. */
void liveness_weigh_symbols(struct placer *placer)
{
    placer->lists_all_globals = placer->link->output.has_symbol_table && !placer->symbols_were_renamed;
    placer->lists_all_locals = link_has_local_symbols(placer->link);
    bool has_witness = false;
    vector_each (claim, &placer->claims) {
        const struct input_section *section = placer_section(placer, claim->section);
        has_witness |= claim->evidence <= EVIDENCE_SYMBOL && claim->certainty >= CERTAINTY_RIVAL &&
                       section->fate == FATE_PLACED;
        if (section->fate != FATE_PLACED || section->evidence == EVIDENCE_SYMBOL)
            continue;
        placer->lists_all_globals = placer->lists_all_globals && !lacks_global(placer, section);
        placer->lists_all_locals = placer->lists_all_locals && !lacks_local(placer, claim->section);
    }
    placer->lists_all_globals &=
        has_witness && names_entry_point(placer->link) && !may_lack_hidden_globals(placer->link);
    placer->lists_all_locals &= placer->lists_all_globals;
}

bool output_lacks_symbol_of(const struct placer *placer, uint32_t row)
{
    return (placer->lists_all_globals && lacks_global(placer, placer_section(placer, row))) ||
           (placer->lists_all_locals && lacks_local(placer, row));
}

static void reach_section(struct placer *placer, uint32_t row, row_list *queue)
{
    if (row == NO_ROW || placer->sections[row].may_be_live || !placer_is_sought(placer, row))
        return;
    placer->sections[row].may_be_live = true;
    vector_push(queue, row);
}

static void reach_symbol(struct placer *placer, uint32_t symbol, row_list *queue)
{
    const struct name *name = symbol == NO_ROW ? NULL : name_of(&placer->names, placer->link, symbol);
    if (name && name->kept_definition == NO_ROW) {
        each_definition (row, &placer->names, name)
            reach_section(placer, placer->link->symbols.items[row].section, queue);
    } else if (!name && symbol != NO_ROW) {
        reach_section(placer, placer->link->symbols.items[symbol].section, queue);
    }
}

/* A reference to a wrapped name is not followed, and one from an input that was not given is not seen. */
static bool may_be_reached_unseen(const struct placer *placer, uint32_t section)
{
    each_defined_symbol (row, placer->link, placer_section(placer, section)) {
        const struct name *name = name_of(&placer->names, placer->link, row);
        if (!name)
            continue;
        if (name->kept_definition != NO_ROW
                ? traits_of(placer->link)->keeps_overridden_weak && placer->link->saw_icf
                : name->output_symbol != NO_ROW || name->is_wrapped ||
                      text_starts_with(name->text, "__wrap_") || text_equals(name->text, "_start") ||
                      text_equals(name_without_prefix(placer->link, name->text), "main") ||
                      placer->may_lack_inputs)
            return true;
    }
    return false;
}

void liveness_mark(struct placer *placer, const unwind_reference_list *unwound)
{
    const struct link *link = placer->link;
    row_list queue = {0};
    for (uint32_t row = 0; row < link->sections.count; row++) {
        if (!placer_is_sought(placer, row) ||
            !(placer->inputs[placer_section(placer, row)->input].may_be_linked || placer->may_lack_inputs))
            continue;
        if (!placer_may_be_collected(placer, row) || !placer->follows_relocations ||
            placer->sections[row].is_doubted || may_be_reached_unseen(placer, row))
            reach_section(placer, row, &queue);
    }
    struct section_buffer *buffer = placer->buffers;
    while (link->saw_gc && queue.count) {
        while (queue.count) {
            if (!section_buffer_load(buffer, link, placer_section(placer, queue.items[--queue.count])) ||
                !(buffer->section->flags & FLAG_LOADED))
                continue;
            vector_each (relocation, &buffer->relocations)
                reach_symbol(placer, relocation->symbol, &queue);
        }
        vector_each (reference, unwound)
            if (placer->sections[reference->function].may_be_live)
                reach_symbol(placer, reference->symbol, &queue);
    }
    vector_free(&queue);
}
