#include "core/read/dwarf/addresses.h"

#include <ctype.h>

#include "core/base/memory.h"
#include "core/base/text.h"

enum {
    MOST_ALIASES = 256 /* that are looked at: --icf can put thousands at one address */
};

#define NOT_LOADED UINT64_MAX

/* Returns the address of each section, counted from `first`. */
static uint64_t *add_sections(struct debug_addresses *map, const struct debug_sections *sections,
                              uint32_t first, uint32_t count)
{
    const struct link *link = map->link;
    uint64_t *addresses = memory_zeroed(count, sizeof *addresses);
    uint32_t loaded = 0;
    for (uint32_t row = first; row < first + count; row++) {
        const struct output_section *output = link->has_output ? &link->output_sections.items[row] : NULL;
        const uint64_t flags = output ? output->flags : link->sections.items[row].flags;
        uint64_t address = NOT_LOADED;
        if ((flags & FLAG_LOADED) && output && !sections->addresses)
            address = output->address;
        else if ((flags & FLAG_LOADED) && loaded < sections->address_count)
            address = sections->addresses[loaded++];
        addresses[row - first] = address;
        const uint64_t size = output ? output->size : link->sections.items[row].size;
        if (address != NOT_LOADED && !(flags & FLAG_TLS) && size)
            vector_push(&map->sections,
                        (struct loaded_section){address, size, row, flags & FLAG_CODE, false});
    }
    return addresses;
}

static void sort_sections(struct debug_addresses *map)
{
    sort_largest_first(section, &map->sections, ~section->address);
    struct loaded_section *furthest = NULL;
    vector_each (section, &map->sections) {
        if (furthest && section->address - furthest->address < furthest->size)
            section->is_overlaid = furthest->is_overlaid = true;
        if (!furthest || section->address + section->size > furthest->address + furthest->size)
            furthest = section;
    }
}

void debug_addresses_build(struct debug_addresses *map, const struct link *link, const struct input *input,
                           const struct debug_sections *sections)
{
    const enum machine machine = input ? input->machine : link->output.machine;
    *map = (struct debug_addresses){.link = link,
                                    .symbols = input ? link->symbols.items : link->output_symbols.items,
                                    .tls_address = link->output.tls_address,
                                    .code_mask = machine == MACHINE_ARM ? ~UINT64_C(1) : UINT64_MAX,
                                    .names_statics = input || link_has_local_symbols(link),
                                    .keeps_offsets = link->output.linker == LINKER_GOLD};
    const uint32_t first = input ? input->first_section : 0;
    uint64_t *addresses =
        add_sections(map, sections, first, input ? input->section_count : link->output_sections.count);
    sort_sections(map);
    const uint32_t first_symbol = input ? input->first_symbol : 0;
    const uint32_t end = first_symbol + (input ? input->symbol_count : link->output_symbols.count);
    for (uint32_t row = first_symbol; row < end; row++) {
        const struct symbol *symbol = &map->symbols[row];
        if (symbol->section != NO_ROW && symbol_is_named(symbol) &&
            addresses[symbol->section - first] != NOT_LOADED)
            vector_push(&map->symbols_by_address,
                        (struct keyed_row){addresses[symbol->section - first] + symbol->value, row});
    }
    sort_keyed_rows(map->symbols_by_address.items, map->symbols_by_address.count);
    free(addresses);
}

void debug_addresses_free(struct debug_addresses *map)
{
    vector_free(&map->sections);
    vector_free(&map->symbols_by_address);
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* Whether the word at `at` is a whole part of the symbol: between dots, as in count.0, f.count and f.cold,
 * or after its length, as in _ZL5count. Some formats put an underscore in front of every symbol. */
static bool is_whole_part(const char *symbol, const char *at, size_t length)
{
    if (at == symbol || !is_word_character(at[-1]) || (at == symbol + 1 && symbol[0] == '_'))
        return !is_word_character(at[length]);
    for (; length; length /= 10)
        if (at == symbol || *--at != (char)('0' + length % 10))
            return false;
    return true;
}

/* GCC gives no linker's name for what is local to a unit, so `name` may be f<int>, ~T or operator(). */
static bool stands_for(const char *symbol, const char *name)
{
    if (text_equals(symbol, name))
        return true;
    name += name[0] == '~';
    const size_t length = strcspn(name, "<");
    if (text_starts_with(name, "operator") && !is_word_character(name[strlen("operator")]))
        return text_starts_with(symbol, "_Z");
    const char *end = symbol + strlen(symbol);
    for (const char *at = symbol; length && (at = memmem(at, (size_t)(end - at), name, length)); at++)
        if (is_whole_part(symbol, at, length))
            return true;
    return false;
}

const struct symbol *debug_addresses_symbol(const struct debug_addresses *map, uint64_t address,
                                            const char *name, bool is_tls)
{
    const keyed_list *list = &map->symbols_by_address;
    address += is_tls ? map->tls_address : 0;
    const uint32_t first = first_key_from(list->items, list->count, address);
    for (uint32_t at = first;
         name && at < list->count && at - first < MOST_ALIASES && list->items[at].key == address; at++) {
        const struct symbol *symbol = &map->symbols[list->items[at].row];
        if ((symbol->type == SYMBOL_TLS) == is_tls && stands_for(symbol->name, name))
            return symbol;
    }
    return NULL;
}

const struct loaded_section *debug_addresses_section(const struct debug_addresses *map, uint64_t address,
                                                     uint64_t size)
{
    const uint32_t count = count_through(map->sections.items, map->sections.count, address, address);
    const struct loaded_section *section = count ? &map->sections.items[count - 1] : NULL;
    return section && !section->is_overlaid && range_fits(address - section->address, size, section->size)
               ? section
               : NULL;
}
