#include "core/analyze/diff/symbol_list.h"

#include "core/base/text.h"
#include "core/model/identity.h"

static uint64_t source_scope(const char *source)
{
    return source ? hash_string(path_base_name(source)) : 0;
}

static bool takes_space(const struct symbol *symbol)
{
    return symbol->size && symbol->section != NO_ROW && symbol_is_named(symbol);
}

static bool same_symbols(const struct link *link, const struct input_section *section,
                         const struct link *other_link, const struct input_section *partner)
{
    uint32_t other_row = partner->first_symbol;
    each_defined_symbol (row, link, section) {
        if (other_row == NO_ROW)
            return false;
        const struct symbol *symbol = &link->symbols.items[row];
        const struct symbol *other = &other_link->symbols.items[other_row];
        if (symbol->size != other->size || symbol->name_hash != other->name_hash)
            return false;
        other_row = other->next_in_section;
    }
    return other_row == NO_ROW;
}

/* True of nearly every section, which keeps the lists short. */
static bool has_nothing_new(const struct comparison *comparison, enum diff_side side, uint32_t row)
{
    const struct side *own = &comparison->sides[side];
    const struct side *other = &comparison->sides[other_side(side)];
    const struct input_section *section = &own->link->sections.items[row];
    const struct input_section *partner = partner_section(comparison, side, row);
    return partner && partner->prefix == section->prefix &&
           other->section_groups[own->section_partners[row]] == own->section_groups[row] &&
           same_symbols(own->link, section, other->link, partner);
}

static void list_section(const struct side *own, uint32_t section_row, struct listed_symbol listed,
                         symbol_list *list)
{
    const struct link *link = own->link;
    const struct input_section *section = &link->sections.items[section_row];
    listed.prefix = section->prefix;
    each_defined_symbol (row, link, section) {
        const struct symbol *symbol = &link->symbols.items[row];
        if (!takes_space(symbol))
            continue;
        listed.name = symbol->name;
        listed.identity = name_identity(symbol->name);
        listed.size = symbol->size;
        listed.location = hash_combine(hash_combine(1, section_row), symbol->value);
        listed.local = symbol->binding == BINDING_LOCAL;
        listed.after_lto = link->inputs.items[section->input].made_by_lto;
        if (listed.after_lto && own->section_owners) {
            const uint32_t owner = symbol_owner(link, symbol);
            listed.lacks_origin = owner == section->input;
            listed.scope = own->input_owners[owner];
            listed.owner = charged_owner(own, section_row, owner);
        }
        vector_push(list, listed);
    }
}

static void list_paired_inputs(const struct comparison *comparison, enum diff_side side, bool rest_is_listed,
                               symbol_list *list)
{
    const struct side *own = &comparison->sides[side];
    const bool in_output = comparison->diff->basis == DIFF_OF_OUTPUTS;
    vector_each (other, &own->other_sections) {
        const uint32_t row = *other;
        const struct input_section *section = &own->link->sections.items[row];
        if (section->first_symbol == NO_ROW || !(section->flags & FLAG_LOADED))
            continue;
        const bool is_unplaced =
            in_output && section->fate == FATE_UNKNOWN && section_has_content(own->link, section);
        if (is_unplaced ? rest_is_listed : own->section_groups[row] == NO_ROW)
            continue;
        if (has_nothing_new(comparison, side, row))
            continue;
        const struct listed_symbol listed = {
            .scope = own->input_owners[section->input],
            .group = own->section_groups[row],
            .owner = own->section_owners[row],
            .prefix_known = true,
            .doubtful = is_unplaced || (own->section_owners[row] == OWNER_UNKNOWN && !rest_is_listed),
            .weightless = in_output && section->fate != FATE_PLACED};
        list_section(own, row, listed, list);
    }
}

/* For a side whose inputs are held against the other's output. */
static void list_lone_inputs(struct comparison *comparison, enum diff_side side, symbol_list *list)
{
    const struct side *own = &comparison->sides[side];
    for (uint32_t row = 0; row < own->link->sections.count; row++) {
        const struct input_section *section = &own->link->sections.items[row];
        const bool linked = section->fate == FATE_PLACED || section->fate == FATE_FOLDED;
        if (!section_has_content(own->link, section) || (own->link->has_output && !linked))
            continue;
        const struct listed_symbol listed = {.scope =
                                                 source_scope(own->link->inputs.items[section->input].source),
                                             .group = linked ? own->output_groups[section->output] : NO_ROW,
                                             .owner = OWNER_UNKNOWN};
        list_section(own, row, listed, list);
    }
}

/* NO_ROW if the symbol is not wanted from this source. */
static uint32_t output_symbol_owner(const struct side *own, const struct symbol *symbol,
                                    enum symbol_source source)
{
    const struct link *link = own->link;
    if (symbol->exported != (source == FROM_EXPORTS) || symbol->section == NO_ROW || !symbol->size)
        return NO_ROW;
    const struct output_section *section = &link->output_sections.items[symbol->section];
    if (source != FROM_INPUTS_AND_REST)
        return OWNER_UNKNOWN;
    if (!section->span_count ||
        (!section->bytes[SPAN_UNKNOWN] && !section->bytes[SPAN_LINKER] && !link->map_path))
        return NO_ROW;
    const struct span *span = link_span_at(link, section, symbol->value);
    if (span->kind == SPAN_INPUT) /* an input that only the map knows has no symbols */
        return link->inputs.items[link->sections.items[span->row].input].kind == INPUT_MISSING
                   ? own->section_owners[span->row]
                   : NO_ROW;
    return span->kind == SPAN_UNKNOWN ? OWNER_UNKNOWN : span->kind == SPAN_LINKER ? OWNER_LINKER : NO_ROW;
}

static void list_output(const struct side *own, enum symbol_source source, symbol_list *list)
{
    const char *file = NULL;
    vector_each (symbol, &own->link->output_symbols) {
        if (symbol->type == SYMBOL_FILE)
            file = symbol->name;
        const uint32_t owner = output_symbol_owner(own, symbol, source);
        if (owner == NO_ROW || !takes_space(symbol))
            continue;
        const bool local = symbol->binding == BINDING_LOCAL;
        vector_push(list, (struct listed_symbol){
                              .name = symbol->name,
                              .identity = name_identity(symbol->name),
                              .size = symbol->size,
                              .scope = local ? source_scope(file) : 0,
                              .location = hash_combine(hash_combine(2, symbol->section), symbol->value),
                              .group = own->output_groups[symbol->section],
                              .owner = owner,
                              .prefix = own->link->output_sections.items[symbol->section].prefix,
                              .prefix_known = source != FROM_INPUTS_AND_REST,
                              .local = local});
    }
}

void list_symbols(struct comparison *comparison, enum diff_side side, enum symbol_source source,
                  symbol_list *list)
{
    if (comparison->diff->compared.owners)
        list_paired_inputs(comparison, side, source == FROM_INPUTS_AND_REST, list);
    else if (source == FROM_INPUTS)
        list_lone_inputs(comparison, side, list);
    if (source != FROM_INPUTS)
        list_output(&comparison->sides[side], source, list);
}
