/* On some targets code does not name a symbol, but an entry of a table of its own object, which does: see
 * `entry_size` in arch.h. Linkers drop, share and bypass the entries, so only the symbol is worth following.
 */
#include "core/base/sort.h"
#include "core/place/verify/section_buffer.h"

static const struct relocation_list *relocations_of_table(struct section_buffer *buffer,
                                                          const struct link *link,
                                                          const struct input_section *table)
{
    struct loaded_table *tables = buffer->tables;
    if (tables[0].section != table) {
        const struct loaded_table older = tables[1];
        tables[1] = tables[0];
        tables[0] = older;
    }
    if (tables[0].section != table) {
        tables[0].section = table;
        relocations_read(link, table, &tables[0].relocations);
        add_stored_addends(buffer->arch, table, buffer->view.big_endian, &tables[0].relocations);
    }
    return &tables[0].relocations;
}

void add_stored_addends(const struct arch *arch, const struct input_section *section, bool big_endian,
                        struct relocation_list *relocations)
{
    if (!arch->word_with_stored_addend)
        return;
    vector_each (relocation, relocations) {
        const uint8_t *word = bytes_at(section_bytes(section), relocation->offset, 4);
        if (word && relocation->type == arch->word_with_stored_addend)
            relocation->addend += sign_extend(load_unsigned(word, 4, big_endian), 32);
    }
}

/* An entry that holds no address gives its number as the addend. */
static void pass_entry(struct section_buffer *buffer, const struct link *link, struct relocation *relocation)
{
    const struct symbol *symbol =
        relocation->symbol == NO_ROW ? NULL : &link->symbols.items[relocation->symbol];
    if (!symbol || symbol->binding != BINDING_LOCAL || symbol->section == NO_ROW)
        return;
    const struct input_section *table = &link->sections.items[symbol->section];
    const uint32_t type = buffer->arch->type_past_entry(&buffer->view, relocation, table->name);
    const uint64_t offset = symbol->value + relocation->addend;
    const unsigned size = buffer->view.is_64 ? 8 : 4;
    const uint8_t *word = bytes_at(section_bytes(table), offset, size);
    if (!type || !word)
        return;
    const struct relocation_list *list = relocations_of_table(buffer, link, table);
    const uint32_t at = count_below(list->items, list->count, offset, offset);
    const struct relocation *filler =
        at < list->count && list->items[at].offset == offset ? &list->items[at] : NULL;
    const bool is_address = filler && arch_rule(buffer->arch, filler->type).form == FORM_ABSOLUTE;
    vector_push(&buffer->entry_uses, (struct entry_use){offset, symbol->section,
                                                        (uint32_t)(relocation - buffer->relocations.items)});
    relocation->type = type;
    relocation->symbol = is_address ? filler->symbol : NO_ROW;
    relocation->addend = is_address ? filler->addend : load_unsigned(word, size, buffer->view.big_endian);
}

void section_buffer_pass_entries(struct section_buffer *buffer, const struct link *link)
{
    entry_use_list *uses = &buffer->entry_uses;
    vector_each (relocation, &buffer->relocations)
        pass_entry(buffer, link, relocation);
    vector_each (use, uses)
        buffer->view.own_entry_count += use->table == buffer->view.row;
    if (buffer->view.own_entry_count)
        sort_largest_first(use, uses, use->table == buffer->view.row ? ~use->offset : 0);
    buffer->view.own_entries = uses->items;
}
