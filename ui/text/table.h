/* A table that is filled cell by cell, row after row, and then drawn as aligned text or as Markdown. */
#ifndef SECMAP_UI_TEXT_TABLE_H
#define SECMAP_UI_TEXT_TABLE_H

#include "core/base/vector.h"
#include "ui/text/printer.h"

enum column_kind {
    COLUMN_WORDS,
    COLUMN_NUMBER, /* aligned right */
    COLUMN_NAME    /* from a file: shortened to fit a terminal, and set as code in Markdown */
};

struct column {
    const char *title; /* a table whose first title is null has no heading as text */
    enum column_kind kind;
};

struct cell {
    const char *text; /* escaped */
    enum style style;
};

struct table {
    struct printer *printer;
    const struct column *columns;
    size_t column_count;
    size_t indent;
    VECTOR(struct cell) cells;
};

/* An empty table over an array of columns. */
#define TABLE(to, column_array)                                                                              \
    ((struct table){.printer = (to), .columns = (column_array), .column_count = COUNT_OF(column_array)})

/* The text is borrowed until the table is drawn. Null is an empty cell. */
void table_text(struct table *table, enum style style, const char *text);
PRINTF_LIKE(3, 4) void table_format(struct table *table, enum style style, const char *format, ...);
void table_size(struct table *table, uint64_t bytes);
void table_count(struct table *table, uint64_t count);
void table_percent(struct table *table, uint64_t part, uint64_t whole);

/* Draws the table, if it has rows, and frees it. Columns whose cells are all empty are left out. */
void table_print(struct table *table);

#endif
