/* The rows that stand for parts of the link. Many pages list them, so their values, their marks and the ways
 * that lead on from them are written once. A value is blank for a row that has no such thing. */
#ifndef SECMAP_TUI_VIEWS_ROWS_H
#define SECMAP_TUI_VIEWS_ROWS_H

#include "ui/tui/page.h"

enum row_kind {
    ROW_OUTPUT,
    ROW_SPAN_KIND, /* all spans of one kind in the page's output section */
    ROW_SPAN,      /* of the page's output section */
    ROW_SECTION,
    ROW_SYMBOL,
    ROW_OUTPUT_SYMBOL,
    ROW_ARCHIVE, /* its first member */
    ROW_INPUT,
    ROW_POOL,
    ROW_PIECE, /* of the page's pool */
    ROW_OTHER  /* from here on, a page numbers its own kinds */
};

enum mark {
    MARK_NONE,
    MARK_STALE,
    MARK_UNKNOWN,
    MARK_LEFT_OUT,
    MARK_FOLDED,
    MARK_SHARED,
    MARKS
};

struct mark_look {
    const char *glyph, *meaning;
    enum style style;
};

extern const struct mark_look mark_looks[MARKS];

struct value value_of_mark(enum mark mark);
enum style prefix_style(enum prefix prefix);
const char *prefix_label(enum prefix prefix);
struct value output_name_value(const struct link *link, uint32_t output);

struct row *add_section_row(struct page *page, uint32_t section);
/* Each is null for a row that has none. The section of a symbol's row is the one that defines it. */
const struct input_section *row_section(const struct page *page, const struct row *row);
const struct symbol *row_symbol(const struct page *page, const struct row *row);
/* Its size is 0 unless the row's place is known. */
struct extent row_extent(const struct page *page, const struct row *row);

typedef struct value row_value(const struct page *page, const struct row *row);
row_value size_value, bar_value, label_value, mark_value, name_value, address_value, alignment_value,
    file_value, prefix_value, fate_value, output_value, evidence_value;

struct value heat_value(struct symbol_heat heat);
/* Of a ROW_INPUT or a ROW_ARCHIVE. */
struct contribution row_contribution(const struct page *page, const struct row *row);

enum {
    SECTION_LIST_COLUMNS = 9
};

/* For input sections of many files. */
extern const struct column section_list_columns[SECTION_LIST_COLUMNS];

/* Down the tree, and across to the other view. */
struct target open_row(const struct page *page, const struct row *row);
struct target show_in_inputs(const struct page *page, const struct row *row);
struct target show_in_sections(const struct page *page, const struct row *row);

struct target jump_to_row(enum view view, const struct page_type *type, uint32_t index, enum row_kind kind,
                          uint32_t row);
/* In Sections if it has an output section, and otherwise in Inputs. */
struct target jump_to_section(const struct link *link, uint32_t section);
struct target jump_to_input(const struct link *link, uint32_t input);

#endif
