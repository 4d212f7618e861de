#include "ui/tui/page.h"

#include "core/base/memory.h"
#include "ui/tui/text_order.h"

enum {
    /* Long texts are measured in the first rows only: their columns share the spare room anyway. */
    MEASURED_ROWS = 500
};

const struct row *page_selected(const struct page *page)
{
    const uint32_t selected = list_selected(&page->list);
    return selected == NO_ROW ? NULL : &page->table.rows.items[selected];
}

struct route page_opening(const struct page *page)
{
    const struct row *row = page_selected(page);
    return row && page->table.type->open ? page->table.type->open(&page->table, row) : (struct route){0};
}

struct value page_value(const struct page *page, unsigned column, const struct row *row)
{
    const struct column *described = &page->table.type->columns[column];
    struct value value = table_value(&page->table, column, row);
    if (described->kind == COLUMN_NAME && value.text)
        value.text = value.text == row->label ? page->names[row - page->table.rows.items]
                                              : scene_name(page->table.scene, value.text);
    return value;
}

struct sheet page_details(const struct page *page)
{
    struct sheet sheet = {.scene = page->table.scene};
    const struct row *row = page_selected(page);
    if (row && page->table.type->describe)
        page->table.type->describe(&page->table, row, &sheet);
    else if (row)
        sheet_add_cells(&sheet, &page->table, row);
    return sheet;
}

static bool is_hidden(const struct page *page, const struct row *row)
{
    return row->gone && !page->shows_gone;
}

static uint64_t magnitude(const struct column *column, uint64_t number)
{
    return column->kind == COLUMN_CHANGE && (int64_t)number < 0 ? 0 - number : number;
}

static void measure_column(struct page *page, unsigned column, struct arena *scratch)
{
    const struct column *described = &page->table.type->columns[column];
    struct column_measure *measure = &page->measures[column];
    const bool is_long = described->kind < COLUMN_WORD;
    *measure = (struct column_measure){0};
    if (described->rank == PRINT_ONLY)
        return;
    if (described->kind == COLUMN_BAR || described->kind == COLUMN_SHARE) {
        measure->used = page->largest_size && !(described->kind == COLUMN_SHARE && page->table.sizes_overlap);
        return;
    }
    uint32_t measured = 0;
    for (uint32_t i = 0; i < page->order.count && !(is_long && measured == MEASURED_ROWS); i++) {
        const struct value value = page_value(page, column, &page->table.rows.items[page->order.items[i]]);
        measure->used |= value.text || value.has_number;
        measure->largest = larger_of(measure->largest, magnitude(described, value.number));
        if (!value.text)
            continue;
        const int width = text_columns(is_long ? printable(scratch, value.text) : value.text);
        measure->text_width = width > measure->text_width ? width : measure->text_width;
        measured++;
    }
    if (is_long && measured == MEASURED_ROWS)
        measure->text_width *= 2;
}

static void measure(struct page *page)
{
    page->largest_size = page->total_size = 0;
    vector_each (row, &page->order) {
        page->largest_size = larger_of(page->largest_size, page->table.rows.items[*row].size);
        page->total_size += page->table.rows.items[*row].size;
    }
    struct arena scratch = {0};
    for (unsigned column = 0; column < page->table.type->column_count; column++)
        measure_column(page, column, &scratch);
    arena_free(&scratch);
}

static bool has_names(const struct table_type *type)
{
    for (unsigned column = 0; column < type->column_count; column++)
        if (type->columns[column].kind == COLUMN_NAME)
            return true;
    return false;
}

/* Demangling many names is quicker all at once than as each is asked for. */
static void prepare_names(struct page *page)
{
    struct names *names = &page->table.scene->names;
    const bool demangles = page->demangles && has_names(page->table.type);
    vector_each (row, &page->table.rows)
        if (demangles && !is_hidden(page, row))
            names_want(names, row->label);
    names_prepare(names, page->table.scene->jobs);
    vector_each (row, &page->table.rows)
        page->names[row - page->table.rows.items] =
            demangles && !is_hidden(page, row) ? names_demangled(names, row->label) : row->label;
}

struct matching {
    const struct page *page;
    const struct pattern *pattern;
};

static bool row_matches(void *context, uint32_t row)
{
    const struct matching *matching = context;
    const struct page *page = matching->page;
    if (!matching->pattern->length)
        return true;
    for (unsigned column = 0; column < page->table.type->column_count; column++) {
        if (!column_holds_text(&page->table.type->columns[column]) || !page->measures[column].used)
            continue;
        const char *text = page_value(page, column, &page->table.rows.items[row]).text;
        if (text && pattern_find(matching->pattern, text))
            return true;
    }
    return false;
}

static void filter_among(struct page *page, row_list rows)
{
    list_show(&page->list, &rows, row_matches, &(struct matching){page, &page->filter});
    if (!page->row_chosen)
        page->list.cursor = page->list.top = 0;
    page->shown_size = 0;
    vector_each (place, &page->list.shown) {
        const struct row *row = &page->table.rows.items[*place];
        page->shown_size += row->shrank ? 0 - row->size : row->size;
    }
}

void page_filter(struct page *page)
{
    filter_among(page, page->order);
}

void page_edit_filter(struct page *page, keystroke key)
{
    const size_t old_length = page->filter.length;
    /* A longer pattern can only match fewer rows. */
    if (pattern_edit(&page->filter, key))
        filter_among(page, page->filter.length > old_length ? page->list.shown : page->order);
}

bool page_find(struct page *page, const struct pattern *pattern, bool backwards, uint32_t skip)
{
    return list_find(&page->list, backwards, skip, row_matches, &(struct matching){page, pattern});
}

bool page_is_descending(const struct page *page)
{
    const enum column_kind kind = page->table.type->columns[page->sort].kind;
    return (kind >= COLUMN_SIZE && kind <= COLUMN_PERCENT) != page->reversed;
}

/* Blank rows come last either way. A word that has a number, such as a severity, is ordered by that. */
static void order_rows(struct page *page)
{
    const struct column *column = &page->table.type->columns[page->sort];
    const bool descending = page_is_descending(page);
    const char **texts = (const char **)memory_zeroed(page->table.rows.count, sizeof *texts);
    keyed_list keyed = {0};
    row_list blank = {0};
    bool by_number = !column_holds_text(column);
    for (uint32_t row = 0; row < page->table.rows.count; row++) {
        if (is_hidden(page, &page->table.rows.items[row]))
            continue;
        const struct value value = page_value(page, page->sort, &page->table.rows.items[row]);
        const uint64_t key = magnitude(column, value.number);
        by_number |= value.has_number;
        texts[row] = value.text;
        if (value.has_number || (value.text && column_holds_text(column)))
            vector_push(&keyed, (struct keyed_row){descending ? ~key : key, row});
        else
            vector_push(&blank, row);
    }
    if (by_number)
        sort_keyed_rows(keyed.items, keyed.count);
    else if (keyed.count)
        sort_rows_by_text(keyed.items, keyed.count, texts, descending);

    page->order.count = 0;
    vector_each (entry, &keyed)
        vector_push(&page->order, entry->row);
    vector_each (row, &blank)
        vector_push(&page->order, *row);
    vector_free(&blank);
    vector_free(&keyed);
    free((void *)texts);
}

static void arrange(struct page *page)
{
    page->shows_gone = page->table.scene->shows_gone;
    page->demangles = page->table.scene->demangles;
    prepare_names(page);
    order_rows(page);
    measure(page);
    page_filter(page);
}

void page_refresh(struct page *page)
{
    if (page->demangles != page->table.scene->demangles ||
        (page->shows_gone != page->table.scene->shows_gone && page->gone_count))
        arrange(page);
}

void page_sort_by_neighbour(struct page *page, bool backwards)
{
    const unsigned count = page->table.type->column_count;
    for (unsigned tried = 0; tried < count; tried++) {
        page->sort = (page->sort + (backwards ? count - 1 : 1)) % count;
        if (page->measures[page->sort].used && page->table.type->columns[page->sort].kind < COLUMN_BAR)
            break;
    }
    page->reversed = false;
    order_rows(page);
    page_filter(page);
}

void page_reverse(struct page *page)
{
    page->reversed = !page->reversed;
    order_rows(page);
    page_filter(page);
}

static uint32_t find_row(const struct page *page, struct route route)
{
    for (uint32_t row = 0; row < page->table.rows.count; row++)
        if (page->table.rows.items[row].kind == route.selected_kind &&
            page->table.rows.items[row].index == route.selected)
            return row;
    return NO_ROW;
}

struct page *page_create(struct scene *scene, struct route route)
{
    struct page *page = memory_zeroed(1, sizeof *page);
    page->table = table_open(scene, &page->arena, route);
    page->names = (const char **)memory_zeroed(page->table.rows.count, sizeof *page->names);
    vector_each (row, &page->table.rows)
        page->gone_count += row->gone;

    const uint32_t selected = route.jumps ? find_row(page, route) : NO_ROW;
    if (selected != NO_ROW && page->table.rows.items[selected].gone)
        scene->shows_gone = true;
    arrange(page);
    page->row_chosen = list_select(&page->list, selected);
    page->list.top = 0;
    return page;
}

void page_destroy(struct page *page)
{
    table_free(&page->table);
    free((void *)page->names);
    vector_free(&page->order);
    list_free(&page->list);
    arena_free(&page->arena);
    free(page);
}
