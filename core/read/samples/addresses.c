#include "core/read/samples/addresses.h"

static bool is_in_memory(const struct output_section *section)
{
    return (section->flags & (FLAG_LOADED | FLAG_TLS)) == FLAG_LOADED && section->size &&
           range_fits(section->address, section->size, UINT64_MAX);
}

static void add_name(struct address_index *index, const struct symbol *symbol, uint32_t output,
                     uint64_t offset)
{
    const struct output_section *section = &index->link->output_sections.items[output];
    if (is_in_memory(section) && offset < section->size && symbol_is_named(symbol))
        vector_push(&index->names,
                    (struct symbol_range){symbol, section->address + offset,
                                          smaller_of(symbol->size, section->size - offset), output, NO_ROW});
}

/* Linker relaxation moves the symbols inside a section, so only one at its start is sure. */
static void add_input_names(struct address_index *index)
{
    const struct link *link = index->link;
    vector_each (section, &link->sections) {
        if (section->fate != FATE_PLACED && section->fate != FATE_FOLDED)
            continue;
        each_defined_symbol (row, link, section) {
            const struct symbol *symbol = &link->symbols.items[row];
            const bool is_missing = symbol->binding == BINDING_LOCAL || !link->output.has_symbol_table;
            if (is_missing && (!section->shrunk_by || (!symbol->value && symbol->size == section->size)))
                add_name(index, symbol, section->output, section->offset + symbol->value);
        }
    }
}

/* Of aliases, the one that perf shows comes first. */
static uint64_t preference(const struct symbol_range *range)
{
    const struct symbol *symbol = range->symbol;
    return (uint64_t)(range->size > 0) << 50 | (uint64_t)(symbol->binding != BINDING_WEAK) << 49 |
           (uint64_t)(symbol->binding == BINDING_GLOBAL) << 48 |
           (UINT16_MAX - smaller_of(strspn(symbol->name, "_"), UINT16_MAX)) << 32 |
           smaller_of(strlen(symbol->name), UINT32_MAX);
}

static uint64_t end_of_span(const struct link *link, uint32_t output, uint64_t address)
{
    const struct output_section *section = &link->output_sections.items[output];
    const struct span *span = link_span_at(link, section, address - section->address);
    return section->address + (span ? span->offset + span->size : section->size);
}

/* A label of assembly code has no size. Among data, a label is more often a mark such as __bss_start. */
static void extend_labels(struct address_index *index)
{
    uint64_t next = UINT64_MAX;
    for (uint32_t row = index->names.count; row--;) {
        struct symbol_range *name = &index->names.items[row];
        if (row + 1 < index->names.count && name[1].address != name->address)
            next = name[1].address;
        const uint64_t end = end_of_span(index->link, name->output, name->address);
        if (!name->size && (index->link->output_sections.items[name->output].flags & FLAG_CODE))
            name->size = smaller_of(next, end) - name->address;
    }
}

static unsigned warmth(const struct link *link, uint32_t section)
{
    const enum prefix prefix = prefix_heat(link->sections.items[section].prefix);
    return prefix == PREFIX_HOT ? 2 : prefix != PREFIX_UNLIKELY;
}

static void add_pieces(symbol_range_list *ranges, const struct link *link, const struct pool *pool)
{
    const struct output_section *output = &link->output_sections.items[pool->output];
    uint32_t last = NO_ROW;
    for (uint32_t i = 0; i < pool->copy_count && is_in_memory(output); i++) {
        const struct piece_copy copy = link->piece_copies.items[pool->first_copy + i];
        const struct piece *piece = &link->pieces.items[copy.piece];
        if (piece->fate != PIECE_STORED || !range_fits(piece->offset, piece->size, output->size))
            continue;
        if (copy.piece != last || !ranges->count)
            vector_push(ranges, (struct symbol_range){NULL, output->address + piece->offset, piece->size,
                                                      pool->output, copy.section});
        else if (warmth(link, copy.section) > warmth(link, ranges->items[ranges->count - 1].section))
            ranges->items[ranges->count - 1].section = copy.section;
        last = copy.piece;
    }
}

static void choose_ranges(struct address_index *index)
{
    symbol_range_list all = {0};
    vector_each (name, &index->names)
        vector_push(&all, *name);
    vector_each (pool, &index->link->pools)
        if (pool->basis == POOL_OBSERVED)
            add_pieces(&all, index->link, pool);
    sort_largest_first(range, &all, ~range->address);
    uint64_t end = 0;
    vector_each (range, &all) {
        if (!range->size || range->address < end)
            continue;
        vector_push(&index->ranges, *range);
        end = range->address + range->size;
    }
    vector_free(&all);
}

void address_index_make(struct address_index *index, const struct link *link)
{
    *index = (struct address_index){.link = link};
    for (uint32_t row = 0; row < link->output_sections.count; row++)
        if (is_in_memory(&link->output_sections.items[row]))
            vector_push(&index->outputs, (struct keyed_row){link->output_sections.items[row].address, row});
    sort_keyed_rows(index->outputs.items, index->outputs.count);
    vector_each (symbol, &link->output_symbols)
        if (symbol->section != NO_ROW)
            add_name(index, symbol, symbol->section, symbol->value);
    if (!link_has_local_symbols(link))
        add_input_names(index);
    sort_largest_first(name, &index->names, preference(name));
    sort_largest_first(name, &index->names, ~name->address);
    extend_labels(index);
    choose_ranges(index);
}

void address_index_free(struct address_index *index)
{
    vector_free(&index->outputs);
    vector_free(&index->names);
    vector_free(&index->ranges);
}

uint32_t address_index_output(const struct address_index *index, uint64_t address)
{
    const uint32_t after = count_through(index->outputs.items, index->outputs.count, key, address);
    if (!after)
        return NO_ROW;
    const uint32_t row = index->outputs.items[after - 1].row;
    const struct output_section *section = &index->link->output_sections.items[row];
    return address - section->address < section->size ? row : NO_ROW;
}

struct holder address_index_holder(const struct address_index *index, uint64_t address)
{
    const struct link *link = index->link;
    const uint32_t output = address_index_output(index, address);
    const struct output_section *section = &link->output_sections.items[output];
    const uint32_t after = count_through(index->ranges.items, index->ranges.count, address, address);
    const struct symbol_range *before = after ? &index->ranges.items[after - 1] : NULL;
    const bool is_named = before && before->output == output && address - before->address < before->size;
    const struct span *span =
        link_span_at(link, section, (is_named ? before->address : address) - section->address);
    struct holder holder = {.output = output,
                            .section = span && span->kind == SPAN_INPUT ? span->row : NO_ROW,
                            .is_data = !(section->flags & FLAG_CODE)};
    if (is_named) {
        holder.name = before->symbol ? before->symbol->name : NULL;
        holder.section = before->symbol ? holder.section : before->section;
        holder.address = before->address;
        holder.size = before->size;
        return holder;
    }
    holder.address = larger_of(section->address + (span ? span->offset : 0),
                               before && before->output == output ? before->address + before->size : 0);
    holder.size =
        smaller_of(end_of_span(link, output, address), index->ranges.items && after < index->ranges.count
                                                           ? index->ranges.items[after].address
                                                           : UINT64_MAX) -
        holder.address;
    return holder;
}

/* Between sections it is a span of its own, and within one it is what is left after a symbol. */
bool holder_is_padding(const struct link *link, const struct holder *holder)
{
    const struct output_section *output = &link->output_sections.items[holder->output];
    const struct span *span = link_span_at(link, output, holder->address - output->address);
    if (holder->name || !span || (span->kind == SPAN_MERGED && holder->section != NO_ROW))
        return false;
    return span->kind == SPAN_PADDING || (!holder->is_data && holder->size < CACHE_LINE &&
                                          holder->address > output->address + span->offset);
}
