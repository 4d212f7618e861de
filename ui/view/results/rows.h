/* The rows that stand for parts of the link. Many tables list them, so their values, their marks and the ways
 * that lead on from them are written once. A value is blank for a row that has no such thing. */
#ifndef SECMAP_UI_VIEW_ROWS_H
#define SECMAP_UI_VIEW_ROWS_H

#include "ui/view/table.h"

enum row_kind {
    ROW_OUTPUT,
    ROW_SPAN_KIND, /* all spans of one kind in the table's output section */
    ROW_SPAN,      /* of the table's output section */
    ROW_SECTION,
    ROW_SYMBOL,
    ROW_OUTPUT_SYMBOL,
    ROW_ARCHIVE, /* its first member */
    ROW_INPUT,
    ROW_POOL,
    ROW_PIECE, /* of the table's pool */
    ROW_OTHER  /* from here on, a table numbers its own kinds */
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

/* "(padding)" and the like; null for SPAN_INPUT. */
extern const char *const span_labels[SPAN_KINDS];

struct value value_of_mark(enum mark mark);
enum style prefix_style(enum prefix prefix);
const char *prefix_label(enum prefix prefix);
struct value output_name_value(const struct link *link, uint32_t output);

/* Its name and, since the atoms of a section all have that one, its symbol. */
const char *section_title(const struct table *table, const struct input_section *section);
struct row *add_section_row(struct table *table, uint32_t section);
/* Each is null for a row that has none. The section of a symbol's row is the one that defines it. */
const struct input_section *row_section(const struct table *table, const struct row *row);
const struct symbol *row_symbol(const struct table *table, const struct row *row);
/* Its size is 0 unless the row's place is known. */
struct extent row_extent(const struct table *table, const struct row *row);

row_value size_value, mark_value, name_value, address_value, alignment_value, file_value, prefix_value,
    fate_value, output_value, evidence_value;

/* Of a ROW_INPUT or a ROW_ARCHIVE. */
struct contribution row_contribution(const struct table *table, const struct row *row);

/* Down the tree, and across to the other view. */
struct route open_row(const struct table *table, const struct row *row);
struct route show_in_inputs(const struct table *table, const struct row *row);
struct route show_in_sections(const struct table *table, const struct row *row);

struct route jump_to_row(enum view view, const struct table_type *type, uint32_t index, enum row_kind kind,
                         uint32_t row);
/* In Sections if it has an output section, and otherwise in Inputs. */
struct route jump_to_section(const struct link *link, uint32_t section);
struct route jump_to_input(const struct link *link, uint32_t input);

#endif
