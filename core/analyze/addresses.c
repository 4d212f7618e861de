#include "core/analyze/addresses.h"

#include "core/analyze/offsets.h"
#include "core/analyze/tree.h"
#include "core/base/memory.h"

struct listing {
    const struct link *link;
    const struct selection *selection;
    occupant_list *by_output;
};

static void add_occupant(const struct listing *listing, uint32_t output, struct occupant occupant)
{
    if (range_meets(listing->selection->range, listing->link, output, occupant.offset, occupant.size))
        vector_push(&listing->by_output[output], occupant);
}

static uint32_t add_sections(const struct listing *listing, bool with_trivial)
{
    uint32_t unaddressed_count = 0;
    vector_each (row, &listing->selection->sections) {
        const struct input_section *section = &listing->link->sections.items[*row];
        if (section_is_trivial(section) && !with_trivial)
            continue;
        if (section_has_offset(section))
            add_occupant(
                listing, section->output,
                (struct occupant){section->offset, section_output_size(section), *row, OCCUPANT_SECTION});
        else
            unaddressed_count++;
    }
    return unaddressed_count;
}

static void add_spans(const struct listing *listing, uint32_t output)
{
    const struct output_section *section = &listing->link->output_sections.items[output];
    for (uint32_t at = section->first_span; at < section->first_span + section->span_count; at++) {
        const struct span *span = &listing->link->spans.items[at];
        if (span->kind != SPAN_INPUT)
            add_occupant(listing, output,
                         (struct occupant){span->offset, span->size, span->kind, OCCUPANT_BYTES});
    }
}

static void sort_by_offset(occupant_list *occupants)
{
    sort_largest_first(occupant, occupants, ~occupant->offset);
}

/* Of aliases, and of symbols within another, the first and largest stands for all. */
static void tile_with_symbols(const struct listing *listing, uint32_t output, occupant_list *symbols)
{
    const uint64_t end = listing->link->output_sections.items[output].size;
    uint64_t cursor = 0;
    sort_largest_first(symbol, symbols, symbol->size);
    sort_by_offset(symbols);
    vector_each (symbol, symbols) {
        if (symbol->offset < cursor || !range_fits(symbol->offset, symbol->size, end))
            continue;
        if (cursor < symbol->offset)
            add_occupant(listing, output,
                         (struct occupant){cursor, symbol->offset - cursor, NO_ROW, OCCUPANT_NAMELESS});
        add_occupant(listing, output, *symbol);
        cursor = symbol->offset + symbol->size;
    }
    if (cursor && cursor < end)
        add_occupant(listing, output, (struct occupant){cursor, end - cursor, NO_ROW, OCCUPANT_NAMELESS});
}

static void add_symbols(const struct listing *listing)
{
    const struct link *link = listing->link;
    occupant_list *symbols = memory_zeroed(link->output_sections.count, sizeof *symbols);
    for (uint32_t row = link->output_symbols.count;
         row--;) { /* globals come last, and are the better names */
        const struct symbol *symbol = &link->output_symbols.items[row];
        if (symbol->section != NO_ROW && symbol->size && symbol_is_named(symbol) &&
            listing->selection->whole_outputs[symbol->section])
            vector_push(&symbols[symbol->section],
                        (struct occupant){symbol->value, symbol->size, row, OCCUPANT_SYMBOL});
    }
    for (uint32_t output = 0; output < link->output_sections.count; output++) {
        tile_with_symbols(listing, output, &symbols[output]);
        vector_free(&symbols[output]);
    }
    free(symbols);
}

static uint64_t occupied_bytes(const struct link *link, const occupant_list *occupants)
{
    uint64_t bytes = 0;
    vector_each (occupant, occupants)
        bytes += occupant_is_folded(link, occupant) ? 0 : occupant->size;
    return bytes;
}

void address_map_make(struct address_map *map, const struct link *link, const struct selection *selection,
                      bool with_trivial)
{
    const struct listing listing = {link, selection,
                                    memory_zeroed(link->output_sections.count, sizeof(occupant_list))};
    *map = (struct address_map){.unaddressed_count = add_sections(&listing, with_trivial)};
    if (!link->inputs.count)
        add_symbols(&listing);
    vector_each (row, &selection->output_sections) {
        occupant_list *occupants = &listing.by_output[*row];
        if (selection->whole_outputs[*row] && link->inputs.count)
            add_spans(&listing, *row);
        sort_largest_first(occupant, occupants, occupant_is_folded(link, occupant) ? 0 : 1);
        sort_by_offset(occupants);
        if (occupants->count || selection->whole_outputs[*row])
            vector_push(&map->outputs,
                        (struct occupied_output){*row,
                                                 occupants->count ? occupied_bytes(link, occupants)
                                                                  : link->output_sections.items[*row].size,
                                                 *occupants});
    }
    sort_largest_first(occupied, &map->outputs,
                       output_has_address(link, occupied->output)
                           ? ~link->output_sections.items[occupied->output].address
                           : 0);
    free(listing.by_output);
}

void address_map_free(struct address_map *map)
{
    vector_each (occupied, &map->outputs)
        vector_free(&occupied->occupants);
    vector_free(&map->outputs);
}
