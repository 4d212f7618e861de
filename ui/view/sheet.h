/* What is said of a result, from top to bottom: titles, facts, sentences and tables. It is the whole output
 * of a command, or the details of a row in the browser. Nothing in it is escaped. */
#ifndef SECMAP_UI_VIEW_SHEET_H
#define SECMAP_UI_VIEW_SHEET_H

#include "ui/view/grid.h"

enum block_kind {
    BLOCK_LINE,
    BLOCK_TITLE,
    BLOCK_HEADING,
    BLOCK_FACT,    /* its label stands in a column, where "" goes on under the one before */
    BLOCK_NOTE,    /* its label is a word such as "hint" */
    BLOCK_FINDING, /* its label is the severity, its name what it was found in, and its aside the rule */
    BLOCK_LISTING, /* the heading of the lines of code that follow it, which may be folded away */
    BLOCK_CODE,
    BLOCK_GRID
};

/* It reads as its label, name, text and aside in turn, and all but the text may be null. */
struct block {
    enum block_kind kind;
    const char *label;
    const char *name; /* from a file: it is set as code, and never wrapped */
    const char *text;
    const char *aside; /* faint, and never wrapped */
    enum style style, label_style;
    unsigned depth;
    bool follows_gap, ends_grid;
    struct grid *grid;
};

/* Zeroed but for its scene, it is empty. */
struct sheet {
    struct scene *scene;
    VECTOR(struct block) blocks;
    unsigned depth; /* that the next blocks get */
    bool wants_gap; /* before the next block, unless that is the first */
    struct arena arena;
};

/* The result is valid until the next block is added. */
PRINTF_LIKE(4, 5)
struct block *sheet_add(struct sheet *sheet, enum block_kind kind, const char *label, const char *format,
                        ...);
#define sheet_fact(sheet, label, ...) sheet_add(sheet, BLOCK_FACT, label, __VA_ARGS__)
#define sheet_line(sheet, line_style, ...)                                                                   \
    (sheet_add(sheet, BLOCK_LINE, NULL, __VA_ARGS__)->style = (line_style))
/* A block that starts with a name. */
struct block *sheet_name(struct sheet *sheet, enum block_kind kind, const char *label, const char *name);
/* Continues the text of the last block. */
PRINTF_LIKE(2, 3) void sheet_append(struct sheet *sheet, const char *format, ...);
/* The same, after a comma unless the block is empty. */
PRINTF_LIKE(2, 3) void sheet_list(struct sheet *sheet, const char *format, ...);
/* Says how many of `count` things the limit hid, if any. */
void sheet_add_rest(struct sheet *sheet, enum block_kind kind, uint32_t count, uint32_t limit);
/* A faint paragraph on what these files cannot tell, unless it is null. */
void sheet_add_caveat(struct sheet *sheet, const char *sentence);

/* An empty table that only this sheet will show. The columns must last until it is added. */
#define sheet_table(sheet, column_array) sheet_start(sheet, &(const struct table_type){COLUMNS(column_array)})
struct table sheet_start(struct sheet *sheet, const struct table_type *type);
struct table sheet_open(struct sheet *sheet, const struct table_type *type, uint32_t index);
/* These add nothing for a table without rows, and free it. For `levels`, see grid_of(). */
void sheet_add_tree(struct sheet *sheet, struct table *table, const char *const *levels);
#define sheet_add_table(sheet, table) sheet_add_tree(sheet, table, NULL)
/* One step further in, as beneath a heading. */
void sheet_add_inset(struct sheet *sheet, struct table *table);

/* A fact for each cell of a row: its details, unless its type has more to say. */
void sheet_add_cells(struct sheet *sheet, const struct table *table, const struct row *row);
void sheet_free(struct sheet *sheet);

/* As the user asked for sizes. */
static inline const char *size_phrase(struct sheet *sheet, uint64_t bytes)
{
    return bytes_phrase(&sheet->arena, bytes, sheet->scene->exact_sizes);
}

#endif
