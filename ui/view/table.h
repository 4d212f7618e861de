/* A table of typed cells. Its type says what the rows are and where each leads, so a tree is a table whose
 * rows open others. The browser shows one as a page; text and Markdown print it through a sheet. */
#ifndef SECMAP_UI_VIEW_TABLE_H
#define SECMAP_UI_VIEW_TABLE_H

#include "ui/view/numbers.h"
#include "ui/view/scene.h"
#include "ui/view/style.h"

enum view {
    VIEW_SECTIONS,
    VIEW_INPUTS,
    VIEW_PREFIXES,
    VIEW_STRINGS,
    VIEW_FINDINGS,
    VIEW_DIFF,
    VIEW_SIZE,
    VIEWS
};

enum {
    MAX_COLUMNS = 16,
    LOWEST_RANK = 9,
    PRINT_ONLY /* the rank of a column that the browser never looks at */
};

/* Points at something in a result: `kind` is an enum row_kind, and says what `index` counts. */
struct row {
    const char *label; /* raw */
    const void *item;  /* for what has no index */
    uint64_t size;     /* what its bar shows */
    uint32_t index;
    uint8_t kind;
    bool shrank; /* in a table of changes, `size` is taken away */
    bool gone;   /* unused or discarded: hidden unless asked for */
    bool pinned; /* printed last, whatever the limit */
};

enum column_kind {
    COLUMN_NAME, /* raw, and demangled where it is drawn; it must last as long as the scene */
    COLUMN_TEXT, /* other text from a file */
    COLUMN_PATH, /* the same, and its end tells most */
    COLUMN_WORD, /* our own words */
    COLUMN_SIZE,
    COLUMN_COUNT,
    COLUMN_CHANGE,  /* a signed size, ordered by its magnitude */
    COLUMN_PERCENT, /* see percent_value() */
    COLUMN_ADDRESS,
    /* These three are not printed. */
    COLUMN_BAR, /* of the row's size; a value gives only the style */
    COLUMN_SHARE,
    COLUMN_MARK
};

/* A zeroed value is blank. In a column of numbers, `text` is drawn in place of the number. */
struct value {
    const char *text;
    uint64_t number;
    bool has_number;
    bool is_verbatim; /* in a column of names, this is not one */
    enum style style;
};

struct table;
struct sheet;
typedef struct value row_value(const struct table *table, const struct row *row);

/* A column in which no row has a value is left out. */
struct column {
    const char *title;
    enum column_kind kind;
    unsigned rank;    /* a narrow window drops the highest first, and never rank 0 */
    row_value *value; /* asked only for the cells that are needed; null if table_store() gives them */
};

/* Where a row leads. With no type it leads nowhere, and `refusal` may say why. */
struct route {
    const struct table_type *type;
    uint32_t index, detail; /* these three say what the table is about */
    const void *item;
    const char *refusal;
    bool jumps; /* to `view`, from which going back returns, and there to the row of this kind and index */
    uint8_t selected_kind;
    enum view view;
    uint32_t selected;
};

/* The part of an output section that a row stands for; `output` is NO_ROW for none. */
struct extent {
    uint32_t output;
    uint64_t offset, size; /* a size of 0 points at nothing in it */
};

/* Only the columns are required. */
struct table_type {
    const struct column *columns; /* the browser starts sorted by the first */
    unsigned column_count;
    /* Adds the rows, in the order in which they are printed, and sets `title` and `when_empty`. */
    void (*fill)(struct table *table);
    /* Without it, the details of a row are its cells. */
    void (*describe)(const struct table *table, const struct row *row, struct sheet *sheet);
    struct route (*open)(const struct table *table, const struct row *row);
    struct route (*related)(const struct table *table, const struct row *row);
    struct extent (*extent)(const struct table *table, const struct row *row);
    const char *related_label;

    /* In print. */
    const char *printed[MAX_COLUMNS]; /* the titles of its columns there, if not all in their order */
    bool sums;                        /* the rows past the limit become one, so that sizes still add up */
    bool spares_last_row;             /* one row is not worth a line that says it was left out */
    bool nests;                       /* in a tree, beneath the row that opens it; they share their columns */
    unsigned level;                   /* which of the tree's levels names its rows */
};

#define COLUMNS(array) .columns = (array), .column_count = COUNT_OF(array)

struct table {
    const struct table_type *type;
    struct scene *scene;
    struct arena *arena; /* it outlasts the table */
    uint32_t index, detail;
    const void *item;

    const char *title;      /* raw, and demangled when drawn */
    const char *when_empty; /* what would fill it */
    const char *subject;    /* in print, the title of the last column, if not its own */
    struct route regrouped; /* the same bytes by another dimension, which this label names; or nowhere */
    const char *regrouped_label;
    unsigned level;     /* that of its type, unless it is changed */
    uint32_t limit;     /* the rows that are printed; the scene's, unless it is changed */
    bool sizes_overlap; /* so their sum means nothing */
    bool joins_parent;  /* in a tree, its one row is told on the line that opens it */

    VECTOR(struct row) rows;
    uint32_t unlisted; /* further rows, which were only counted */
    VECTOR(struct value) stored;
    uint8_t slots[MAX_COLUMNS], slot_count; /* where each column is among a row's stored cells */
};

/* Without rows, and with those that its type fills in. */
struct table table_start(struct scene *scene, struct arena *arena, struct route route);
struct table table_open(struct scene *scene, struct arena *arena, struct route route);
void table_free(struct table *table);

/* The result is valid until the next row is added. */
static inline struct row *table_add(struct table *table, unsigned kind, uint32_t index, const char *label,
                                    uint64_t size)
{
    vector_push(&table->rows,
                (struct row){.label = label, .size = size, .index = index, .kind = (uint8_t)kind});
    return &table->rows.items[table->rows.count - 1];
}

/* Gives the last row its values for the columns that have no function, bars and shares aside. */
#define table_store(table, ...) table_store_values(table, (const struct value[MAX_COLUMNS]){__VA_ARGS__})
void table_store_values(struct table *table, const struct value *values);
/* A row that is nothing but those values. */
#define table_add_values(table, ...) (table_add(table, 0, 0, NULL, 0), table_store(table, __VA_ARGS__))

/* False if the next row will only be counted, so that costly text need not be made for it. */
static inline bool table_shows_next(const struct table *table)
{
    return table->rows.count <= table->limit;
}

static inline bool table_lists_next(struct table *table)
{
    table->unlisted += !table_shows_next(table);
    return table_shows_next(table);
}

/* As vector_each(), for a table that does not sum: it only counts the items that would not be shown. */
#define each_shown(item, vector, table)                                                                      \
    vector_each (item, vector)                                                                               \
        if (table_lists_next(table))

static inline struct value table_value(const struct table *table, unsigned column, const struct row *row)
{
    const struct column *described = &table->type->columns[column];
    if (described->value)
        return described->value(table, row);
    if (described->kind == COLUMN_BAR || described->kind == COLUMN_SHARE)
        return (struct value){0};
    return table->stored.items[(size_t)(row - table->rows.items) * table->slot_count + table->slots[column]];
}

/* A value as it reads, or null if it is blank. */
const char *value_text(struct scene *scene, struct arena *arena, enum column_kind kind, struct value value);

static inline struct route route_to(const struct table_type *type, uint32_t index, uint32_t detail)
{
    return (struct route){.type = type, .index = index, .detail = detail};
}

static inline bool column_holds_text(const struct column *column)
{
    return column->kind <= COLUMN_WORD;
}

#define BLANK ((struct value){0})

static inline struct value text_value(const char *text, enum style style)
{
    return (struct value){.text = text, .style = style};
}

static inline struct value number_value(uint64_t number, enum style style)
{
    return (struct value){.number = number, .has_number = true, .style = style};
}

#define plain_text(text) text_value(text, STYLE_PLAIN)
#define plain_number(number) number_value(number, STYLE_PLAIN)

static inline struct value value_if(bool is_known, struct value value)
{
    return is_known ? value : BLANK;
}

static inline struct value nonzero_value(uint64_t number, enum style style)
{
    return value_if(number, number_value(number, style));
}

/* A number that is ordered as such, and drawn in other words. */
static inline struct value worded_value(uint64_t number, const char *text, enum style style)
{
    return (struct value){.text = text, .number = number, .has_number = true, .style = style};
}

struct value percent_value(uint64_t part, uint64_t whole, enum style style);
/* Growth is bad. */
struct value change_value(int64_t bytes);
/* The row's own label and size. */
row_value label_value, bytes_value;

#endif
