#include "ui/markdown/markdown.h"

#include "core/base/bytes.h"
#include "ui/text/escape.h"

enum {
    LONGEST_NAME = 160
};

/* A code span ends at a run of backticks as long as the one that opened it. */
const char *markdown_code(struct printer *printer, const char *text)
{
    text = text_shorten(&printer->arena, escape_text(&printer->arena, text), LONGEST_NAME);
    if (!*text)
        return "";
    size_t longest_run = 0;
    for (const char *at = strchr(text, '`'); at; at = strchr(at + strspn(at, "`"), '`'))
        longest_run = larger_of(longest_run, strspn(at, "`"));
    const char *fence = memset(arena_allocate(&printer->arena, longest_run + 2, 1), '`', longest_run + 1);
    const char *space = longest_run ? " " : "";
    return arena_format(&printer->arena, "%s%s%s%s%s", fence, space, text, space, fence);
}

/* Backslashes do not stop GitHub from linking @name, #1 or a web address, but a comment inside does. */
static bool starts_link(const char *at)
{
    return *at == '@' || *at == '#' || strncmp(at, "://", 3) == 0 || strncmp(at, "www.", 4) == 0;
}

const char *markdown_text(struct printer *printer, const char *text)
{
    static const char comment[] = "<!---->";
    text = escape_text(&printer->arena, text);
    char *escaped = arena_allocate(&printer->arena, strlen(text) + 1, sizeof comment + 1);
    for (char *to = escaped; *text; text++) {
        if (strchr("\\`*_[]<>|&~$!#", *text))
            *to++ = '\\';
        *to++ = *text;
        if (starts_link(text))
            to = stpcpy(to, comment);
    }
    return escaped;
}

void markdown_paragraph(struct printer *printer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(printer, STYLE_PLAIN, "%s", arena_format_list(&printer->arena, format, arguments));
    va_end(arguments);
    print_newline(printer);
}

/* A table is split at its pipes before code spans are read, so even there they need a backslash. */
static void print_code_cell(struct printer *printer, const char *text)
{
    for (const char *at = markdown_code(printer, text); *at; at++) {
        if (*at == '|')
            stream_byte(printer->stream, '\\');
        stream_byte(printer->stream, *at);
    }
}

static bool column_is_empty(const struct table *table, size_t column)
{
    for (size_t i = column; i < table->cells.count; i += table->column_count)
        if (*table->cells.items[i].text)
            return false;
    return true;
}

static void print_heading(const struct table *table, const bool *shown)
{
    struct printer *printer = table->printer;
    for (size_t column = 0; column < table->column_count; column++)
        if (shown[column])
            print(printer, STYLE_PLAIN, "| %s ",
                  table->columns[column].title ? table->columns[column].title : "");
    print_line(printer, STYLE_PLAIN, "|");
    for (size_t column = 0; column < table->column_count; column++)
        if (shown[column])
            print_text(printer, STYLE_PLAIN, table->columns[column].kind == COLUMN_NUMBER ? "|--:" : "|---");
    print_line(printer, STYLE_PLAIN, "|");
}

static void print_row(const struct table *table, const struct cell *cells, const bool *shown)
{
    struct printer *printer = table->printer;
    for (size_t column = 0; column < table->column_count; column++) {
        if (!shown[column])
            continue;
        print_text(printer, STYLE_PLAIN, "| ");
        if (table->columns[column].kind == COLUMN_NAME && cells[column].style != STYLE_FAINT)
            print_code_cell(printer, cells[column].text);
        else
            print_text(printer, STYLE_PLAIN, markdown_text(printer, cells[column].text));
        print_text(printer, STYLE_PLAIN, " ");
    }
    print_line(printer, STYLE_PLAIN, "|");
}

void markdown_table(struct table *table)
{
    if (!table->cells.count)
        return;
    bool *shown = arena_allocate(&table->printer->arena, table->column_count, sizeof *shown);
    for (size_t column = 0; column < table->column_count; column++)
        shown[column] = !column_is_empty(table, column);
    print_heading(table, shown);
    for (size_t first = 0; first + table->column_count <= table->cells.count; first += table->column_count)
        print_row(table, table->cells.items + first, shown);
    print_newline(table->printer);
    vector_free(&table->cells);
}
