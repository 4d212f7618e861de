#include "ui/tui/page.h"

#include "core/base/memory.h"
#include "ui/tui/text_order.h"
#include "ui/tui/wording.h"

enum {
    /* Long texts are measured in the first rows only: their columns share the spare room anyway. */
    MEASURED_ROWS = 500
};

const struct row *page_selected(const struct page *page)
{
    const uint32_t selected = list_selected(&page->list);
    return selected == NO_ROW ? NULL : &page->rows.items[selected];
}

struct target page_opening(const struct page *page)
{
    const struct row *row = page_selected(page);
    return row && page->type->open ? page->type->open(page, row) : (struct target){0};
}

struct value page_value(const struct page *page, unsigned column, const struct row *row)
{
    const struct column *described = &page->type->columns[column];
    struct value value = described->value ? described->value(page, row) : (struct value){0};
    if (described->kind == COLUMN_NAME)
        value.text = row->name;
    return value;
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
    const struct column *described = &page->type->columns[column];
    struct column_measure *measure = &page->measures[column];
    const bool is_long = described->kind < COLUMN_WORD;
    *measure = (struct column_measure){0};
    if (described->kind == COLUMN_BAR || described->kind == COLUMN_SHARE) {
        measure->used = page->largest_size && !(described->kind == COLUMN_SHARE && page->sizes_overlap);
        return;
    }
    uint32_t measured = 0;
    for (uint32_t i = 0; i < page->order.count && !(is_long && measured == MEASURED_ROWS); i++) {
        const struct value value = page_value(page, column, &page->rows.items[page->order.items[i]]);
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
        page->largest_size = larger_of(page->largest_size, page->rows.items[*row].size);
        page->total_size += page->rows.items[*row].size;
    }
    struct arena scratch = {0};
    for (unsigned column = 0; column < page->type->column_count; column++)
        measure_column(page, column, &scratch);
    arena_free(&scratch);
}

static bool has_names(const struct page_type *type)
{
    for (unsigned column = 0; column < type->column_count; column++)
        if (type->columns[column].kind == COLUMN_NAME)
            return true;
    return false;
}

/* Demangling many names is quicker all at once than as each is asked for. */
static void prepare_names(struct page *page)
{
    struct names *names = &page->scene->names;
    const bool demangles = page->demangles && has_names(page->type);
    vector_each (row, &page->rows)
        if (demangles && !is_hidden(page, row))
            names_want(names, row->label);
    names_prepare(names, page->scene->jobs);
    vector_each (row, &page->rows)
        row->name = demangles && !is_hidden(page, row) ? names_demangled(names, row->label) : row->label;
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
    for (unsigned column = 0; column < page->type->column_count; column++) {
        if (!column_holds_text(&page->type->columns[column]) || !page->measures[column].used)
            continue;
        const char *text = page_value(page, column, &page->rows.items[row]).text;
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
        const struct row *row = &page->rows.items[*place];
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
    const enum column_kind kind = page->type->columns[page->sort].kind;
    return (kind >= COLUMN_SIZE && kind <= COLUMN_PERCENT) != page->reversed;
}

/* Blank rows come last either way. A word that has a number, such as a severity, is ordered by that. */
static void order_rows(struct page *page)
{
    const struct column *column = &page->type->columns[page->sort];
    const bool descending = page_is_descending(page);
    const char **texts = (const char **)memory_zeroed(page->rows.count, sizeof *texts);
    keyed_list keyed = {0};
    row_list blank = {0};
    bool by_number = !column_holds_text(column);
    for (uint32_t row = 0; row < page->rows.count; row++) {
        if (is_hidden(page, &page->rows.items[row]))
            continue;
        const struct value value = page_value(page, page->sort, &page->rows.items[row]);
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
    page->shows_gone = page->scene->shows_gone;
    page->demangles = page->scene->demangles;
    prepare_names(page);
    order_rows(page);
    measure(page);
    page_filter(page);
}

void page_refresh(struct page *page)
{
    if (page->demangles != page->scene->demangles ||
        (page->shows_gone != page->scene->shows_gone && page->gone_count))
        arrange(page);
}

void page_sort_by_neighbour(struct page *page, bool backwards)
{
    const unsigned count = page->type->column_count;
    for (unsigned tried = 0; tried < count; tried++) {
        page->sort = (page->sort + (backwards ? count - 1 : 1)) % count;
        if (page->measures[page->sort].used && page->type->columns[page->sort].kind < COLUMN_BAR)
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

static uint32_t find_row(const struct page *page, struct row wanted)
{
    for (uint32_t row = 0; row < page->rows.count; row++)
        if (page->rows.items[row].kind == wanted.kind && page->rows.items[row].index == wanted.index)
            return row;
    return NO_ROW;
}

struct page *page_create(struct scene *scene, struct target target)
{
    struct page *page = memory_zeroed(1, sizeof *page);
    page->type = target.type;
    page->scene = scene;
    page->index = target.index;
    page->detail = target.detail;
    page->sort = target.type->first_sort;
    page->type->fill(page);
    vector_each (row, &page->rows)
        page->gone_count += row->gone;

    const uint32_t selected = target.selects ? find_row(page, target.selected) : NO_ROW;
    if (selected != NO_ROW && page->rows.items[selected].gone)
        scene->shows_gone = true;
    arrange(page);
    page->row_chosen = list_select(&page->list, selected);
    page->list.top = 0;
    return page;
}

void page_destroy(struct page *page)
{
    vector_free(&page->rows);
    vector_free(&page->order);
    list_free(&page->list);
    arena_free(&page->arena);
    free(page);
}
