/* The linker's map says where each section is. It is verified like any other evidence, since maps go stale.
 */
#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/place/evidence/evidence.h"
#include "core/place/solve/claims.h"
#include "core/place/solve/solver.h"
#include "core/place/verify/verify.h"

enum {
    MAX_NAMESAKES_TRIED = 64
};

static uint64_t location_of(const struct map_row *row)
{
    return row->offset_known && row->size ? location_at(row->output, row->offset) : NO_LOCATION;
}

static uint32_t owner_at(const struct placer *placer, uint64_t location)
{
    const uint32_t place = number_table_find(&placer->place_at, location);
    return place == NO_ROW ? NO_ROW : placer->places.items[place].owner;
}

static bool are_namesakes(const struct input *a, const struct input *b)
{
    return a == b || (a->namesake && b->namesake && a->file == b->file && text_equals(a->member, b->member));
}

static uint32_t first_namesake(const struct link *link, struct text_table *members, uint32_t row)
{
    const struct input *input = &link->inputs.items[row];
    if (!input->namesake)
        return row;
    uint32_t *first =
        text_table_slot(members, (uint32_t)hash_string(input->file), input->member, strlen(input->member));
    if (*first == NO_ROW || !are_namesakes(input, &link->inputs.items[*first]))
        *first = row;
    return *first;
}

/* For rows that name no one section: the sections of each name in each input, or set of namesakes. */
struct candidates {
    struct text_table first;
    uint32_t *next;
};

static struct candidates list_candidates(const struct placer *placer)
{
    const struct link *link = placer->link;
    struct candidates candidates = {.next = memory_resize(NULL, link->sections.count, sizeof(uint32_t))};
    struct text_table members = {0};
    uint32_t *scopes = memory_zeroed(link->inputs.count, sizeof *scopes);
    bool *is_needed = memory_zeroed(link->inputs.count, sizeof *is_needed);
    for (uint32_t row = 0; row < link->inputs.count; row++)
        scopes[row] = first_namesake(link, &members, row);
    vector_each (row, &link->map_rows)
        is_needed[row->input] |=
            row->section == NO_ROW || placer_section(placer, row->section)->index == COMMON_INDEX;
    for (uint32_t row = link->sections.count; row--;) {
        const struct input_section *section = placer_section(placer, row);
        if (!is_needed[scopes[section->input]] || placer->sections[row].role == ROLE_METADATA)
            continue;
        uint32_t *first =
            text_table_slot(&candidates.first, scopes[section->input], section->name, strlen(section->name));
        candidates.next[row] = *first;
        *first = row;
    }
    text_table_free(&members);
    free(scopes);
    free(is_needed);
    return candidates;
}

void propose_by_map(struct placer *placer)
{
    vector_each (row, &placer->link->map_rows) {
        if (row->section == NO_ROW)
            continue;
        struct input_section *section = placer_section(placer, row->section);
        placer->sections[row->section].is_in_map = true;
        placer->inputs[row->input].contributes = true;
        if (placer->sections[row->section].role == ROLE_MERGE) {
            section->output = row->output;
            section->evidence = EVIDENCE_MAP;
        } else if (!row->size && row->offset_known && format_traits_of(placer->link)->maps_symbols) {
            /* An alias, or the symbol of an atom that was folded onto what is there. */
            claims_propose(placer, (struct proposal){row->section, location_at(row->output, row->offset), 0,
                                                     EVIDENCE_MAP, CERTAINTY_FIRM, 0});
        } else if (section->index != COMMON_INDEX || section->size == row->size) {
            claims_propose(placer, (struct proposal){row->section, location_of(row), 0, EVIDENCE_MAP,
                                                     CERTAINTY_STATED, row->size});
        }
    }
}

/* The other evidence has usually told sections of one name apart. If not, the one that fits is meant. */
static void settle_row(struct placer *placer, struct candidates *candidates, struct section_buffer *buffer,
                       const struct map_row *row)
{
    uint32_t *first = text_table_slot(&candidates->first, row->input, row->name, strlen(row->name));
    const uint32_t owner = owner_at(placer, location_of(row));
    if (owner != NO_ROW) {
        struct input_section *section = placer_section(placer, placer_claim(placer, owner)->section);
        if (text_equals(section->name, row->name) &&
            are_namesakes(&placer->link->inputs.items[section->input],
                          &placer->link->inputs.items[row->input]))
            section->evidence = EVIDENCE_MAP;
        return;
    }
    while (*first != NO_ROW && (!placer_is_sought(placer, *first) || placer->sections[*first].is_doubted))
        *first = candidates->next[*first];
    uint32_t fitting = NO_ROW;
    unsigned tries = 0;
    for (uint32_t at = *first; at != NO_ROW; at = candidates->next[at]) {
        const struct verdict verdict = placer_is_sought(placer, at)
                                           ? verify(placer, buffer, strict_trial(at, location_of(row)))
                                           : (struct verdict){0};
        if (++tries > MAX_NAMESAKES_TRIED ||
            (fitting != NO_ROW && verdict.matches && verdict.size == row->size))
            return;
        if (verdict.matches && verdict.size == row->size)
            fitting = at;
    }
    if (fitting != NO_ROW)
        claims_propose(placer, (struct proposal){fitting, location_of(row), 0, EVIDENCE_MAP, CERTAINTY_STATED,
                                                 row->size});
}

/* Until each row of a name has its section, any other section of that name may be meant. */
static void mark_possibly_listed(struct placer *placer, struct candidates *candidates,
                                 const struct map_row *row)
{
    uint32_t *first = text_table_slot(&candidates->first, row->input, row->name, strlen(row->name));
    for (; *first != NO_ROW; *first = candidates->next[*first])
        placer->sections[*first].is_in_map = true;
}

/* For MinGW, lld does that to the .xdata of a weak function, and its map lists both. */
static bool is_copied_twice(const struct placer *placer, const struct input_section *section)
{
    return placer->link->format == BINARY_COFF && section->evidence == EVIDENCE_MAP;
}

static bool is_refuted(const struct placer *placer, const struct map_row *row)
{
    if (row->section == NO_ROW || !location_of(row) || placer->sections[row->section].role != ROLE_COPY ||
        !placer->arch->rules || placer->link->output.rewritten)
        return false;
    const struct input_section *section = placer_section(placer, row->section);
    return section->fate == FATE_PLACED
               ? location_at(section->output, section->offset) != location_of(row) &&
                     section->index != COMMON_INDEX && !is_copied_twice(placer, section)
               : owner_at(placer, location_of(row)) != NO_ROW && section->fate != FATE_FOLDED;
}

bool finish_by_map(struct placer *placer, struct error *error)
{
    struct link *link = placer->link;
    vector_each (row, &link->map_rows) {
        if (is_refuted(placer, row))
            return error_set(error,
                             "%s:%u: is not the map of %s: %s of %s is not at %s+0x%llx; give the map that "
                             "this link wrote",
                             link->map_path, row->line, link->output.path, row->name,
                             input_label(&link->arena, &link->inputs.items[row->input]),
                             link->output_sections.items[row->output].name, (unsigned long long)row->offset);
    }
    struct candidates candidates = list_candidates(placer);
    struct section_buffer *buffer = placer->buffers;
    vector_each (row, &link->map_rows)
        if (row->section == NO_ROW && location_of(row))
            settle_row(placer, &candidates, buffer, row);
    claims_check(placer);
    vector_each (row, &link->map_rows)
        if (row->size &&
            (text_equals(row->name, "COMMON") ||
             (row->section == NO_ROW && (!location_of(row) || owner_at(placer, location_of(row)) == NO_ROW))))
            mark_possibly_listed(placer, &candidates, row);
    /* gold lists no common symbols. */
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct input_section *section = placer_section(placer, row);
        const bool may_be_unlisted =
            format_traits_of(link)->maps_symbols && section->first_symbol == NO_ROW &&
            placer->sections[row].role == ROLE_COPY && placer_takes_part(placer, section->input);
        placer->sections[row].is_in_map |= section->index == COMMON_INDEX || may_be_unlisted;
    }
    placer->has_whole_map = link->map_rows.count && !link->map_is_partial;
    text_table_free(&candidates.first);
    free(candidates.next);
    return true;
}
