/* The Sections view: output sections, and what fills each. */
#include "core/base/text.h"
#include "ui/view/results/details.h"
#include "ui/view/views.h"

static void add_output(struct table *table, uint32_t row)
{
    const struct output_section *output = &table->scene->link->output_sections.items[row];
    table_add(table, ROW_OUTPUT, row, output->name, output->size);
}

static void fill_outputs(struct table *table)
{
    const struct link *link = table->scene->link;
    table->title = link->has_output ? path_base_name(link->output.path) : "no output";
    table->when_empty = link->has_output
                            ? "This file has no section headers. Give the file as the linker wrote it."
                            : "Only inputs were given. Add the linked file to see where they went: "
                              "secmap app *.o";
    for (uint32_t row = 0; row < link->output_sections.count; row++)
        add_output(table, row);
}

static void fill_cell_outputs(struct table *table)
{
    const struct prefixes *prefixes = table->scene->prefixes;
    const struct prefix_cell *cell = &prefixes->cells.items[table->index];
    table->title = prefix_label(cell->prefix);
    for (uint32_t i = 0; i < cell->destination_count; i++)
        add_output(table, prefixes->destinations.items[cell->first_destination + i].output);
}

static struct value inputs_value(const struct table *table, const struct row *row)
{
    return nonzero_value(table->scene->contributions->outputs[row->index].kept_sections, STYLE_PLAIN);
}

static struct value hot_value(const struct table *table, const struct row *row)
{
    return nonzero_value(table->scene->contributions->outputs[row->index].by_prefix[PREFIX_HOT], STYLE_HOT);
}

static struct value unlikely_value(const struct table *table, const struct row *row)
{
    return nonzero_value(table->scene->contributions->outputs[row->index].by_prefix[PREFIX_UNLIKELY],
                         STYLE_UNLIKELY);
}

static struct value unknown_value(const struct table *table, const struct row *row)
{
    const struct link *link = table->scene->link;
    return nonzero_value(link->inputs.count ? link->output_sections.items[row->index].bytes[SPAN_UNKNOWN] : 0,
                         STYLE_WARNING);
}

static const struct column output_columns[] = {
    {"Size", COLUMN_SIZE, 0, size_value},
    {"", COLUMN_SHARE, 6, NULL},
    {"", COLUMN_BAR, 1, name_value},
    {"", COLUMN_MARK, 0, mark_value},
    {"Section", COLUMN_NAME, 0, name_value},
    {"Hot", COLUMN_SIZE, 2, hot_value},
    {"Unlikely", COLUMN_SIZE, 3, unlikely_value},
    {"Unknown", COLUMN_SIZE, 7, unknown_value},
    {"Inputs", COLUMN_COUNT, 5, inputs_value},
    {"Address", COLUMN_ADDRESS, 4, address_value},
    {"Align", COLUMN_COUNT, 8, alignment_value},
};

const struct table_type outputs_table = {COLUMNS(output_columns), .fill = fill_outputs, LINK_ROWS};
const struct table_type cell_outputs_table = {COLUMNS(output_columns), .fill = fill_cell_outputs, LINK_ROWS};

static void add_pools(struct table *table, const struct output_section *output)
{
    const struct link *link = table->scene->link;
    struct number_table rows = {0};
    for (uint32_t i = 0; i < output->span_count; i++) {
        const struct span *span = &link->spans.items[output->first_span + i];
        if (span->kind != SPAN_MERGED)
            continue;
        uint32_t *row = number_table_slot(&rows, span->row);
        if (*row == NO_ROW) {
            *row = table->rows.count;
            table_add(table, ROW_POOL, span->row,
                      link->pools.items[span->row].is_strings ? "(merged strings)" : "(merged constants)", 0);
        }
        table->rows.items[*row].size += span->size;
    }
    number_table_free(&rows);
}

/* The bars add up to the output section, so only a placed section has one. */
static void fill_contents(struct table *table)
{
    const struct link *link = table->scene->link;
    const struct output_section *output = &link->output_sections.items[table->index];
    table->title = output->name;
    table->when_empty = "This section is empty.";
    add_pools(table, output);
    for (enum span_kind kind = SPAN_LINKER; kind < SPAN_KINDS; kind++)
        if (output->bytes[kind])
            table_add(table, ROW_SPAN_KIND, kind, span_labels[kind], output->bytes[kind]);
    for (uint32_t row = 0; row < link->sections.count; row++) {
        const struct input_section *section = &link->sections.items[row];
        if (section->output != table->index || !section_is_listed(link, section))
            continue;
        struct row *added = add_section_row(table, row);
        if (section->fate != FATE_PLACED)
            added->size = 0;
    }
}

static struct value unusual_fate_value(const struct table *table, const struct row *row)
{
    const struct input_section *section = row_section(table, row);
    return section && section->fate != FATE_PLACED ? fate_value(table, row) : BLANK;
}

static const struct column content_columns[] = {
    {"Size", COLUMN_SIZE, 0, size_value},
    {"", COLUMN_SHARE, 7, NULL},
    {"", COLUMN_BAR, 2, name_value},
    {"", COLUMN_MARK, 0, mark_value},
    {"Input section", COLUMN_NAME, 0, name_value},
    {"File", COLUMN_PATH, 1, file_value},
    {"Prefix", COLUMN_WORD, 4, prefix_value},
    {"Fate", COLUMN_WORD, 5, unusual_fate_value},
    {"Address", COLUMN_ADDRESS, 3, address_value},
    {"Align", COLUMN_COUNT, 8, alignment_value},
    {"Evidence", COLUMN_WORD, 6, evidence_value},
};

const struct table_type contents_table = {
    COLUMNS(content_columns), .fill = fill_contents,     .describe = describe_row,    .open = open_row,
    .extent = row_extent,     .related = show_in_inputs, .related_label = "in Inputs"};

/* A stretch is told by the input section next to it, and for padding that is the one whose alignment asks
 * for it. */
static const char *stretch_label(struct table *table, const struct output_section *output, uint32_t place)
{
    const struct link *link = table->scene->link;
    if (place + 1 == output->span_count)
        return "(the end)";
    const struct span *next = &link->spans.items[output->first_span + place + 1];
    return next->kind == SPAN_INPUT ? link->sections.items[next->row].name : span_labels[next->kind];
}

static void fill_stretches(struct table *table)
{
    const struct link *link = table->scene->link;
    const struct output_section *output = &link->output_sections.items[table->index];
    table->title = span_labels[table->detail];
    for (uint32_t place = 0; place < output->span_count; place++) {
        const struct span *span = &link->spans.items[output->first_span + place];
        if (span->kind == table->detail)
            table_add(table, ROW_SPAN, output->first_span + place, stretch_label(table, output, place),
                      span->size);
    }
}

static const struct column stretch_columns[] = {
    {"Size", COLUMN_SIZE, 0, size_value},
    {"", COLUMN_BAR, 1, name_value},
    {"Address", COLUMN_ADDRESS, 0, address_value},
    {"Comes before", COLUMN_NAME, 0, label_value},
};

const struct table_type stretches_table = {COLUMNS(stretch_columns), .fill = fill_stretches, LINK_ROWS};
