/* The views of a link that a reader can explore, and the tables that they are made of. */
#ifndef SECMAP_UI_VIEW_VIEWS_H
#define SECMAP_UI_VIEW_VIEWS_H

#include "ui/view/table.h"

enum {
    MAX_GROUPINGS = 8
};

/* A table that a view can start at. */
struct top_table {
    const char *label;
    const struct table_type *type;
};

struct view_type {
    const char *name, *help;
    struct top_table groupings[MAX_GROUPINGS + 1]; /* a null type ends them */
};

extern const struct view_type views[VIEWS];

unsigned view_next_grouping(const struct scene *scene, enum view view, unsigned grouping);
/* What the Findings tab shows beside its name; blank if all is well. */
struct value findings_badge(const struct scene *scene, struct arena *arena);

/* Beside each, what its `index` and `detail` stand for. */
extern const struct table_type outputs_table, regions_table;
extern const struct table_type cell_outputs_table; /* a cell of the prefixes */
extern const struct table_type contents_table;     /* an output section */
extern const struct table_type stretches_table;    /* an output section, and a span_kind */

extern const struct table_type all_symbols_table;
extern const struct table_type section_symbols_table; /* an input section */
extern const struct table_type output_symbols_table;  /* an output section, and a span of it or NO_ROW */

extern const struct table_type files_table;
extern const struct table_type members_table;        /* an archive's first member */
extern const struct table_type input_sections_table; /* an input */
extern const struct table_type cell_sections_table;  /* a cell of the prefixes */
extern const struct table_type all_sections_table;

extern const struct table_type families_table;
extern const struct table_type cells_table; /* a family, or FAMILY_NONE for all */

extern const struct table_type pools_table;
/* A pool, and the input section that brings them or NO_ROW; or with an item, the input that does. */
extern const struct table_type pieces_table;

extern const struct table_type findings_table;
extern const struct table_type size_rows_table;

extern const struct table_type diff_sections_table, diff_owners_table, diff_symbols_table, diff_strings_table,
    diff_moves_table;

#endif
