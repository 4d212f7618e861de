/* The bytes that differ, each range with what it belongs to. */
#include "core/analyze/diff/comparison.h"
#include "core/analyze/diff/match.h"
#include "core/model/identity.h"
#include "core/place/bodies/reading.h"
#include "core/place/image/location.h"

enum {
    LONGEST_EQUAL_RUN = 16, /* within a range */
    LONGEST_TEXT = 256
};

/* Two sections, of the outputs or of two inputs. One that is absent has no bytes. */
struct section_pair {
    const char *name;
    struct bytes bytes[DIFF_SIDES];
    uint32_t new_row; /* or NO_ROW */
};

struct search {
    struct diff *diff;
    diff_range_list *ranges;
    const struct symbol *table; /* the new side's */
    keyed_list symbols;
};

static void index_symbols(struct search *search, const struct symbol *table, uint32_t count)
{
    search->table = table;
    for (uint32_t row = 0; row < count; row++)
        if (table[row].section != NO_ROW && table[row].size && symbol_is_named(&table[row]))
            vector_push(&search->symbols,
                        (struct keyed_row){location_at(table[row].section, table[row].value), row});
    sort_keyed_rows(search->symbols.items, search->symbols.count);
}

/* The symbol at the offset, or null. `end` is cut to where that answer ends. */
static const char *symbol_at(const struct search *search, uint32_t section, uint64_t offset, uint64_t *end)
{
    const struct keyed_row *symbols = search->symbols.items;
    const uint32_t next = first_key_from(symbols, search->symbols.count, location_at(section, offset) + 1);
    if (symbols && next < search->symbols.count && location_output(symbols[next].key) == section)
        *end = smaller_of(*end, location_offset(symbols[next].key));
    const struct symbol *symbol = next && symbols ? &search->table[symbols[next - 1].row] : NULL;
    if (!symbol || symbol->section != section || offset - symbol->value >= symbol->size)
        return NULL;
    *end = offset + smaller_of(*end - offset, symbol->size - (offset - symbol->value));
    return symbol->name;
}

/* The string that holds the offset, if it is short and reads as text. */
static const char *text_at(struct arena *arena, struct bytes bytes, uint64_t offset)
{
    if (!bytes.data || !bytes_at(bytes, offset, 1))
        return NULL;
    uint64_t start = offset;
    while (start && offset - start < LONGEST_TEXT && bytes.data[start - 1])
        start--;
    const uint8_t *end =
        memchr(bytes.data + offset, 0, (size_t)smaller_of(bytes.size - offset, LONGEST_TEXT + 1));
    const struct bytes text = {bytes.data + start, end ? (uint64_t)(end - bytes.data) - start : 0};
    return text.size > 2 && (!start || !bytes.data[start - 1]) && bytes_are_text(text)
               ? arena_copy(arena, text.data, (size_t)text.size)
               : NULL;
}

static const struct input *owner_at(const struct link *link, bool of_output, uint32_t section,
                                    uint64_t offset, uint64_t *end)
{
    if (!of_output)
        return &link->inputs.items[section_owner_at(link, section, offset)];
    const struct span *span = link_span_at(link, &link->output_sections.items[section], offset);
    if (span && offset < span->offset + span->size)
        *end = smaller_of(*end, span->offset + span->size);
    if (!span || span->kind != SPAN_INPUT)
        return NULL;
    const struct input_section *holder = &link->sections.items[span->row];
    return &link->inputs
                .items[holder->shrunk_by ? section_owner(link, span->row)
                                         : section_owner_at(link, span->row, offset - holder->offset)];
}

static struct diff_range range_at(const struct search *search, const struct section_pair *pair,
                                  uint64_t offset, uint64_t *end)
{
    struct diff *diff = search->diff;
    const struct link *link = diff->links[DIFF_NEW];
    const bool of_output = diff->basis == DIFF_OF_OUTPUTS;
    struct diff_range range = {.section = pair->name, .offset = offset};
    if (pair->new_row == NO_ROW)
        return range;
    range.input = owner_at(link, of_output, pair->new_row, offset, end);
    range.symbol = symbol_at(search, pair->new_row, offset, end);
    const uint64_t flags = of_output ? link->output_sections.items[pair->new_row].flags
                                     : link->sections.items[pair->new_row].flags;
    const enum section_kind kind = of_output ? link->output_sections.items[pair->new_row].kind
                                             : link->sections.items[pair->new_row].kind;
    if (!(flags & FLAG_CODE) &&
        (kind == SECTION_NAMES || (kind == SECTION_BYTES && (flags & (FLAG_LOADED | FLAG_STRINGS)))))
        each_side (side)
            range.text[side] = text_at(&diff->arena, pair->bytes[side], offset);
    return range;
}

/* Behind a change of size all is shifted, so that is one range, up to where the ends agree. */
static void compare_sections(const struct search *search, const struct section_pair *pair)
{
    const struct bytes was = pair->bytes[DIFF_OLD];
    const struct bytes is = pair->bytes[DIFF_NEW];
    const uint64_t common = was.data && is.data ? smaller_of(was.size, is.size) : 0;
    if (was.size == is.size && (!common || memcmp(was.data, is.data, (size_t)common) == 0))
        return;
    for (uint64_t at = 0;;) {
        while (at < common && was.data[at] == is.data[at])
            at++;
        if (at == common && was.size == is.size)
            return;
        uint64_t limit = common;
        struct diff_range range = range_at(search, pair, at, &limit);
        uint64_t tail = 0;
        while (was.size != is.size && tail < common - at &&
               was.data[was.size - tail - 1] == is.data[is.size - tail - 1])
            tail++;
        uint64_t end = at + 1;
        for (uint64_t next = end; next < common && next < limit && next - end < LONGEST_EQUAL_RUN; next++)
            end = was.data[next] == is.data[next] ? end : next + 1;
        each_side (side)
            range.size[side] = (was.size == is.size ? end : pair->bytes[side].size - tail) - at;
        vector_push(search->ranges, range);
        if (was.size != is.size)
            return;
        at = end;
    }
}

static uint64_t output_key(const void *context, unsigned pass, enum diff_side side, uint32_t row)
{
    (void)pass;
    return name_identity(((const struct diff *)context)->links[side]->output_sections.items[row].name);
}

uint32_t *output_partners(const struct diff *diff, enum diff_side wanted)
{
    struct matching matching = matching_of_all(diff->links[DIFF_OLD]->output_sections.count,
                                               diff->links[DIFF_NEW]->output_sections.count);
    match_rows(&matching, 1, output_key, diff);
    matching_free(&matching);
    free(matching.partners[other_side(wanted)]);
    return matching.partners[wanted];
}

/* Of a section whose bytes were not saved, only the size and a hash are known. */
static void compare_outputs(const struct search *search, const uint32_t rows[DIFF_SIDES])
{
    struct section_pair pair = {.new_row = rows[DIFF_NEW]};
    const struct output_section *sections[DIFF_SIDES] = {0};
    each_side (side) {
        if (rows[side] == NO_ROW)
            continue;
        sections[side] = &search->diff->links[side]->output_sections.items[rows[side]];
        pair.name = sections[side]->name;
        pair.bytes[side] = output_bytes(sections[side]);
    }
    const bool has_bytes = pair.bytes[DIFF_OLD].data && pair.bytes[DIFF_NEW].data;
    uint64_t digests[DIFF_SIDES];
    each_side (side)
        digests[side] = sections[side] && !has_bytes ? output_section_digest(sections[side]) : 0;
    if (digests[DIFF_OLD] && digests[DIFF_NEW] && digests[DIFF_OLD] != digests[DIFF_NEW])
        vector_push(search->ranges, (struct diff_range){pair.name, .size = {pair.bytes[DIFF_OLD].size,
                                                                            pair.bytes[DIFF_NEW].size}});
    else
        compare_sections(search, &pair);
}

void list_output_ranges(struct diff *diff, bool (*counts)(const struct output_section *),
                        diff_range_list *ranges)
{
    struct search search = {diff, ranges, NULL, {0}};
    index_symbols(&search, diff->links[DIFF_NEW]->output_symbols.items,
                  diff->links[DIFF_NEW]->output_symbols.count);
    each_side (side) {
        uint32_t *partners = output_partners(diff, side);
        for (uint32_t row = 0; row < diff->links[side]->output_sections.count; row++)
            if ((!counts || counts(&diff->links[side]->output_sections.items[row])) &&
                (side == DIFF_NEW || partners[row] == NO_ROW))
                compare_outputs(&search, side == DIFF_NEW ? (const uint32_t[]){partners[row], row}
                                                          : (const uint32_t[]){row, NO_ROW});
        free(partners);
    }
    vector_free(&search.symbols);
}

/* Sections pair by their index, which must agree too. */
static void list_input_ranges(struct diff *diff)
{
    const struct link *old_link = diff->links[DIFF_OLD];
    const struct link *link = diff->links[DIFF_NEW];
    struct search search = {diff, &diff->ranges, NULL, {0}};
    index_symbols(&search, link->symbols.items, link->symbols.count);
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        const uint32_t partner = diff->input_partners[DIFF_NEW][section->input];
        const struct input *was = partner == NO_ROW ? NULL : &old_link->inputs.items[partner];
        const uint32_t index = row - link->inputs.items[section->input].first_section;
        struct section_pair pair = {section->name, {{0}, section_bytes(section)}, row};
        if (was && index < was->section_count)
            pair.bytes[DIFF_OLD] = section_bytes(&old_link->sections.items[was->first_section + index]);
        compare_sections(&search, &pair);
    }
    vector_free(&search.symbols);
}

/* The ELF headers, the gaps between sections, or an archive's own headers. */
static void add_range_outside(struct diff *diff)
{
    const struct output *was = &diff->links[DIFF_OLD]->output;
    const struct output *is = &diff->links[DIFF_NEW]->output;
    const struct search search = {diff, &diff->ranges, NULL, {0}};
    compare_sections(&search, &(struct section_pair){
                                  NULL, {{was->data, was->file_size}, {is->data, is->file_size}}, NO_ROW});
    if (!diff->ranges.count)
        vector_push(&diff->ranges, (struct diff_range){0});
}

void diff_strictly(struct diff *diff)
{
    const struct link *const *links = diff->links;
    const uint64_t digests[DIFF_SIDES] = {link_files_digest(links[DIFF_OLD]),
                                          link_files_digest(links[DIFF_NEW])};
    diff->is_strict = true;
    if (links[DIFF_OLD]->has_output != links[DIFF_NEW]->has_output || !digests[DIFF_OLD] ||
        !digests[DIFF_NEW])
        return; /* which is a doubt already */
    diff->doubt = NULL;
    if (digests[DIFF_OLD] == digests[DIFF_NEW])
        return;
    diff->differs = true;
    if (diff->basis == DIFF_OF_OUTPUTS)
        list_output_ranges(diff, NULL, &diff->ranges);
    else if (!links[DIFF_OLD]->is_saved && !links[DIFF_NEW]->is_saved)
        list_input_ranges(diff);
    if (link_is_snapshot(links[DIFF_OLD]) || link_is_snapshot(links[DIFF_NEW]))
        vector_push(&diff->notes,
                    "A snapshot keeps only some bytes, so a range may be a whole section, or not "
                    "be located. Give the files to see each range.");
    if (!diff->ranges.count)
        add_range_outside(diff);
}
