/* Families by prefixes: the table, its cells, and what they mean for the pages that hot bytes touch. */
#include "core/analyze/lacking_inputs.h"
#include "ui/view/results/details.h"
#include "ui/view/results/results.h"
#include "ui/view/views.h"

static const char without_families[] = "No section belongs to a family such as .text, .rodata or .data.";

static const struct prefix_destination *destination_of(const struct scene *scene,
                                                       const struct prefix_cell *cell, uint32_t index)
{
    return &scene->prefixes->destinations.items[cell->first_destination + index];
}

static uint64_t cell_bytes(const struct scene *scene, const struct prefix_cell *cell)
{
    uint64_t bytes = cell->input_bytes;
    for (uint32_t i = 0; !cell->input_sections && i < cell->destination_count; i++)
        bytes += destination_of(scene, cell, i)->bytes;
    return bytes;
}

/* ".text (1.00 KiB), discarded (12 B)", or only a name if all went one way. */
static const char *destinations_text(const struct scene *scene, struct arena *arena,
                                     const struct prefix_cell *cell)
{
    const uint32_t shown =
        (uint32_t)smaller_of(cell->destination_count, on_screen(scene) ? LISTED_ON_SCREEN : scene->limit);
    ranked_list shares = {0};
    uint64_t rest = 0;
    for (uint32_t i = 0; i < cell->destination_count; i++) {
        const struct prefix_destination *destination = destination_of(scene, cell, i);
        if (i < shown)
            vector_push(&shares, (struct ranked){scene->link->output_sections.items[destination->output].name,
                                                 destination->bytes});
        else
            rest += destination->bytes;
    }
    const struct ranked others[] = {{count_phrase(arena, cell->destination_count - shown, "other"), rest},
                                    {"folded", cell->folded_bytes},
                                    {"discarded", cell->discarded_bytes},
                                    {"unknown", cell->unknown_bytes}};
    for (size_t i = 0; i < COUNT_OF(others) && scene->link->has_output; i++)
        if (others[i].bytes)
            vector_push(&shares, others[i]);
    const char **parts = (const char **)arena_allocate(arena, shares.count, sizeof *parts);
    for (uint32_t i = 0; i < shares.count; i++)
        parts[i] = shares.count == 1
                       ? shares.items[i].name
                       : arena_format(arena, "%s (%s)", shares.items[i].name,
                                      format_size(shares.items[i].bytes, scene->exact_sizes).text);
    const char *text = list_phrase(arena, parts, shares.count);
    vector_free(&shares);
    return text;
}

static void fill_families(struct table *table)
{
    table->title = table->scene->link->inputs.count ? "input bytes by family" : "output bytes by family";
    table->when_empty = without_families;
    for (enum family family = FAMILY_NONE; family < FAMILIES; family++) {
        /* The first three columns stay even when they are empty, since that is worth seeing. */
        const struct value none = text_value("-", STYLE_FAINT);
        struct value values[MAX_COLUMNS] = {none, none, none};
        struct row *row = NULL;
        vector_each (cell, &table->scene->prefixes->cells) {
            if (cell->family != family)
                continue;
            values[cell->prefix] = number_value(cell_bytes(table->scene, cell), prefix_style(cell->prefix));
            row = row ? row : table_add(table, ROW_OTHER, family, family_words[family], 0);
            row->size += values[cell->prefix].number;
        }
        if (row)
            table_store_values(table, values);
    }
}

static void describe_family(const struct table *table, const struct row *row, struct sheet *sheet)
{
    vector_each (cell, &table->scene->prefixes->cells) {
        if (cell->family != row->index)
            continue;
        sheet_fact(sheet, prefix_label(cell->prefix), "%s",
                   size_phrase(sheet, cell_bytes(table->scene, cell)))
            ->label_style = cell->prefix ? prefix_style(cell->prefix) : STYLE_FAINT;
        const char *destinations = destinations_text(table->scene, &sheet->arena, cell);
        sheet_append(sheet, "%s%s", *destinations ? ": " : "", destinations);
    }
    if (!table->scene->link->inputs.count)
        sheet_fact(sheet, "note", "Add the objects to see the prefixes that the linker merged away.")->style =
            STYLE_WARNING;
}

static struct route open_family(const struct table *table, const struct row *row)
{
    (void)table;
    return route_to(&cells_table, row->index, NO_ROW);
}

/* The stored ones are in the order of enum prefix. */
static const struct column family_columns[] = {
    {"Total", COLUMN_SIZE, 0, bytes_value},  {"", COLUMN_BAR, 6, NULL},
    {"Family", COLUMN_WORD, 0, label_value}, {"plain", COLUMN_SIZE, 1, NULL},
    {"hot", COLUMN_SIZE, 0, NULL},           {"unlikely", COLUMN_SIZE, 1, NULL},
    {"startup", COLUMN_SIZE, 3, NULL},       {"exit", COLUMN_SIZE, 5, NULL},
    {"split", COLUMN_SIZE, 2, NULL},         {"unknown", COLUMN_SIZE, 4, NULL}};

const struct table_type families_table = {COLUMNS(family_columns), .fill = fill_families,
                                          .describe = describe_family, .open = open_family};

/* Of one family, or of all for FAMILY_NONE. */
static void fill_cells(struct table *table)
{
    const struct scene *scene = table->scene;
    table->title = table->index ? family_words[table->index] : "every family and prefix";
    table->when_empty = without_families;
    table->limit = UINT32_MAX;
    enum family last = FAMILY_NONE;
    for (uint32_t row = 0; row < scene->prefixes->cells.count; row++) {
        const struct prefix_cell *cell = &scene->prefixes->cells.items[row];
        if ((table->index && cell->family != table->index) || (!cell->prefix && !cell_bytes(scene, cell)))
            continue;
        const enum style style = on_screen(scene)       ? STYLE_PLAIN
                                 : cell->family == last ? STYLE_FAINT
                                                        : STYLE_STRONG;
        table_add(table, ROW_OTHER, row, prefix_label(cell->prefix), cell_bytes(scene, cell))->item = cell;
        table_store(table, text_value(table->index ? NULL : family_words[cell->family], style),

                    nonzero_value(cell->input_sections, STYLE_PLAIN),
                    cell->destination_count
                        ? output_name_value(scene->link, destination_of(scene, cell, 0)->output)
                        : BLANK,
                    value_if(cell->has_pages, plain_number(cell->pages)),
                    value_if(cell->has_pages, plain_number(cell->ideal_pages)),
                    plain_text(destinations_text(scene, table->arena, cell)));
        last = cell->family;
    }
}

static struct value cell_prefix_value(const struct table *table, const struct row *row)
{
    return text_value(row->label, prefix_style(table->scene->prefixes->cells.items[row->index].prefix));
}

static struct extent cell_extent(const struct table *table, const struct row *row)
{
    const struct prefix_cell *cell = row->item;
    return (struct extent){cell->destination_count ? destination_of(table->scene, cell, 0)->output : NO_ROW,
                           0, 0};
}

static void describe_cell(const struct table *table, const struct row *row, struct sheet *sheet)
{
    const struct prefix_cell *cell = row->item;
    sheet_fact(sheet, "cell", "%s %s: %s", row->label, family_words[cell->family],
               size_phrase(sheet, row->size))
        ->style = STYLE_STRONG;
    if (cell->input_sections)
        sheet_append(sheet, " in %s", count_phrase(&sheet->arena, cell->input_sections, "input section"));
    if (cell->has_pages && cell->pages)
        sheet_fact(sheet, "pages", "it touches %s of %s; packed, it would need %s",
                   count_phrase(&sheet->arena, cell->pages, "page"),
                   size_phrase(sheet, table->scene->prefixes->page_size),
                   format_count(cell->ideal_pages).text);
    if (table->scene->link->has_output)
        sheet_fact(sheet, "went to", "%s", destinations_text(table->scene, &sheet->arena, cell));
}

static struct route open_cell(const struct table *table, const struct row *row)
{
    const bool has_inputs = table->scene->prefixes->cells.items[row->index].input_sections;
    return route_to(has_inputs ? &cell_sections_table : &cell_outputs_table, row->index, NO_ROW);
}

static const struct column cell_columns[] = {
    {"Size", COLUMN_SIZE, 0, bytes_value},     {"", COLUMN_BAR, 5, cell_prefix_value},
    {"Family", COLUMN_WORD, 0, NULL},          {"Prefix", COLUMN_WORD, 0, cell_prefix_value},
    {"Inputs", COLUMN_COUNT, 4, NULL},         {"Mostly in", COLUMN_PATH, 1, NULL},
    {"Pages", COLUMN_COUNT, 2, NULL},          {"Fewest", COLUMN_COUNT, 3, NULL},
    {"Went to", COLUMN_WORD, PRINT_ONLY, NULL}};

const struct table_type cells_table = {
    COLUMNS(cell_columns),
    .fill = fill_cells,
    .describe = describe_cell,
    .open = open_cell,
    .extent = cell_extent,
    .printed = {"Family", "Prefix", "Inputs", "Size", "Pages", "Fewest", "Went to"}};

static void add_gain(struct sheet *sheet, const struct prefixes *prefixes, enum domain domain)
{
    const struct page_count hot = prefixes->hot_pages[domain];
    if (!hot.pages)
        return;
    const struct paging paging = paging_of(sheet->scene->link, prefixes->page_size);
    const struct page_need need = samples_count_pages(&prefixes->hot_ranges[domain], paging).of[SHARE_ALL];
    sheet_line(sheet, STYLE_PLAIN, "Hot %s touches %s%s of %s", domain_noun(domain),
               need.least_pages < need.pages ? "up to " : "", count_phrase(&sheet->arena, hot.pages, "page"),
               size_phrase(sheet, prefixes->page_size));
    const char *cure = hot.packed_pages >= hot.pages        ? "aligned to a page"
                       : hot.packed_pages > hot.ideal_pages ? "packed and aligned to a page"
                                                            : "packed";
    if (hot.pages > hot.ideal_pages)
        sheet_append(sheet, "; %s, it would need %s.", cure, format_count(hot.ideal_pages).text);
    else
        sheet_append(sheet, "; packing it would save none.");
    add_alignment_advice(sheet, &need, paging);
}

static void add_mixed_pool(struct sheet *sheet, const struct mixed_pool *mix)
{
    const struct pool *pool = &sheet->scene->link->pools.items[mix->pool];
    sheet_line(sheet, STYLE_PLAIN, "Hot and unlikely %s share a pool in %s: %s hot",
               pool_contents(&sheet->arena, pool), pool->name, size_phrase(sheet, mix->hot_bytes));
    if (mix->both_bytes)
        sheet_append(sheet, " (%s unlikely too)", size_phrase(sheet, mix->both_bytes));
    sheet_append(sheet, ", %s unlikely.", size_phrase(sheet, mix->unlikely_bytes));
}

void describe_prefixes(struct sheet *sheet)
{
    const struct link *link = sheet->scene->link;
    const struct prefixes *prefixes = sheet->scene->prefixes;
    struct table table = sheet_open(sheet, &cells_table, FAMILY_NONE);
    sheet_add_table(sheet, &table);
    sheet->wants_gap = true;
    bool has_hot = false;
    vector_each (cell, &prefixes->cells)
        has_hot |= cell->prefix == PREFIX_HOT;
    const char *lacking = link->inputs.count ? lacking_inputs(link) : NULL;
    if (!has_hot)
        sheet_line(sheet, STYLE_PLAIN, "%s",
                   !link->inputs.count ? "No output section has the prefix hot."
                   : lacking           ? "These files do not show whether any section is hot."
                                       : "No section is hot.");
    add_gain(sheet, prefixes, DOMAIN_TEXT);
    add_gain(sheet, prefixes, DOMAIN_DATA);
    vector_each (mix, &prefixes->mixed_pools)
        add_mixed_pool(sheet, mix);
    if (!link->has_output)
        sheet_line(sheet, STYLE_FAINT, "Add the linked file to see where each went, and the pages.");
    else if (!link->inputs.count)
        sheet_line(sheet, STYLE_FAINT, "Add the objects to see the prefixes that the linker merged away.");
    if (lacking)
        sheet_line(sheet, STYLE_FAINT, "%s", lacking);
}
