/* The Prefixes view: the table of families by prefixes, its cells, and the sections in each. */
#include "ui/tui/views/details.h"
#include "ui/tui/views/views.h"
#include "ui/tui/wording.h"

enum {
    ROW_FAMILY = ROW_OTHER,
    ROW_CELL
};

enum {
    LISTED_DESTINATIONS = 20
};

static const char without_families[] = "No section belongs to a family such as .text, .rodata or .data.";
static const struct page_type cell_sections_page, cell_outputs_page;

static const struct prefix_destination *destinations_of(const struct scene *scene,
                                                        const struct prefix_cell *cell)
{
    return cell->destination_count ? &scene->prefixes.destinations.items[cell->first_destination] : NULL;
}

static uint64_t cell_bytes(const struct scene *scene, const struct prefix_cell *cell)
{
    uint64_t bytes = cell->input_bytes;
    for (uint32_t i = 0; !cell->input_sections && i < cell->destination_count; i++)
        bytes += destinations_of(scene, cell)[i].bytes;
    return bytes;
}

static void fill_families(struct page *page)
{
    page->title = page->scene->link->inputs.count ? "input bytes by family" : "output bytes by family";
    page->when_empty = without_families;
    enum family last = FAMILIES;
    vector_each (cell, &page->scene->prefixes.cells) {
        if (cell->family != last)
            page_add(page, ROW_FAMILY, cell->family, family_words[cell->family], 0);
        page->rows.items[page->rows.count - 1].size += cell_bytes(page->scene, cell);
        last = cell->family;
    }
}

static struct value family_value(const struct page *page, const struct row *row, enum prefix prefix)
{
    vector_each (cell, &page->scene->prefixes.cells)
        if (cell->family == row->index && cell->prefix == prefix)
            return number_value(cell_bytes(page->scene, cell), prefix_style(prefix));
    /* These three columns stay even when they are empty, since that is worth seeing. */
    return text_value(prefix <= PREFIX_UNLIKELY ? "-" : NULL, STYLE_FAINT);
}

#define PREFIX_VALUE(name, prefix)                                                                           \
    static struct value name(const struct page *page, const struct row *row)                                 \
    {                                                                                                        \
        return family_value(page, row, prefix);                                                              \
    }

PREFIX_VALUE(plain_value, PREFIX_NONE)
PREFIX_VALUE(hot_value, PREFIX_HOT)
PREFIX_VALUE(unlikely_value, PREFIX_UNLIKELY)
PREFIX_VALUE(startup_value, PREFIX_STARTUP)
PREFIX_VALUE(exit_value, PREFIX_EXIT)
PREFIX_VALUE(split_value, PREFIX_SPLIT)
PREFIX_VALUE(unknown_value, PREFIX_UNKNOWN)

static void list_destinations(struct sheet *sheet, const struct scene *scene, const struct prefix_cell *cell)
{
    for (uint32_t i = 0; i < cell->destination_count && i < LISTED_DESTINATIONS; i++) {
        const struct prefix_destination *destination = &destinations_of(scene, cell)[i];
        sheet_list(sheet, "%s in %s", sheet_bytes(sheet, scene, destination->bytes),
                   scene->link->output_sections.items[destination->output].name);
    }
    append_remainder(sheet, cell->destination_count, LISTED_DESTINATIONS);
    append_bytes(sheet, scene, cell->folded_bytes, "folded");
    append_bytes(sheet, scene, cell->discarded_bytes, "discarded");
    append_bytes(sheet, scene, cell->unknown_bytes,
                 scene->link->has_output ? "not followed" : "not yet linked");
}

static void describe_family(const struct page *page, const struct row *row, struct sheet *sheet)
{
    vector_each (cell, &page->scene->prefixes.cells) {
        if (cell->family != row->index)
            continue;
        sheet_add(sheet, prefix_label(cell->prefix), "%s", "")->label_style =
            cell->prefix ? prefix_style(cell->prefix) : STYLE_FAINT;
        list_destinations(sheet, page->scene, cell);
    }
    if (!page->scene->link->inputs.count)
        sheet_add(
            sheet, "note",
            "Most linkers drop prefixes from the output. Give the objects that were linked to see them.")
            ->style = STYLE_DOUBT;
}

static struct target open_family(const struct page *page, const struct row *row)
{
    (void)page;
    return page_of(&cells_page, row->index, NO_ROW);
}

static const struct column family_columns[] = {
    {"Total", COLUMN_SIZE, 0, size_value},      {"", COLUMN_BAR, 6, bar_value},
    {"Family", COLUMN_WORD, 0, label_value},    {"plain", COLUMN_SIZE, 1, plain_value},
    {"hot", COLUMN_SIZE, 0, hot_value},         {"unlikely", COLUMN_SIZE, 1, unlikely_value},
    {"startup", COLUMN_SIZE, 3, startup_value}, {"exit", COLUMN_SIZE, 5, exit_value},
    {"split", COLUMN_SIZE, 2, split_value},     {"unknown", COLUMN_SIZE, 4, unknown_value},
};

const struct page_type families_page = {COLUMNS(family_columns), .fill = fill_families,
                                        .describe = describe_family, .open = open_family};

/* Of one family, or of all for FAMILY_NONE. */
static void fill_cells(struct page *page)
{
    const struct prefixes *prefixes = &page->scene->prefixes;
    page->title = page->index ? family_words[page->index] : "every family and prefix";
    page->when_empty = without_families;
    for (uint32_t row = 0; row < prefixes->cells.count; row++) {
        const struct prefix_cell *cell = &prefixes->cells.items[row];
        if (!page->index || cell->family == page->index)
            page_add(page, ROW_CELL, row, prefix_label(cell->prefix), cell_bytes(page->scene, cell));
    }
}

static const struct prefix_cell *cell_of(const struct page *page, const struct row *row)
{
    return &page->scene->prefixes.cells.items[row->index];
}

static struct value cell_bar_value(const struct page *page, const struct row *row)
{
    const enum style style = prefix_style(cell_of(page, row)->prefix);
    return text_value(NULL, style == STYLE_PLAIN ? STYLE_ACCENT : style);
}

static struct value cell_family_value(const struct page *page, const struct row *row)
{
    return text_value(page->index ? NULL : family_words[cell_of(page, row)->family], STYLE_PLAIN);
}

static struct value cell_prefix_value(const struct page *page, const struct row *row)
{
    return text_value(row->label, prefix_style(cell_of(page, row)->prefix));
}

static struct value sections_value(const struct page *page, const struct row *row)
{
    return nonzero_value(cell_of(page, row)->input_sections, STYLE_PLAIN);
}

static struct extent cell_extent(const struct page *page, const struct row *row)
{
    const struct prefix_destination *first = destinations_of(page->scene, cell_of(page, row));
    return (struct extent){first ? first->output : NO_ROW, 0, 0};
}

static struct value destination_value(const struct page *page, const struct row *row)
{
    const uint32_t output = cell_extent(page, row).output;
    return output == NO_ROW ? (struct value){0} : output_name_value(page->scene->link, output);
}

static struct value pages_value(const struct page *page, const struct row *row)
{
    return nonzero_value(cell_of(page, row)->has_pages ? cell_of(page, row)->pages : 0, STYLE_PLAIN);
}

static struct value ideal_value(const struct page *page, const struct row *row)
{
    return nonzero_value(cell_of(page, row)->has_pages ? cell_of(page, row)->ideal_pages : 0, STYLE_PLAIN);
}

static void describe_cell(const struct page *page, const struct row *row, struct sheet *sheet)
{
    const struct scene *scene = page->scene;
    const struct prefix_cell *cell = cell_of(page, row);
    sheet_add(sheet, "cell", "%s %s: %s", row->label, family_words[cell->family],
              sheet_bytes(sheet, scene, row->size))
        ->style = STYLE_STRONG;
    if (cell->input_sections)
        sheet_append(sheet, " in %s", counted_noun(&sheet->arena, cell->input_sections, "input section"));
    if (cell->has_pages && cell->pages)
        sheet_add(sheet, "pages", "it touches %s of %s; packed, it would take %s",
                  counted_noun(&sheet->arena, cell->pages, "page"),
                  size_words(&sheet->arena, scene->prefixes.page_size, false),
                  count_words(&sheet->arena, cell->ideal_pages));
    sheet_add(sheet, "fate", "%s", "");
    list_destinations(sheet, scene, cell);
}

static struct target open_cell(const struct page *page, const struct row *row)
{
    return page_of(cell_of(page, row)->input_sections ? &cell_sections_page : &cell_outputs_page, row->index,
                   NO_ROW);
}

static const struct column cell_columns[] = {
    {"Size", COLUMN_SIZE, 0, size_value},          {"", COLUMN_BAR, 5, cell_bar_value},
    {"Family", COLUMN_WORD, 0, cell_family_value}, {"Prefix", COLUMN_WORD, 0, cell_prefix_value},
    {"Sections", COLUMN_COUNT, 4, sections_value}, {"Mostly in", COLUMN_PATH, 1, destination_value},
    {"Pages", COLUMN_COUNT, 2, pages_value},       {"Ideal", COLUMN_COUNT, 3, ideal_value},
};

const struct page_type cells_page = {COLUMNS(cell_columns), .fill = fill_cells, .describe = describe_cell,
                                     .open = open_cell, .extent = cell_extent};

static void fill_cell_sections(struct page *page)
{
    const struct link *link = page->scene->link;
    const struct prefix_cell *cell = &page->scene->prefixes.cells.items[page->index];
    page->title = prefix_label(cell->prefix);
    for (uint32_t row = 0; row < link->sections.count; row++)
        if (prefix_cell_holds(cell, link, &link->sections.items[row]))
            add_section_row(page, row);
}

static const struct page_type cell_sections_page = {
    COLUMNS(section_list_columns), .fill = fill_cell_sections,
    .describe = describe_row,      .open = open_row,
    .extent = row_extent,          .related = show_in_sections,
    .related_label = "in Sections"};

static void fill_cell_outputs(struct page *page)
{
    const struct prefix_cell *cell = &page->scene->prefixes.cells.items[page->index];
    page->title = prefix_label(cell->prefix);
    for (uint32_t i = 0; i < cell->destination_count; i++) {
        const struct prefix_destination *destination = &destinations_of(page->scene, cell)[i];
        page_add(page, ROW_OUTPUT, destination->output,
                 page->scene->link->output_sections.items[destination->output].name, destination->bytes);
    }
}

static const struct column output_columns[] = {
    {"Size", COLUMN_SIZE, 0, size_value},
    {"", COLUMN_BAR, 1, bar_value},
    {"Output section", COLUMN_NAME, 0, name_value},
    {"Address", COLUMN_ADDRESS, 2, address_value},
};

static const struct page_type cell_outputs_page = {COLUMNS(output_columns), .fill = fill_cell_outputs,
                                                   .describe = describe_row, .open = open_row,
                                                   .extent = row_extent};
