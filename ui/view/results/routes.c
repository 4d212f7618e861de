/* Where the rows of rows.h lead. */
#include "core/base/text.h"
#include "core/model/origin.h"
#include "ui/view/results/rows.h"
#include "ui/view/views.h"

static bool defines_symbols(const struct input_section *section)
{
    return section->kind != SECTION_GROUP && section->first_symbol != NO_ROW;
}

static struct route open_section(const struct link *link, uint32_t row)
{
    const struct input_section *section = &link->sections.items[row];
    if (section_is_mergeable(section) && section->pool != NO_ROW &&
        pool_has_owners(&link->pools.items[section->pool]))
        return route_to(&pieces_table, section->pool, row);
    return route_to(defines_symbols(section) ? &section_symbols_table : NULL, row, NO_ROW);
}

/* Without inputs, symbols are all that can be told apart in a section. */
static struct route open_output(const struct link *link, uint32_t row)
{
    const bool has_pool = link->output_sections.items[row].bytes[SPAN_MERGED];
    return route_to(link->inputs.count || has_pool ? &contents_table : &output_symbols_table, row, NO_ROW);
}

struct route open_row(const struct table *table, const struct row *row)
{
    const struct link *link = table->scene->link;
    switch (row->kind) {
    case ROW_OUTPUT:
        return open_output(link, row->index);
    case ROW_SPAN_KIND:
        return route_to(&stretches_table, table->index, row->index);
    case ROW_SPAN:
        return route_to(table->detail == SPAN_PADDING ? NULL : &output_symbols_table, table->index,
                        row->index);
    case ROW_SECTION:
        return open_section(link, row->index);
    case ROW_ARCHIVE:
        return route_to(&members_table, row->index, NO_ROW);
    case ROW_INPUT:
        return route_to(&input_sections_table, row->index, NO_ROW);
    case ROW_POOL:
        return route_to(&pieces_table, row->index, NO_ROW);
    default:
        return (struct route){0};
    }
}

struct route jump_to_row(enum view view, const struct table_type *type, uint32_t index, enum row_kind kind,
                         uint32_t row)
{
    return (struct route){.type = type,
                          .index = index,
                          .detail = NO_ROW,
                          .jumps = true,
                          .view = view,
                          .selected_kind = (uint8_t)kind,
                          .selected = row};
}

static struct route jump_to_input_of(const struct link *link, uint32_t section)
{
    return jump_to_row(VIEW_INPUTS, &input_sections_table, section_owner(link, section), ROW_SECTION,
                       section);
}

struct route jump_to_section(const struct link *link, uint32_t section)
{
    const uint32_t output = link->sections.items[section].output;
    return output == NO_ROW ? jump_to_input_of(link, section)
                            : jump_to_row(VIEW_SECTIONS, &contents_table, output, ROW_SECTION, section);
}

struct route show_in_inputs(const struct table *table, const struct row *row)
{
    const struct link *link = table->scene->link;
    const struct input_section *section = row_section(table, row);
    if (!section)
        return (struct route){.refusal = "This row comes from no one input"};
    return jump_to_input_of(link, (uint32_t)(section - link->sections.items));
}

struct route show_in_sections(const struct table *table, const struct row *row)
{
    const struct link *link = table->scene->link;
    const struct input_section *section = row_section(table, row);
    if (!section || section->output == NO_ROW)
        return (struct route){.refusal = "This row has no place in the output"};
    return jump_to_section(link, (uint32_t)(section - link->sections.items));
}

struct route jump_to_input(const struct link *link, uint32_t input)
{
    const struct input *inputs = link->inputs.items;
    uint32_t first = input;
    while (first && inputs[first - 1].member && text_equals(inputs[first - 1].file, inputs[input].file))
        first--;
    return jump_to_row(VIEW_INPUTS, inputs[input].member ? &members_table : &files_table, first, ROW_INPUT,
                       input);
}
