#include "core/place/symbol_sizes.h"

#include "core/base/hash.h"
#include "core/base/sort.h"
#include "core/model/linkers.h"
#include "core/place/image/location.h"

static struct number_table index_placed_symbols(const struct link *link)
{
    struct number_table by_location = {0};
    vector_each (section, &link->sections) {
        if (section->fate != FATE_PLACED)
            continue;
        each_defined_symbol (row, link, section)
            if (link->symbols.items[row].size)
                *number_table_slot(
                    &by_location,
                    location_at(section->output, section->offset + link->symbols.items[row].value)) = row;
    }
    return by_location;
}

static keyed_list sort_sizable_symbols(const struct link *link)
{
    keyed_list sorted = {0};
    for (uint32_t row = 0; row < link->output_symbols.count; row++) {
        const struct symbol *symbol = &link->output_symbols.items[row];
        if (symbol->section != NO_ROW && symbol_is_named(symbol) && symbol->type != SYMBOL_LABEL)
            vector_push(&sorted, (struct keyed_row){location_at(symbol->section, symbol->value), row});
    }
    sort_keyed_rows(sorted.items, sorted.count);
    return sorted;
}

static uint64_t room_after(const struct link *link, const keyed_list *sorted, const struct keyed_row *entry)
{
    const struct symbol *symbol = &link->output_symbols.items[entry->row];
    const struct span *span =
        link_span_at(link, &link->output_sections.items[symbol->section], symbol->value);
    const uint32_t next = first_key_from(sorted->items, sorted->count, entry->key + 1);
    if (!span || symbol->value - span->offset >= span->size || span->kind == SPAN_PADDING)
        return 0;
    return smaller_of(span->offset + span->size - symbol->value,
                      next < sorted->count ? sorted->items[next].key - entry->key : UINT64_MAX);
}

void link_size_output_symbols(struct link *link)
{
    if (!format_traits_of(link)->symbols_lack_sizes || !link->output_symbols.count)
        return;
    struct number_table placed = index_placed_symbols(link);
    keyed_list sorted = sort_sizable_symbols(link);
    vector_each (entry, &sorted) {
        struct symbol *symbol = &link->output_symbols.items[entry->row];
        const uint32_t own = number_table_find(&placed, entry->key);
        if (own != NO_ROW)
            symbol->size = link->symbols.items[own].size;
        else if (!symbol->size && link->output.has_symbol_table)
            symbol->size = room_after(link, &sorted, entry);
    }
    number_table_free(&placed);
    vector_free(&sorted);
}
