/* The Inputs view: files, the members of an archive, and the sections of an object. */
#include "core/model/origin.h"
#include "ui/view/results/details.h"
#include "ui/view/views.h"

static const char without_inputs[] = "Only the linked file was given. Add its objects and archives, as in "
                                     "`secmap app *.o`, or take them from the linker with --deps or --map.";

static uint32_t end_of(const struct link *link, const struct row *row)
{
    return row->kind == ROW_ARCHIVE ? link_end_of_file(link, row->index) : row->index + 1;
}

static enum mark file_mark(const struct link *link, const struct row *row, bool in_doubt)
{
    for (uint32_t i = row->index, end = end_of(link, row); i < end; i++) {
        const struct input *input = &link->inputs.items[i];
        if (input->rebuilt || input->kind == INPUT_MISSING)
            return MARK_STALE;
        in_doubt |= input->used == USAGE_UNKNOWN;
    }
    return row->gone ? MARK_LEFT_OUT : in_doubt && link->has_output ? MARK_UNKNOWN : MARK_NONE;
}

static void add_file(struct table *table, enum row_kind kind, uint32_t input, const char *label)
{
    const struct link *link = table->scene->link;
    struct row *row = table_add(table, kind, input, label, 0);
    const struct contribution brought = row_contribution(table, row);
    row->size = brought.kept;
    row->gone = true;
    for (uint32_t i = input, end = end_of(link, row); i < end; i++)
        row->gone &= link->inputs.items[i].used == USAGE_UNUSED;
    table_store(table, row->gone ? text_value("unused", STYLE_FAINT) : plain_number(row->size),
                value_of_mark(file_mark(link, row, brought.by_fate[FATE_UNKNOWN])),
                text_value(label, kind == ROW_ARCHIVE ? STYLE_STRONG : STYLE_PLAIN),
                value_if(kind == ROW_ARCHIVE, plain_number(brought.used_inputs)),
                nonzero_value(brought.kept_sections, STYLE_PLAIN),
                nonzero_value(brought.by_prefix[PREFIX_HOT], STYLE_HOT),
                nonzero_value(brought.by_prefix[PREFIX_UNLIKELY], STYLE_UNLIKELY),
                nonzero_value(brought.by_fate[FATE_DISCARDED], STYLE_FAINT),
                nonzero_value(link->has_output ? brought.by_fate[FATE_UNKNOWN] : 0, STYLE_WARNING));
}

static void fill_files(struct table *table)
{
    const struct link *link = table->scene->link;
    table->title = "inputs";
    table->when_empty = without_inputs;
    for (uint32_t row = 0; row < link->inputs.count;) {
        add_file(table, link->inputs.items[row].member ? ROW_ARCHIVE : ROW_INPUT, row,
                 table->scene->inputs[row].file);
        row = end_of(link, &table->rows.items[table->rows.count - 1]);
    }
}

static const char *member_label(struct table *table, const struct input *input)
{
    return input->namesake ? arena_format(&table->scene->arena, "%s#%u", input->member, input->namesake)
                           : input->member;
}

static void fill_members(struct table *table)
{
    const struct link *link = table->scene->link;
    table->title = table->scene->inputs[table->index].file;
    for (uint32_t row = table->index, end = link_end_of_file(link, row); row < end; row++)
        add_file(table, ROW_INPUT, row, member_label(table, &link->inputs.items[row]));
}

static const struct column file_columns[] = {
    {"Size", COLUMN_SIZE, 0, NULL},      {"", COLUMN_SHARE, 7, NULL},      {"", COLUMN_BAR, 1, NULL},
    {"", COLUMN_MARK, 0, NULL},          {"File", COLUMN_PATH, 0, NULL},   {"Members", COLUMN_COUNT, 2, NULL},
    {"Sections", COLUMN_COUNT, 6, NULL}, {"Hot", COLUMN_SIZE, 3, NULL},    {"Unlikely", COLUMN_SIZE, 5, NULL},
    {"Discarded", COLUMN_SIZE, 4, NULL}, {"Unknown", COLUMN_SIZE, 8, NULL}};

const struct table_type files_table = {COLUMNS(file_columns), .fill = fill_files, .describe = describe_row,
                                       .open = open_row};
const struct table_type members_table = {COLUMNS(file_columns), .fill = fill_members,
                                         .describe = describe_row, .open = open_row};

/* A section that was left out adds nothing to the total, unless all of its input was. */
static void add_sections_of(struct table *table, const struct input *input)
{
    each_section_of (row, input) {
        if (table->scene->link->sections.items[row].kind == SECTION_NULL)
            continue;
        struct row *added = add_section_row(table, row);
        if (added->gone)
            added->size = 0;
    }
}

/* Each with the bytes that were compiled from the original. */
static void add_sections_from(struct table *table, uint32_t original)
{
    const struct link *link = table->scene->link;
    struct row *row = NULL;
    vector_each (run, &link->origins) {
        if (run->input != original)
            continue;
        if (!row || row->index != run->section) {
            row = add_section_row(table, run->section);
            row->size = 0;
        }
        row->size += row->gone ? 0 : run->size - run->shrunk_by;
    }
}

static void fill_input_sections(struct table *table)
{
    const struct input *input = &table->scene->link->inputs.items[table->index];
    table->title = input->member ? member_label(table, input) : table->scene->inputs[table->index].file;
    if (input->has_temporaries)
        table->when_empty = "Nothing that LTO made is known to come from this object.";
    else if (input_is_bytecode(input))
        table->when_empty = "This is an LTO object. The sections that were linked are in the LTO "
                            "temporaries: keep those, and give them too.";
    else if (table->scene->link->from_report)
        table->when_empty = "A saved report has no sections of an unused member. Give the archive itself.";
    add_sections_of(table, input);
    add_sections_from(table, table->index);
}

static void fill_cell_sections(struct table *table)
{
    const struct link *link = table->scene->link;
    const struct prefix_cell *cell = &table->scene->prefixes->cells.items[table->index];
    table->title = prefix_label(cell->prefix);
    for (uint32_t row = 0; row < link->sections.count; row++)
        if (prefix_cell_holds(cell, link, &link->sections.items[row]))
            add_section_row(table, row);
}

static void fill_all_sections(struct table *table)
{
    table->title = "all input sections";
    table->when_empty = without_inputs;
    vector_each (input, &table->scene->link->inputs)
        if (input->used != USAGE_UNUSED)
            add_sections_of(table, input);
}

static const struct column section_columns[] = {
    {"Size", COLUMN_SIZE, 0, size_value},
    {"", COLUMN_BAR, 4, name_value},
    {"", COLUMN_MARK, 0, mark_value},
    {"Section", COLUMN_NAME, 0, name_value},
    {"File", COLUMN_PATH, 2, file_value},
    {"Fate", COLUMN_WORD, 3, fate_value},
    {"Output", COLUMN_PATH, 1, output_value},
    {"Prefix", COLUMN_WORD, 6, prefix_value},
    {"Address", COLUMN_ADDRESS, 5, address_value},
    {"Align", COLUMN_COUNT, 8, alignment_value},
    {"Evidence", COLUMN_WORD, 7, evidence_value},
};

#define SECTION_ROWS                                                                                         \
    COLUMNS(section_columns), LINK_ROWS, .related = show_in_sections, .related_label = "in Sections"

const struct table_type input_sections_table = {SECTION_ROWS, .fill = fill_input_sections};
const struct table_type all_sections_table = {SECTION_ROWS, .fill = fill_all_sections};
const struct table_type cell_sections_table = {SECTION_ROWS, .fill = fill_cell_sections};
