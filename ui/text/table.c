#include "ui/text/table.h"

#include "core/base/bytes.h"
#include "ui/text/escape.h"

enum {
    COLUMN_GAP = 2,
    NARROWEST_NAME = 20,
    /* A longer cell pushes its own row to the right, and not all the others. */
    WIDEST_ALIGNED = 72
};

void table_text(struct table *table, enum style style, const char *text)
{
    vector_push(&table->cells, (struct cell){escape_text(&table->printer->arena, text ? text : ""), style});
}

void table_format(struct table *table, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    table_text(table, style, arena_format_list(&table->printer->arena, format, arguments));
    va_end(arguments);
}

void table_size(struct table *table, uint64_t bytes)
{
    table_text(table, STYLE_PLAIN, size_text(table->printer, bytes));
}

void table_count(struct table *table, uint64_t count)
{
    table_format(table, STYLE_PLAIN, "%s", format_count(count).text);
}

void table_percent(struct table *table, uint64_t part, uint64_t whole)
{
    table_format(table, STYLE_PLAIN, "%s", format_percent(part, whole).text);
}

static size_t *measure_columns(const struct table *table)
{
    size_t *widths = arena_allocate(&table->printer->arena, table->column_count, sizeof *widths);
    for (size_t i = 0, column = 0; i < table->cells.count; i++) {
        widths[column] = larger_of(widths[column], text_width(table->cells.items[i].text));
        column = column + 1 < table->column_count ? column + 1 : 0;
    }
    for (size_t column = 0; column < table->column_count; column++)
        if (widths[column] && table->columns[column].title)
            widths[column] = larger_of(widths[column], text_width(table->columns[column].title));
    return widths;
}

/* Narrows the widest name, again and again, until a row fits the terminal or no name can give more. */
static void fit_columns(const struct table *table, size_t *widths)
{
    size_t total = table->indent;
    for (size_t column = 0; column < table->column_count; column++)
        total += widths[column] ? widths[column] + COLUMN_GAP : 0;
    for (; total > table->printer->width + COLUMN_GAP; total--) {
        size_t *widest = NULL;
        for (size_t column = 0; column < table->column_count; column++)
            if (table->columns[column].kind == COLUMN_NAME && (!widest || widths[column] > *widest))
                widest = &widths[column];
        if (!widest || *widest <= NARROWEST_NAME)
            return;
        --*widest;
    }
}

static void print_row(const struct table *table, const struct cell *cells, const size_t *widths)
{
    struct printer *printer = table->printer;
    size_t spaces = table->indent;
    for (size_t column = 0; column < table->column_count; column++) {
        if (!widths[column])
            continue;
        const char *text = cells[column].text;
        if (printer->width)
            text = text_shorten(&printer->arena, text, widths[column]);
        const size_t width = printer->width ? widths[column] : smaller_of(widths[column], WIDEST_ALIGNED);
        const size_t slack = width - smaller_of(width, text_width(text));
        const bool on_right = table->columns[column].kind == COLUMN_NUMBER;
        spaces += on_right ? slack : 0;
        if (*text) {
            stream_repeat(printer->stream, ' ', spaces);
            print_text(printer, cells[column].style, text);
            spaces = 0;
        }
        spaces += COLUMN_GAP + (on_right ? 0 : slack);
    }
    print_newline(printer);
}

static void print_heading(const struct table *table, const size_t *widths)
{
    struct cell *cells = arena_allocate(&table->printer->arena, table->column_count, sizeof *cells);
    for (size_t column = 0; column < table->column_count; column++) {
        const char *title = table->columns[column].title;
        cells[column] = (struct cell){title ? title : "", STYLE_STRONG};
    }
    print_row(table, cells, widths);
}

void table_print(struct table *table)
{
    size_t *widths = measure_columns(table);
    if (table->printer->width)
        fit_columns(table, widths);
    if (table->cells.count && table->columns[0].title)
        print_heading(table, widths);
    for (size_t first = 0; first + table->column_count <= table->cells.count; first += table->column_count)
        print_row(table, table->cells.items + first, widths);
    vector_free(&table->cells);
}
