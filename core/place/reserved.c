#include "core/place/reserved.h"

#include "core/base/sort.h"
#include "core/place/image/location.h"

struct marking {
    struct link *link;
    VECTOR(struct span) spans;
    keyed_list variables;  /* the output's symbols that have a size, by location */
    uint32_t next_skip;    /* a row of `map_skips` */
    bool found_all_inputs; /* so no section of theirs can lie in a hole */
    bool has_local_symbols;
};

/* Start-up code declares these without a variable, and so do scripts. */
static bool is_named_for_room(const struct output_section *section)
{
    return section->kind == SECTION_ZEROS &&
           (strcasestr(section->name, "stack") || strcasestr(section->name, "heap"));
}

static bool may_reserve(const struct output_section *section)
{
    return (section->flags & FLAG_LOADED) && section->bytes[SPAN_UNKNOWN] &&
           (section->reserve || is_named_for_room(section));
}

static bool holds_variable(const struct marking *marking, uint32_t output, const struct span *span)
{
    const keyed_list *variables = &marking->variables;
    const uint32_t at = first_key_from(variables->items, variables->count, location_at(output, span->offset));
    return at < variables->count && variables->items[at].key < location_at(output, span->offset + span->size);
}

static bool is_reserved(const struct marking *marking, uint32_t output, const struct span *span)
{
    const struct output_section *section = &marking->link->output_sections.items[output];
    if (span->kind != SPAN_UNKNOWN || !may_reserve(section) || holds_variable(marking, output, span))
        return false;
    if (section->reserve == RESERVE_ALL || (is_named_for_room(section) && marking->has_local_symbols))
        return true;
    const struct bytes bytes = bytes_slice(output_bytes(section), span->offset, span->size);
    return marking->found_all_inputs && (section->kind == SECTION_ZEROS || repeats_one_byte(bytes));
}

static void add_span(struct marking *marking, struct output_section *section, struct span span)
{
    if (!span.size)
        return;
    section->bytes[span.kind] += span.size;
    struct span *last = section->span_count ? &marking->spans.items[marking->spans.count - 1] : NULL;
    if (last && last->kind == span.kind && last->row == span.row) {
        last->size += span.size;
        return;
    }
    vector_push(&marking->spans, span);
    section->span_count++;
}

/* Adds the start of a span up to the end of the map's last skip in it, and returns the rest. */
static struct span add_skipped(struct marking *marking, uint32_t output, struct span span)
{
    struct output_section *section = &marking->link->output_sections.items[output];
    for (; marking->next_skip < marking->link->map_skips.count; marking->next_skip++) {
        const struct map_skip *skip = &marking->link->map_skips.items[marking->next_skip];
        const uint64_t end = span.offset + span.size;
        if (skip->output > output || (skip->output == output && skip->offset >= end))
            break;
        const uint64_t start = larger_of(skip->offset, span.offset);
        const uint64_t stop = smaller_of(skip->offset + skip->size, end);
        if (skip->output < output || start >= stop)
            continue;
        const struct bytes bytes = bytes_slice(output_bytes(section), start, stop - start);
        const enum span_kind kind = !skip->only_aligns                       ? SPAN_RESERVED
                                    : !bytes.data || repeats_one_byte(bytes) ? SPAN_PADDING
                                                                             : span.kind;
        add_span(marking, section, (struct span){span.offset, start - span.offset, NO_ROW, span.kind});
        add_span(marking, section, (struct span){start, stop - start, NO_ROW, kind});
        span = (struct span){stop, end - stop, NO_ROW, span.kind};
        if (stop < skip->offset + skip->size)
            break;
    }
    return span;
}

static void mark_section(struct marking *marking, uint32_t output)
{
    struct link *link = marking->link;
    struct output_section *section = &link->output_sections.items[output];
    struct span *spans = link->spans.items;
    const uint32_t first = section->first_span;
    const uint32_t end = first + section->span_count;
    /* A map says where the script skips, and leaves nothing to infer. */
    for (uint32_t row = first; row < end && !link->map_skips.count; row++)
        spans[row].kind = is_reserved(marking, output, &spans[row]) ? SPAN_RESERVED : spans[row].kind;
    if (first < end)
        memset(section->bytes, 0, sizeof section->bytes);
    section->first_span = marking->spans.count;
    section->span_count = 0;
    for (uint32_t row = first; row < end; row++) {
        const bool is_hole = spans[row].kind == SPAN_UNKNOWN || spans[row].kind == SPAN_PADDING;
        add_span(marking, section, is_hole ? add_skipped(marking, output, spans[row]) : spans[row]);
    }
}

static bool found_all_inputs(const struct link *link)
{
    vector_each (section, &link->sections)
        if (section->fate == FATE_UNKNOWN && section->size && (section->flags & FLAG_LOADED) &&
            section_is_listed(link, section))
            return false;
    return link->has_all_inputs;
}

void link_mark_reserved(struct link *link)
{
    bool is_needed = link->map_skips.count;
    vector_each (section, &link->output_sections)
        is_needed |= may_reserve(section);
    if (!is_needed)
        return;
    struct marking marking = {.link = link,
                              .found_all_inputs = found_all_inputs(link),
                              .has_local_symbols = link_has_local_symbols(link)};
    vector_each (symbol, &link->output_symbols)
        if (symbol->size && symbol->section != NO_ROW &&
            may_reserve(&link->output_sections.items[symbol->section]))
            vector_push(&marking.variables,
                        (struct keyed_row){location_at(symbol->section, symbol->value), 0});
    sort_keyed_rows(marking.variables.items, marking.variables.count);
    sort_largest_first(skip, &link->map_skips, ~location_at(skip->output, skip->offset));
    for (uint32_t row = 0; row < link->output_sections.count; row++)
        mark_section(&marking, row);
    vector_free(&marking.variables);
    free(link->spans.items);
    memcpy(&link->spans, &marking.spans, sizeof link->spans);
}
