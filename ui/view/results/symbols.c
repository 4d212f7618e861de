/* The last level of every tree: symbols, with what a profile says of each. */
#include "ui/view/results/details.h"
#include "ui/view/views.h"

static void add_defined_symbols(struct table *table, const struct input_section *section, bool gone)
{
    const struct link *link = table->scene->link;
    each_defined_symbol (row, link, section)
        table_add(table, ROW_SYMBOL, row, link->symbols.items[row].name, link->symbols.items[row].size)
            ->gone = gone;
}

/* `output` is NO_ROW for all sections, and `span` may be null. */
static void add_output_symbols(struct table *table, uint32_t output, const struct span *span)
{
    const struct link *link = table->scene->link;
    for (uint32_t row = 0; row < link->output_symbols.count; row++) {
        const struct symbol *symbol = &link->output_symbols.items[row];
        const bool is_repeated = symbol->exported && link->output.has_symbol_table;
        if (symbol->section == NO_ROW || is_repeated || !symbol_is_named(symbol))
            continue;
        if ((output == NO_ROW || symbol->section == output) &&
            (!span || symbol->value - span->offset < span->size))
            table_add(table, ROW_OUTPUT_SYMBOL, row, symbol->name, symbol->size);
    }
    if (!link->output.has_symbol_table)
        table->when_empty = "The output is stripped. Give the objects that were linked, or its symbols with "
                            "--debug-file.";
    else if (!link->inputs.count)
        table->when_empty = "No symbol lies here. Give the objects that were linked to see what fills it: "
                            "secmap app *.o";
    else
        table->when_empty = "No symbol of the output lies here.";
}

/* Aliases share their bytes, so no table of symbols has a total. */
static void fill_all_symbols(struct table *table)
{
    const struct link *link = table->scene->link;
    table->title = "all symbols";
    table->when_empty = "The inputs define no symbol.";
    table->sizes_overlap = true;
    if (!link->inputs.count)
        add_output_symbols(table, NO_ROW, NULL);
    vector_each (section, &link->sections)
        if (section_is_listed(link, section))
            add_defined_symbols(table, section, section_is_left_out(link, section));
}

static void fill_section_symbols(struct table *table)
{
    const struct input_section *section = &table->scene->link->sections.items[table->index];
    table->title = section->name;
    table->sizes_overlap = true;
    add_defined_symbols(table, section, false);
}

static void fill_output_symbols(struct table *table)
{
    const struct link *link = table->scene->link;
    const bool whole = table->detail == NO_ROW;
    table->title = whole ? link->output_sections.items[table->index].name : "symbols";
    table->sizes_overlap = true;
    add_output_symbols(table, table->index, whole ? NULL : &link->spans.items[table->detail]);
}

static struct value samples_value(const struct table *table, const struct row *row)
{
    if (!table->scene->profile)
        return BLANK;
    const struct samples *samples = profile_samples(table->scene->profile);
    const struct extent extent = row_extent(table, row);
    if (samples)
        return nonzero_value(extent.output == NO_ROW || !extent.size
                                 ? 0
                                 : samples_within(samples, extent.output, extent.offset, extent.size),
                             STYLE_HOT);
    const struct symbol_heat heat = profile_symbol_heat(table->scene->profile, row_symbol(table, row));
    return heat.heat == HEAT_COLD ? worded_value(0, heat_words[HEAT_COLD], STYLE_UNLIKELY)
                                  : nonzero_value(heat.samples, STYLE_HOT);
}

static struct value type_value(const struct table *table, const struct row *row)
{
    return text_value(symbol_type_word(row_symbol(table, row)), STYLE_FAINT);
}

static struct value binding_value(const struct table *table, const struct row *row)
{
    return text_value(symbol_binding_word(row_symbol(table, row)), STYLE_FAINT);
}

static const struct column symbol_columns[] = {
    {"Size", COLUMN_SIZE, 0, size_value},
    {"", COLUMN_BAR, 1, name_value},
    {"", COLUMN_MARK, 0, mark_value},
    {"Symbol", COLUMN_NAME, 0, name_value},
    {"Samples", COLUMN_COUNT, 0, samples_value},
    {"Address", COLUMN_ADDRESS, 2, address_value},
    {"Type", COLUMN_WORD, 4, type_value},
    {"Binding", COLUMN_WORD, 3, binding_value},
};

const struct table_type section_symbols_table = {COLUMNS(symbol_columns), .fill = fill_section_symbols,
                                                 LINK_ROWS, .related = show_in_inputs,
                                                 .related_label = "in Inputs"};

const struct table_type output_symbols_table = {COLUMNS(symbol_columns), .fill = fill_output_symbols,
                                                LINK_ROWS};

static const struct column all_symbol_columns[] = {
    {"Size", COLUMN_SIZE, 0, size_value},
    {"", COLUMN_BAR, 3, name_value},
    {"", COLUMN_MARK, 0, mark_value},
    {"Symbol", COLUMN_NAME, 0, name_value},
    {"Samples", COLUMN_COUNT, 0, samples_value},
    {"Output", COLUMN_PATH, 1, output_value},
    {"File", COLUMN_PATH, 2, file_value},
    {"Prefix", COLUMN_WORD, 4, prefix_value},
    {"Address", COLUMN_ADDRESS, 5, address_value},
    {"Binding", COLUMN_WORD, 6, binding_value},
};

const struct table_type all_symbols_table = {COLUMNS(all_symbol_columns), .fill = fill_all_symbols, LINK_ROWS,
                                             .related = show_in_inputs, .related_label = "in Inputs"};
