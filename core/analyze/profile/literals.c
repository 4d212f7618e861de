/* Lists the build's string literals. They have no stable names, so a profile knows them by a hash of their
 * text and its NUL. They are the pieces of the string pools, and failing that, text that the output holds. */
#include "core/analyze/profile/gather.h"
#include "core/analyze/strings/pieces.h"

/* Shorter text turns up by chance in tables of numbers. */
enum {
    SHORTEST_TEXT_WITHOUT_POOL = 4
};

/* A compiler may put a named array in a string section, where it looks like a literal. */
struct named_strings {
    struct text_table texts;   /* within their section */
    struct number_table sizes; /* for a saved report, which has no bytes */
};

static void find_named_strings(const struct link *link, struct named_strings *named)
{
    for (uint32_t i = 0; i < link->symbols.count; i++) {
        const struct symbol *symbol = &link->symbols.items[i];
        if (!symbol_is_variable(symbol) || !(link->sections.items[symbol->section].flags & FLAG_STRINGS))
            continue;
        const uint8_t *text =
            bytes_at(section_bytes(&link->sections.items[symbol->section]), symbol->value, symbol->size);
        if (text)
            *text_table_slot(&named->texts, symbol->section, text, symbol->size) = 0;
        else
            *number_table_slot(&named->sizes, symbol->size << 32 | symbol->section) = 0;
    }
}

static bool is_named(const struct named_strings *named, uint32_t section, const struct piece *piece)
{
    return text_table_find(&named->texts, section, piece->data, piece->size) != NO_ROW ||
           number_table_find(&named->sizes, (uint64_t)piece->size << 32 | section) != NO_ROW;
}

static struct datum literal_at(const uint8_t *text, uint64_t size, uint32_t output, uint64_t offset)
{
    return (struct datum){.name = (const char *)text,
                          .hash = profile_hash(text, size),
                          .size = size,
                          .offset = offset,
                          .section = NO_ROW,
                          .output = output,
                          .is_literal = true,
                          .located = output != NO_ROW};
}

/* For text that no input accounts for, which counts as a literal only if the profile knows its hash. */
static uint32_t entry_of_bare_text(const struct gathering *gathering, const struct datum *text)
{
    if (text->size <= SHORTEST_TEXT_WITHOUT_POOL ||
        number_table_find(&gathering->located, offset_key(text->output, text->offset)) != NO_ROW)
        return NO_ROW;
    return profile_find_literal(gathering->profile, text->hash);
}

static void gather_piece(struct gathering *gathering, const struct named_strings *named,
                         struct pooled_piece which)
{
    const struct pool *pool = &gathering->link->pools.items[which.pool];
    const struct piece *piece = &gathering->link->pieces.items[which.piece];
    if (piece->fate == PIECE_DROPPED || !piece->data || !piece->size || piece->data[piece->size - 1])
        return;
    struct datum datum = literal_at(piece->data, piece->size, pool->output, piece->offset);
    if (pool->basis == POOL_OUTPUT_ONLY) {
        const uint32_t entry = entry_of_bare_text(gathering, &datum);
        if (entry != NO_ROW)
            gather_match(gathering, gather_datum(gathering, datum), entry, datum.name);
        return;
    }
    const uint32_t entry = profile_find_literal(gathering->profile, datum.hash);
    bool seen[PREFIXES] = {0};
    const struct copy_range copies = piece_copies(gathering->link, which);
    for (uint32_t i = 0; i < copies.count; i++) {
        datum.section = copies.items[i].section;
        const enum prefix prefix = gathering->link->sections.items[datum.section].prefix;
        if (seen[prefix] || (entry == NO_ROW && is_named(named, datum.section, piece)))
            continue;
        seen[prefix] = true;
        gather_match(gathering, gather_datum(gathering, datum), entry, datum.name);
    }
}

/* `first_new` is the first datum that a search of the output may have added. */
static void search_section(struct gathering *gathering, uint32_t row, uint32_t first_new)
{
    const struct output_section *section = &gathering->link->output_sections.items[row];
    for (uint64_t offset = 0; offset < section->size;) {
        const uint8_t *text = section->data + offset;
        const uint8_t *end = memchr(text, 0, section->size - offset);
        if (!end)
            return;
        const uint64_t size = (uint64_t)(end - text) + 1;
        if (size > SHORTEST_TEXT_WITHOUT_POOL) {
            const struct datum datum = literal_at(text, size, row, offset);
            const uint32_t entry = entry_of_bare_text(gathering, &datum);
            if (entry != NO_ROW &&
                (!gathering->tallies[entry].definitions || gathering->tallies[entry].last_datum >= first_new))
                gather_match(gathering, gather_datum(gathering, datum), entry, datum.name);
        }
        offset += size;
    }
}

static bool some_hash_is_unmatched(const struct gathering *gathering)
{
    for (uint32_t row = 0; row < gathering->profile->entries.count; row++)
        if (gathering->profile->entries.items[row].is_literal && !gathering->tallies[row].definitions)
            return true;
    return false;
}

static bool holds_literals(const struct output_section *section)
{
    return section->family == FAMILY_RODATA || section->family == FAMILY_LRODATA;
}

static void search_output(struct gathering *gathering)
{
    const uint32_t first_new = gathering->audit->data.count;
    for (uint32_t row = 0; row < gathering->link->output_sections.count; row++) {
        const struct output_section *section = &gathering->link->output_sections.items[row];
        if (section->data && holds_literals(section))
            search_section(gathering, row, first_new);
    }
}

void gather_literals(struct gathering *gathering)
{
    const struct link *link = gathering->link;
    struct named_strings named = {0};
    find_named_strings(link, &named);
    for (uint32_t i = 0; i < link->pools.count; i++) {
        const struct pool *pool = &link->pools.items[i];
        /* The output's bytes show more than its pools, but a saved report has only the pools. */
        if (pool->allocated && pool->is_strings && pool->entsize == 1 &&
            (pool->basis != POOL_OUTPUT_ONLY || link->from_report))
            for (uint32_t row = pool->first_piece; row < pool->first_piece + pool->piece_count; row++)
                gather_piece(gathering, &named, (struct pooled_piece){i, row});
    }
    if (some_hash_is_unmatched(gathering))
        search_output(gathering);
    text_table_free(&named.texts);
    number_table_free(&named.sizes);
}

static bool span_may_hold_text(const struct link *link, const struct output_section *section,
                               const struct span *span)
{
    if (span->kind == SPAN_MERGED) {
        const struct pool *pool = &link->pools.items[span->row];
        return pool->basis == POOL_OUTPUT_ONLY || (pool->is_strings && pool->figures.added_bytes);
    }
    if (span->kind == SPAN_INPUT)
        return link->inputs.items[link->sections.items[span->row].input].kind != INPUT_OBJECT;
    if (span->kind != SPAN_UNKNOWN)
        return false;
    const uint8_t *bytes = bytes_at(output_bytes(section), span->offset, span->size);
    for (uint64_t i = 0; bytes && i < span->size; i++)
        if (bytes[i] >= '\t')
            return true;
    return !bytes;
}

bool has_unexplained_text(const struct link *link)
{
    vector_each (section, &link->output_sections)
        for (uint32_t i = 0; holds_literals(section) && i < section->span_count; i++)
            if (span_may_hold_text(link, section, &link->spans.items[section->first_span + i]))
                return true;
    return false;
}
