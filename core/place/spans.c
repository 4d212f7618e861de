#include "core/place/spans.h"

#include "core/base/sort.h"
#include "core/place/padding.h"

struct occupant {
    uint64_t spot;
    struct span span;
};

typedef VECTOR(struct occupant) occupant_list;

enum {
    LONGEST_THUNK = 24,
    PREFETCH_DISTANCE = 16
};

/* Each holds once every input section that could look like that has been found. */
struct certainties {
    bool holes_are_padding;
    bool jumps_are_thunks;
};

static void add_span(struct link *link, struct output_section *output, struct span span)
{
    if (!span.size)
        return;
    output->bytes[span.kind] += span.size;
    struct span *last =
        output->span_count && link->spans.count ? &link->spans.items[link->spans.count - 1] : NULL;
    if (last && last->kind == span.kind && last->row == span.row) {
        last->size += span.size;
        return;
    }
    vector_push(&link->spans, span);
    output->span_count++;
}

/* A stretch of nothing but thunks and their padding. One jump alone could be a function. */
static bool holds_thunks(const struct link *link, const struct output_section *output, uint64_t start,
                         uint64_t end)
{
    const struct arch *arch = arch_for_machine(link->output.machine);
    bool saw_long_thunk = false;
    if (!arch->read_thunk || !(output->flags & SHF_EXECINSTR) || !output->data)
        return false;
    while (start < end) {
        const struct bytes rest = bytes_slice(output_bytes(output), start, end - start);
        const unsigned size = arch->read_thunk(rest, output->address + start).size;
        const unsigned step = arch->has_thumb_bit ? 2 : 4;
        if (!size && !bytes_are_fill(link, bytes_slice(rest, 0, smaller_of(step, rest.size)), true))
            return false;
        saw_long_thunk |= size > 4;
        start += size ? size : step;
    }
    return saw_long_thunk;
}

static void add_between(struct link *link, const struct image *image, struct certainties known, uint32_t row,
                        uint64_t start, uint64_t end, uint64_t alignment)
{
    struct output_section *output = &link->output_sections.items[row];
    enum span_kind kind = SPAN_UNKNOWN;
    if (start == end)
        return;
    if (spot_at(row, end) && is_padding(image, spot_at(row, start), spot_at(row, end), alignment))
        kind = SPAN_PADDING;
    else if (image->sections[row].linker_made ||
             (known.jumps_are_thunks && holds_thunks(link, output, start, end)))
        kind = SPAN_LINKER;
    add_span(link, output, (struct span){start, end - start, NO_ROW, kind});
}

/* A copy relocation reserves room for a shared library's variable. */
static void add_copies(const struct link *link, occupant_list *occupants)
{
    const uint32_t copy_type = arch_for_machine(link->output.machine)->dynamic.copy;
    vector_each (relocation, &link->dynamic_relocations) {
        if (!copy_type || relocation->type != copy_type || relocation->symbol == NO_ROW)
            continue;
        const struct symbol *symbol = &link->output_symbols.items[relocation->symbol];
        if (symbol->section != NO_ROW && symbol->size)
            vector_push(occupants, (struct occupant){spot_at(symbol->section, symbol->value),
                                                     {symbol->value, symbol->size, NO_ROW, SPAN_LINKER}});
    }
}

static occupant_list list_occupants(const struct link *link, const stretch_list *pool_stretches)
{
    occupant_list occupants = {0};
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        if (section->fate == FATE_PLACED)
            vector_push(&occupants,
                        (struct occupant){spot_at(section->output, section->offset),
                                          {section->offset, section_output_size(section), row, SPAN_INPUT}});
    }
    vector_each (stretch, pool_stretches)
        vector_push(&occupants, (struct occupant){stretch->start,
                                                  {spot_offset(stretch->start), stretch->end - stretch->start,
                                                   stretch->pool, SPAN_MERGED}});
    add_copies(link, &occupants);
    sort_largest_first(occupant, &occupants, ~occupant->spot);
    return occupants;
}

static struct certainties find_certainties(const struct link *link)
{
    struct certainties known = {link->has_all_inputs, true};
    vector_each (section, &link->sections) {
        if (section->fate != FATE_UNKNOWN || !(section->flags & SHF_ALLOC) ||
            !section_is_listed(link, section))
            continue;
        known.holes_are_padding &= !bytes_are_fill(link, section_bytes(section), false);
        known.jumps_are_thunks &= !(section->flags & SHF_EXECINSTR) || section->size > LONGEST_THUNK;
    }
    return known;
}

/* In doubt, a hole in data is padding only if the next section's alignment calls for it. */
static uint64_t alignment_before(const struct link *link, const struct output_section *output,
                                 const struct span *next, bool holes_are_padding)
{
    if (!holes_are_padding && !(output->flags & SHF_EXECINSTR) && (!next || next->kind == SPAN_INPUT))
        return next ? section_alignment(&link->sections.items[next->row]) : 1;
    return next ? output->alignment : padding_alignment(output, NULL);
}

void spans_build(struct link *link, const struct image *image, const stretch_list *pool_stretches)
{
    occupant_list occupants = list_occupants(link, pool_stretches);
    const struct certainties known = find_certainties(link);
    uint32_t next = 0;
    vector_reserve(&link->spans, 2 * (uint64_t)occupants.count);
    while (next < occupants.count && !occupants.items[next].spot)
        next++;
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        struct output_section *output = &link->output_sections.items[row];
        uint64_t cursor = 0;
        output->first_span = link->spans.count;
        for (; next < occupants.count && spot_output(occupants.items[next].spot) == row; next++) {
            const struct span span = occupants.items[next].span;
            if (occupants.count - next > PREFETCH_DISTANCE)
                image_prefetch(image, occupants.items[next + PREFETCH_DISTANCE].spot - 1);
            if (span.offset < cursor || !range_fits(span.offset, span.size, output->size))
                continue;
            add_between(link, image, known, row, cursor, span.offset,
                        alignment_before(link, output, &span, known.holes_are_padding));
            add_span(link, output, span);
            cursor = span.offset + span.size;
        }
        add_between(link, image, known, row, cursor, output->size,
                    image->sections[row].linker_made
                        ? 1
                        : alignment_before(link, output, NULL, known.holes_are_padding));
    }
    vector_free(&occupants);
}
