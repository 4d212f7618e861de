#include "ui/view/grid.h"

#include "core/base/text.h"

struct printing {
    struct grid grid;
    unsigned
        sources[MAX_COLUMNS]; /* the table's column for each of the grid's, up to the one that names a row */
    unsigned last;
};

static void set_cell(struct grid *grid, const struct table *table, unsigned column, struct value value)
{
    value.text = value_text(table->scene, table->arena, grid->columns[column].kind, value);
    if (!value.text || !*value.text)
        return;
    grid_row(grid, grid->depths.count - 1)[column] = value;
    grid->used[column] = true;
}

static void start_row(struct grid *grid, unsigned depth)
{
    vector_push(&grid->depths, depth);
    for (unsigned column = 0; column < grid->column_count; column++)
        vector_push(&grid->cells, BLANK);
}

static void set_name(struct printing *printing, const struct table *table, struct value name)
{
    set_cell(&printing->grid, table, printing->last + (printing->grid.level_count ? table->level : 0), name);
}

static void add_rows(struct printing *printing, const struct table *table, unsigned depth);

static void add_branch(struct printing *printing, const struct table *table, const struct row *row,
                       unsigned depth)
{
    set_name(printing, table, table_value(table, printing->sources[printing->last], row));
    const struct route route =
        printing->grid.level_count && table->type->open ? table->type->open(table, row) : (struct route){0};
    if (!route.type || !route.type->nests)
        return;
    struct table below = table_open(table->scene, table->arena, route);
    if (below.joins_parent)
        add_branch(printing, &below, below.rows.items, depth);
    else
        add_rows(printing, &below, depth + 1);
    table_free(&below);
}

static void add_row(struct printing *printing, const struct table *table, const struct row *row,
                    unsigned depth)
{
    start_row(&printing->grid, depth);
    for (unsigned column = 0; column < printing->last; column++)
        set_cell(&printing->grid, table, column, table_value(table, printing->sources[column], row));
    add_branch(printing, table, row, depth);
}

static void add_sum(struct printing *printing, const struct table *table, const row_list *rows,
                    unsigned depth)
{
    start_row(&printing->grid, depth);
    for (unsigned column = 0; column < printing->last; column++) {
        const enum column_kind kind = printing->grid.columns[column].kind;
        if (kind != COLUMN_SIZE && kind != COLUMN_CHANGE)
            continue;
        uint64_t sum = 0;
        vector_each (row, rows)
            sum += table_value(table, printing->sources[column], &table->rows.items[*row]).number;
        set_cell(&printing->grid, table, column,
                 kind == COLUMN_SIZE ? plain_number(sum) : change_value((int64_t)sum));
    }
    set_name(
        printing, table,
        text_value(arena_format(table->arena, "... %s more", format_count(rows->count).text), STYLE_FAINT));
}

static void add_rows(struct printing *printing, const struct table *table, unsigned depth)
{
    row_list rest = {0};
    uint32_t taken = 0;
    for (uint32_t i = 0; i < table->rows.count; i++) {
        const struct row *row = &table->rows.items[i];
        if (row->gone || row->pinned)
            continue;
        if (taken++ < table->limit)
            add_row(printing, table, row, depth);
        else
            vector_push(&rest, i);
    }
    if (rest.count == 1 && !table->unlisted && table->type->spares_last_row)
        add_row(printing, table, &table->rows.items[rest.items[--rest.count]], depth);
    printing->grid.listed = printing->grid.depths.count;
    if (rest.count && table->type->sums)
        add_sum(printing, table, &rest, depth);
    else
        printing->grid.left_out += rest.count + table->unlisted;
    vector_free(&rest);
    vector_each (row, &table->rows)
        if (row->pinned)
            add_row(printing, table, row, depth);
}

static void choose_columns(struct printing *printing, const struct table_type *type)
{
    struct grid *grid = &printing->grid;
    for (const char *const *title = type->printed; *title || title == type->printed; title++) {
        for (unsigned column = 0; column < type->column_count; column++) {
            if (type->columns[column].kind >= COLUMN_BAR ||
                (*title && !text_equals(*title, type->columns[column].title)))
                continue;
            printing->last = grid->column_count++;
            printing->sources[printing->last] = column;
            grid->columns[printing->last] = type->columns[column];
        }
    }
}

struct grid grid_of(const struct table *table, const char *const *levels)
{
    struct printing printing = {0};
    struct grid *grid = &printing.grid;
    choose_columns(&printing, table->type);
    struct column *names = &grid->columns[printing.last];
    if (table->subject)
        names->title = table->subject;
    for (; levels && *levels; levels++) {
        names[grid->level_count++] = (struct column){.title = *levels, .kind = names->kind};
        grid->column_count = printing.last + grid->level_count;
    }
    add_rows(&printing, table, 0);
    return *grid;
}

void grid_free(struct grid *grid)
{
    vector_free(&grid->cells);
    vector_free(&grid->depths);
}
