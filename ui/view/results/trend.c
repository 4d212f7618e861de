#include "ui/view/results/trend.h"

#include "core/base/text.h"
#include "ui/view/escape.h"
#include "ui/view/results/rows.h"
#include "ui/view/results/sizes.h"

enum {
    SPARKLINE_WIDTH = 20,
    SPARKLINE_LEVELS = 8
};

/* A table's item. The view comes first, for the functions of sizes.h. */
struct trend_view {
    struct size_view sizes;
    const struct trend *trend;
};

const char *trend_file_name(struct scene *scene, const char *label)
{
    const char *member =
        text_ends_with(label, ")") && strrchr(label, '(') ? strrchr(label, '(') : label + strlen(label);
    const char *file = scene_path(scene, arena_copy(&scene->arena, label, (size_t)(member - label)));
    return arena_format(&scene->arena, "%s%s", file, member);
}

const char *trend_row_name(struct scene *scene, const struct node *node)
{
    if (node->kind == NODE_ROOT)
        return "total";
    return node->kind == NODE_SYMBOL ? scene_name(scene, node->name) : trend_file_name(scene, node->name);
}

/* It spans the values, so that a small step shows. Of several builds in one column, it shows the largest. */
static struct value sparkline(struct arena *arena, const uint64_t *values, uint32_t count)
{
    static const char *const blocks[SPARKLINE_LEVELS] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const marks[SPARKLINE_LEVELS] = {"_", ".", ":", "-", "=", "+", "*", "#"};
    const char *const *levels = text_equals(printable(arena, blocks[0]), blocks[0]) ? blocks : marks;
    const uint32_t width = (uint32_t)smaller_of(count, SPARKLINE_WIDTH);
    uint64_t peaks[SPARKLINE_WIDTH] = {0}; /* each plus 1, so that one that is not known is 0 */
    uint64_t low = UINT64_MAX;
    uint64_t high = 0;
    for (uint32_t build = 0; build < count; build++) {
        uint64_t *peak = &peaks[(uint64_t)build * width / count];
        *peak = larger_of(*peak, values[build] + 1);
        low = smaller_of(low, values[build]);
        high = larger_of(high, *peak);
    }
    const char *line = "";
    for (uint32_t column = 0; column < width; column++) {
        const uint64_t rise = peaks[column] - 1 - low;
        const double part = peaks[column] && rise ? (double)rise / (double)(high - 1 - low) : 0;
        const unsigned level = part > 0 ? 1 + (unsigned)(part * (SPARKLINE_LEVELS - 2)) : 0;
        line = arena_format(arena, "%s%s", line, peaks[column] ? levels[level] : "?");
    }
    return text_value(line, STYLE_ACCENT);
}

static struct value culprit_value(const struct table *table, const struct jump *jump)
{
    const char *symbol = jump->symbol ? scene_name(table->scene, jump->symbol) : NULL;
    const char *owner = jump->owner ? trend_file_name(table->scene, jump->owner) : NULL;
    return plain_text(owner && symbol ? arena_format(table->arena, "%s: %s", owner, symbol)
                      : owner         ? owner
                                      : symbol);
}

static void add_row(struct table *table, uint32_t row)
{
    const struct trend_view *view = table->item;
    const struct trend *trend = view->trend;
    const struct node *node = &trend->rows.nodes.items[row];
    const uint64_t *bytes = trend->bytes.items[row];
    const uint64_t last = bytes[trend->build_count - 1];
    const struct value name = {.text = trend_row_name(table->scene, node),
                               .style =
                                   node->kind == NODE_REST || row == ROOT_NODE ? STYLE_FAINT : STYLE_PLAIN};
    table_add(table, ROW_OTHER, row, node->name, last)->pinned = row == ROOT_NODE;
    table_store(table, plain_number(bytes[0]), plain_number(last), change_value((int64_t)(last - bytes[0])),
                sparkline(table->arena, bytes, trend->build_count), name);
}

static void fill_rows(struct table *table)
{
    const struct tree *tree = ((const struct size_view *)table->item)->tree;
    const struct node *parent = start_size_table(table);
    for (uint32_t i = 0; i < parent->child_count; i++)
        add_row(table, (uint32_t)(tree_child(tree, parent, i) - tree->nodes.items));
}

static struct route open_trend_row(const struct table *table, const struct row *row)
{
    const struct tree *tree = ((const struct size_view *)table->item)->tree;
    return row->index == ROOT_NODE ? (struct route){0} : route_below(table, &tree->nodes.items[row->index]);
}

static const struct column row_columns[] = {{"First", COLUMN_SIZE, 0, NULL},
                                            {"Last", COLUMN_SIZE, 0, NULL},
                                            {"Change", COLUMN_CHANGE, 0, NULL},
                                            {"Trend", COLUMN_WORD, 0, NULL},
                                            {"Name", COLUMN_TEXT, 0, NULL}};

static const struct table_type rows_table = {COLUMNS(row_columns),    .fill = fill_rows,
                                             .open = open_trend_row,  .sums = true,
                                             .spares_last_row = true, .nests = true};

static struct value series_value(struct sheet *sheet, const struct series *series, uint32_t build)
{
    const uint64_t value = series->values[build];
    if (value == NOT_KNOWN)
        return text_value("unknown", STYLE_FAINT);
    const struct number_text text =
        series_counts_bytes(series) ? format_size(value, sheet->scene->exact_sizes) : format_count(value);
    return worded_value(value, arena_copy_string(&sheet->arena, text.text), STYLE_PLAIN);
}

static struct value series_change(const struct series *series, uint32_t from, uint32_t to)
{
    struct value change = change_value((int64_t)(series->values[to] - series->values[from]));
    change.style = series->kind == SERIES_MERGING ? STYLE_PLAIN : change.style;
    return value_if(series->values[from] != NOT_KNOWN && series->values[to] != NOT_KNOWN, change);
}

const char *series_title(struct arena *arena, const struct series *series)
{
    static const char *const starts[SERIES_KINDS] = {"region ", "hot pages of .", "merging ", ""};
    return arena_format(arena, "%s%s%s", starts[series->kind], series->name,
                        series->kind == SERIES_FINDINGS ? "s" : "");
}

static void add_series(struct sheet *sheet, const struct trend *trend)
{
    const uint32_t last = trend->build_count - 1;
    struct table table = sheet_table(sheet, row_columns);
    table.limit = UINT32_MAX;
    table.subject = "Figure";
    vector_each (series, &trend->series)
        table_add_values(&table, series_value(sheet, series, 0), series_value(sheet, series, last),
                         series_change(series, 0, last), sparkline(table.arena, series->values, last + 1),
                         plain_text(series_title(table.arena, series)));
    sheet->wants_gap = true;
    sheet_add_table(sheet, &table);
}

static const struct column jump_columns[] = {{"Jump", COLUMN_CHANGE, 0, NULL},
                                             {"Build", COLUMN_TEXT, 0, NULL},
                                             {"In", COLUMN_TEXT, 0, NULL},
                                             {"Led by", COLUMN_PATH, 0, NULL}};

static void add_jump(struct table *table, const struct trend *trend, const struct jump *jump,
                     bool names_build)
{
    table_add_values(table, change_value(jump->delta),
                     value_if(names_build, plain_text(trend->builds.items[jump->build].name)),
                     plain_text(trend_row_name(table->scene, &trend->rows.nodes.items[jump->node])),
                     culprit_value(table, jump));
}

/* The largest, in the order of the builds. Those of the total would say the same again. */
static void add_jumps(struct sheet *sheet, const struct trend *trend)
{
    row_list rows = {0};
    for (uint32_t row = 0; row < trend->jumps.count; row++)
        if (trend->jumps.items[row].node != ROOT_NODE)
            vector_push(&rows, row);
    sort_largest_first(row, &rows, llabs(trend->jumps.items[*row].delta));
    struct table table = sheet_table(sheet, jump_columns);
    table.unlisted = rows.count - (uint32_t)smaller_of(rows.count, table.limit);
    rows.count -= table.unlisted;
    sort_largest_first(row, &rows, ~*row);
    vector_each (row, &rows)
        add_jump(&table, trend, &trend->jumps.items[*row], true);
    sheet->wants_gap = true;
    sheet_add_table(sheet, &table);
    vector_free(&rows);
}

void describe_trend(struct sheet *sheet, const struct trend *trend)
{
    const struct trend_view view = {{&trend->question, &trend->rows, true}, trend};
    sheet_add(sheet, BLOCK_TITLE, NULL, "%s, from %s to %s",
              count_phrase(&sheet->arena, trend->build_count, "build"), trend->builds.items[0].name,
              trend->builds.items[trend->build_count - 1].name);
    struct table table =
        table_open(sheet->scene, &sheet->arena, (struct route){.type = &rows_table, .item = &view});
    add_row(&table, ROOT_NODE);
    sheet->wants_gap = true;
    add_size_tree(sheet, &table);
    add_series(sheet, trend);
    add_jumps(sheet, trend);
}

void describe_build(struct sheet *sheet, const struct trend *trend, uint32_t build)
{
    const struct trend_build *facts = &trend->builds.items[build];
    sheet_name(sheet, BLOCK_TITLE, NULL, facts->name);
    sheet_name(sheet, BLOCK_FACT, "file", facts->file);
    sheet_fact(sheet, "total", "%s", size_phrase(sheet, trend->bytes.items[ROOT_NODE][build]));
    vector_each (series, &trend->series)
        sheet_fact(sheet, series_title(&sheet->arena, series), "%s", series_value(sheet, series, build).text);
    struct table table = sheet_table(sheet, jump_columns);
    for (uint32_t i = 0; i < facts->jump_count; i++)
        if (table_lists_next(&table))
            add_jump(&table, trend, &trend->jumps.items[facts->first_jump + i], false);
    sheet_add_table(sheet, &table);
    if (build && !facts->jump_count)
        sheet_line(sheet, STYLE_FAINT, "No row changed in size.");
}
