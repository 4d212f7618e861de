#include "core/base/sort.h"
#include "core/base/text.h"
#include "core/place/image/linker_bytes.h"
#include "core/place/image/padding.h"
#include "core/place/reconstruct.h"

enum {
    LONGEST_THUNK = 24
};

/* Each holds once every input section that could look like that has been found. */
struct certainties {
    bool holes_are_padding;
    bool jumps_are_thunks;
    bool import_thunks_are_made;       /* by the linker, and not brought by an import library */
    bool lacks_table;                  /* it may be among the linker's own entries of the GOT */
    uint64_t smallest_zeros[FAMILIES]; /* of a linked input, and not found: any hole as large may be it */
};

static void add_span(struct link *link, struct output_section *output, struct span span)
{
    if (!span.size)
        return;
    output->bytes[span.kind] += span.size;
    if (output->span_count) {
        struct span *last = &link->spans.items[link->spans.count - 1];
        if (last->kind == span.kind && last->row == span.row) {
            last->size += span.size;
            return;
        }
    }
    vector_push(&link->spans, span);
    output->span_count++;
}

/* A stretch of nothing but thunks and their padding. One jump alone could be a function. */
static bool holds_thunks(const struct link *link, const struct output_section *output, uint64_t start,
                         uint64_t end)
{
    const struct arch *arch = arch_of(link);
    bool saw_long_thunk = false;
    if (!arch->read_thunk || !(output->flags & FLAG_CODE) || !output->data)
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

/* A variable of zeros looks like padding, but has a symbol. */
static bool holds_symbol(const struct layout *layout, uint64_t start, uint64_t end)
{
    const uint32_t at = first_key_from(layout->symbols.items, layout->symbols.count, start);
    return at < layout->symbols.count && layout->symbols.items[at].key < end;
}

static void add_unexplained(struct link *link, const struct image *image, const struct layout *layout,
                            const struct certainties *known, uint32_t row, uint64_t start, uint64_t end,
                            uint64_t alignment)
{
    struct output_section *output = &link->output_sections.items[row];
    enum span_kind kind = SPAN_UNKNOWN;
    if (start == end)
        return;
    if (end - start < known->smallest_zeros[image->sections[row].family] && location_at(row, end) &&
        is_padding(image, location_at(row, start), location_at(row, end), alignment) &&
        !holds_symbol(layout, location_at(row, start), location_at(row, end)))
        kind = SPAN_PADDING;
    else if ((image->sections[row].linker_made &&
              !(image->sections[row].holds_tables && known->lacks_table)) ||
             (known->jumps_are_thunks && holds_thunks(link, output, start, end)))
        kind = SPAN_LINKER;
    add_span(link, output, (struct span){start, end - start, NO_ROW, kind});
}

static void add_between(struct link *link, const struct image *image, const struct layout *layout,
                        const struct certainties *known, uint32_t row, uint64_t start, uint64_t end,
                        uint64_t alignment)
{
    struct output_section *output = &link->output_sections.items[row];
    while (link->linker_ranges.count && location_at(row, end)) {
        const struct stretch made = next_linker_bytes(image, location_at(row, start), location_at(row, end));
        if (made.start == made.end || (!known->import_thunks_are_made && (output->flags & FLAG_CODE)))
            break;
        add_unexplained(link, image, layout, known, row, start, location_offset(made.start),
                        output->alignment);
        add_span(link, output,
                 (struct span){location_offset(made.start), made.end - made.start, NO_ROW, SPAN_LINKER});
        start = location_offset(made.end);
    }
    add_unexplained(link, image, layout, known, row, start, end, alignment);
}

/* The pools, and the room that copy relocations reserve for shared libraries' variables, whose pool is none.
 */
static stretch_list list_stretches(const struct link *link, const struct image *image,
                                   const struct layout *layout)
{
    const uint32_t copy_type = arch_of(link)->dynamic.copy;
    stretch_list stretches = {0};
    vector_each (stretch, &layout->pool_stretches)
        vector_push(&stretches, *stretch);
    if (image->loader_word)
        vector_push(&stretches,
                    (struct stretch){image->loader_word, image->loader_word + sizeof(uint64_t), NO_ROW});
    vector_each (relocation, &link->dynamic_relocations) {
        if (!copy_type || relocation->type != copy_type || relocation->symbol == NO_ROW)
            continue;
        const struct symbol *symbol = &link->output_symbols.items[relocation->symbol];
        const uint64_t location =
            symbol->section == NO_ROW ? NO_LOCATION : location_at(symbol->section, symbol->value);
        if (location_after(location, symbol->size) > location)
            vector_push(&stretches, (struct stretch){location, location + symbol->size, NO_ROW});
    }
    sort_largest_first(stretch, &stretches, ~stretch->start);
    return stretches;
}

/* Walks the placed sections and the stretches together, in address order. */
struct occupants {
    const struct layout *layout;
    stretch_list stretches;
    uint32_t next_extent, next_stretch;
};

static bool next_occupant(struct occupants *walk, uint32_t output, struct span *span, bool *follows_padding)
{
    const struct layout *layout = walk->layout;
    while (walk->next_extent < layout->extents.count &&
           layout->extents.items[walk->next_extent].section == NO_ROW)
        walk->next_extent++;
    const struct extent *extent =
        walk->next_extent < layout->extents.count ? &layout->extents.items[walk->next_extent] : NULL;
    const struct stretch *stretch =
        walk->next_stretch < walk->stretches.count ? &walk->stretches.items[walk->next_stretch] : NULL;
    if (extent && location_output(extent->location) == output &&
        (!stretch || extent->location <= stretch->start)) {
        *span = (struct span){location_offset(extent->location), extent->end - extent->location,
                              extent->section, SPAN_INPUT};
        *follows_padding = extent->follows_padding;
        walk->next_extent++;
        return true;
    }
    if (!stretch || location_output(stretch->start) != output)
        return false;
    *span = (struct span){location_offset(stretch->start), stretch->end - stretch->start, stretch->pool,
                          stretch->pool == NO_ROW ? SPAN_LINKER : SPAN_MERGED};
    *follows_padding = false;
    walk->next_stretch++;
    return true;
}

static struct certainties find_certainties(const struct link *link)
{
    struct certainties known = {link->has_all_inputs, true, true, false, {0}};
    const struct arch *arch = arch_of(link);
    memset(known.smallest_zeros, 0xff, sizeof known.smallest_zeros);
    vector_each (section, &link->sections) {
        if (section->fate != FATE_UNKNOWN || !(section->flags & FLAG_LOADED) ||
            !section_is_listed(link, section))
            continue;
        const bool is_zeros = section_role(section) == ROLE_COPY && section->relocations == NO_ROW &&
                              bytes_are_fill(link, section_bytes(section), false);
        known.holes_are_padding &= !is_zeros;
        known.lacks_table |= text_equals(section->name, ".toc");
        if (is_zeros && section->family && link->inputs.items[section->input].used == USAGE_USED) {
            /* For PE, lld puts .bss at the end of .data. */
            const enum family host =
                section->family == FAMILY_BSS && link->format == BINARY_COFF ? FAMILY_DATA : section->family;
            known.smallest_zeros[section->family] =
                smaller_of(known.smallest_zeros[section->family], section->size);
            known.smallest_zeros[host] = smaller_of(known.smallest_zeros[host], section->size);
        }
        known.jumps_are_thunks &= !(section->flags & FLAG_CODE) || section->size > LONGEST_THUNK;
        known.import_thunks_are_made &= !(section->flags & FLAG_CODE) || !arch->read_import_thunk ||
                                        !arch->read_import_thunk(section_bytes(section), 0).size;
    }
    return known;
}

/* In doubt, a hole in data is padding only if the next section's alignment calls for it. */
static uint64_t alignment_before(const struct link *link, const struct output_section *output,
                                 const struct span *next, bool holes_are_padding)
{
    if (!holes_are_padding && !(output->flags & FLAG_CODE) && (!next || next->kind == SPAN_INPUT))
        return next ? section_alignment(&link->sections.items[next->row]) : 1;
    return next ? output->alignment : padding_alignment(output, NULL);
}

void spans_build(struct link *link, const struct image *image, const struct layout *layout)
{
    struct occupants occupants = {.layout = layout, .stretches = list_stretches(link, image, layout)};
    const struct certainties known = find_certainties(link);
    vector_reserve(&link->spans, 2 * (uint64_t)layout->extents.count);
    for (uint32_t row = 0; row < link->output_sections.count; row++) {
        struct output_section *output = &link->output_sections.items[row];
        const bool trusts_layout = known.holes_are_padding || (output->flags & FLAG_CODE);
        uint64_t cursor = 0;
        bool follows_padding = false;
        output->first_span = link->spans.count;
        for (struct span span; next_occupant(&occupants, row, &span, &follows_padding);) {
            if (span.offset < cursor || !range_fits(span.offset, span.size, output->size))
                continue;
            if (follows_padding && trusts_layout &&
                !holds_symbol(layout, location_at(row, cursor), location_at(row, span.offset)))
                add_span(link, output, (struct span){cursor, span.offset - cursor, NO_ROW, SPAN_PADDING});
            else if (cursor < span.offset)
                add_between(link, image, layout, &known, row, cursor, span.offset,
                            alignment_before(link, output, &span, known.holes_are_padding));
            add_span(link, output, span);
            cursor = span.offset + span.size;
        }
        add_between(link, image, layout, &known, row, cursor, output->size,
                    image->sections[row].linker_made
                        ? 1
                        : alignment_before(link, output, NULL, known.holes_are_padding));
    }
    vector_free(&occupants.stretches);
}
