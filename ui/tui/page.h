/* A page is one table of rows: a level of a view's tree. Its type says what the rows are; ordering,
 * filtering, searching and drawing are written once, for every type. */
#ifndef SECMAP_TUI_PAGE_H
#define SECMAP_TUI_PAGE_H

#include "ui/tui/list.h"
#include "ui/tui/pattern.h"
#include "ui/tui/scene.h"
#include "ui/tui/sheet.h"

enum view {
    VIEW_SECTIONS,
    VIEW_INPUTS,
    VIEW_PREFIXES,
    VIEW_STRINGS,
    VIEW_FINDINGS,
    VIEW_DIFF,
    VIEWS
};

/* Points at something in a result: `kind` is an enum row_kind, and says what `index` counts. */
struct row {
    const char *label; /* raw */
    const char *name;  /* the label as a COLUMN_NAME shows it */
    uint64_t size;     /* what its bar shows */
    uint32_t index;
    uint8_t kind;
    bool shrank; /* on a page of changes, `size` is taken away */
    bool gone;   /* unused or discarded: hidden unless asked for */
};

enum column_kind {
    COLUMN_NAME, /* the row's label, demangled, and scrolled sideways */
    COLUMN_TEXT, /* scrolled sideways */
    COLUMN_PATH, /* if it is too long, its end is kept */
    COLUMN_WORD,
    COLUMN_SIZE,
    COLUMN_COUNT,
    COLUMN_CHANGE,  /* a signed size, ordered by its magnitude */
    COLUMN_PERCENT, /* in parts of PERCENT_WHOLE */
    COLUMN_ADDRESS,
    COLUMN_BAR, /* of the row's size; the value gives only the style */
    COLUMN_SHARE,
    COLUMN_MARK
};

/* A zeroed value is blank. In a column of numbers, `text` is drawn in place of the number. */
struct value {
    const char *text;
    uint64_t number;
    bool has_number;
    enum style style;
};

struct page;

/* A column in which no row has a value is left out. */
struct column {
    const char *title;
    enum column_kind kind;
    unsigned rank; /* a narrow window drops the highest first, and never rank 0 */
    struct value (*value)(const struct page *page, const struct row *row);
};

/* Where a row leads. With no type it leads nowhere, and `refusal` may say why. */
struct target {
    const struct page_type *type;
    uint32_t index, detail; /* what the page is about */
    const char *refusal;
    bool jumps; /* to `view`, from which going back returns */
    enum view view;
    bool selects; /* the row of this kind and index */
    struct row selected;
};

/* The part of an output section that a row stands for; `output` is NO_ROW for none. */
struct extent {
    uint32_t output;
    uint64_t offset, size; /* a size of 0 points at nothing in it */
};

struct page_type {
    const struct column *columns;
    unsigned column_count;
    unsigned first_sort;
    /* Adds the rows, in the order that breaks ties, and sets `title` and `when_empty`. */
    void (*fill)(struct page *page);
    void (*describe)(const struct page *page, const struct row *row, struct sheet *sheet);
    /* These may be null. */
    struct target (*open)(const struct page *page, const struct row *row);
    struct target (*related)(const struct page *page, const struct row *row);
    struct extent (*extent)(const struct page *page, const struct row *row);
    const char *related_label;
};

#define COLUMNS(table) .columns = (table), .column_count = COUNT_OF(table)

enum {
    MAX_COLUMNS = 16,
    PERCENT_WHOLE = 1000000
};

/* What the rows of a column need, to lay it out by. */
struct column_measure {
    bool used;
    int text_width;
    uint64_t largest;
};

struct page {
    const struct page_type *type;
    struct scene *scene;
    uint32_t index, detail;
    const char *title;      /* raw, and demangled when drawn */
    const char *when_empty; /* what would fill it */
    bool sizes_overlap;     /* so their sum means nothing */
    bool shows_changes;
    VECTOR(struct row) rows;
    const void *results; /* that were made for this page alone, in its arena */
    struct arena arena;

    struct column_measure measures[MAX_COLUMNS];
    uint64_t largest_size, total_size, shown_size;
    uint32_t gone_count;

    row_list order; /* without the gone rows, unless `shows_gone` */
    struct list list;
    struct pattern filter;
    unsigned sort;
    bool reversed;
    bool shows_gone, demangles; /* the settings that `order` was made under */
    bool row_chosen;            /* until then, a new order starts at its first row */
    int sideways;
    bool jumped_to;
    enum view jumped_from;
};

struct page *page_create(struct scene *scene, struct target target);
void page_destroy(struct page *page);

/* The result is valid until the next row is added. */
static inline struct row *page_add(struct page *page, unsigned kind, uint32_t index, const char *label,
                                   uint64_t size)
{
    vector_push(&page->rows,
                (struct row){.label = label, .size = size, .index = index, .kind = (uint8_t)kind});
    return &page->rows.items[page->rows.count - 1];
}

static inline struct target page_of(const struct page_type *type, uint32_t index, uint32_t detail)
{
    return (struct target){.type = type, .index = index, .detail = detail};
}

static inline struct value text_value(const char *text, enum style style)
{
    return (struct value){.text = text, .style = style};
}

static inline struct value number_value(uint64_t number, enum style style)
{
    return (struct value){.number = number, .has_number = true, .style = style};
}

static inline struct value nonzero_value(uint64_t number, enum style style)
{
    return number ? number_value(number, style) : (struct value){0};
}

static inline bool column_holds_text(const struct column *column)
{
    return column->kind <= COLUMN_WORD;
}

/* Null when no row is shown. */
const struct row *page_selected(const struct page *page);
/* Where Enter leads. */
struct target page_opening(const struct page *page);
/* As it is shown: a name is demangled if that is on. */
struct value page_value(const struct page *page, unsigned column, const struct row *row);

/* Catches up with the scene's settings. */
void page_refresh(struct page *page);
/* Call it after a change to `filter`. */
void page_filter(struct page *page);
void page_edit_filter(struct page *page, keystroke key);
void page_sort_by_neighbour(struct page *page, bool backwards);
void page_reverse(struct page *page);
bool page_is_descending(const struct page *page);
bool page_find(struct page *page, const struct pattern *pattern, bool backwards, uint32_t skip);

#endif
