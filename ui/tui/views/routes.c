/* Where the rows of rows.h lead. */
#include "core/base/text.h"
#include "ui/tui/views/rows.h"
#include "ui/tui/views/views.h"

static bool defines_symbols(const struct input_section *section)
{
    return section->kind != SECTION_GROUP && section->first_symbol != NO_ROW;
}

static struct target open_section(const struct link *link, uint32_t row)
{
    const struct input_section *section = &link->sections.items[row];
    if (section_is_mergeable(section) && section->pool != NO_ROW &&
        pool_has_owners(&link->pools.items[section->pool]))
        return page_of(&pieces_page, section->pool, row);
    return page_of(defines_symbols(section) ? &section_symbols_page : NULL, row, NO_ROW);
}

/* Without inputs, symbols are all that can be told apart in a section. */
static struct target open_output(const struct link *link, uint32_t row)
{
    const bool has_pool = link->output_sections.items[row].bytes[SPAN_MERGED];
    return page_of(link->inputs.count || has_pool ? &contents_page : &output_symbols_page, row, NO_ROW);
}

struct target open_row(const struct page *page, const struct row *row)
{
    const struct link *link = page->scene->link;
    switch (row->kind) {
    case ROW_OUTPUT:
        return open_output(link, row->index);
    case ROW_SPAN_KIND:
        return page_of(&stretches_page, page->index, row->index);
    case ROW_SPAN:
        return page_of(page->detail == SPAN_PADDING ? NULL : &output_symbols_page, page->index, row->index);
    case ROW_SECTION:
        return open_section(link, row->index);
    case ROW_ARCHIVE:
        return page_of(&members_page, row->index, NO_ROW);
    case ROW_INPUT:
        return page_of(&input_sections_page, row->index, NO_ROW);
    case ROW_POOL:
        return page_of(&pieces_page, row->index, NO_ROW);
    default:
        return (struct target){0};
    }
}

struct target jump_to_row(enum view view, const struct page_type *type, uint32_t index, enum row_kind kind,
                          uint32_t row)
{
    return (struct target){.type = type,
                           .index = index,
                           .detail = NO_ROW,
                           .jumps = true,
                           .view = view,
                           .selects = true,
                           .selected = {.index = row, .kind = (uint8_t)kind}};
}

static struct target jump_to_input_of(const struct link *link, uint32_t section)
{
    return jump_to_row(VIEW_INPUTS, &input_sections_page, link->sections.items[section].input, ROW_SECTION,
                       section);
}

struct target jump_to_section(const struct link *link, uint32_t section)
{
    const uint32_t output = link->sections.items[section].output;
    return output == NO_ROW ? jump_to_input_of(link, section)
                            : jump_to_row(VIEW_SECTIONS, &contents_page, output, ROW_SECTION, section);
}

struct target show_in_inputs(const struct page *page, const struct row *row)
{
    const struct link *link = page->scene->link;
    const struct input_section *section = row_section(page, row);
    if (!section)
        return (struct target){.refusal = "This row comes from no one input"};
    return jump_to_input_of(link, (uint32_t)(section - link->sections.items));
}

struct target show_in_sections(const struct page *page, const struct row *row)
{
    const struct link *link = page->scene->link;
    const struct input_section *section = row_section(page, row);
    if (!section || section->output == NO_ROW)
        return (struct target){.refusal = "This row has no place in the output"};
    return jump_to_section(link, (uint32_t)(section - link->sections.items));
}

struct target jump_to_input(const struct link *link, uint32_t input)
{
    const struct input *inputs = link->inputs.items;
    uint32_t first = input;
    while (first && inputs[first - 1].member && text_equals(inputs[first - 1].file, inputs[input].file))
        first--;
    return jump_to_row(VIEW_INPUTS, inputs[input].member ? &members_page : &files_page, first, ROW_INPUT,
                       input);
}
