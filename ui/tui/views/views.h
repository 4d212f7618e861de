/* The views, and the pages that they are made of. */
#ifndef SECMAP_TUI_VIEWS_VIEWS_H
#define SECMAP_TUI_VIEWS_VIEWS_H

#include "ui/tui/page.h"

enum {
    MAX_GROUPINGS = 5
};

/* A page that a view can start at. */
struct grouping {
    const char *label;
    const struct page_type *type;
};

struct view_type {
    const char *name, *help;
    struct grouping groupings[MAX_GROUPINGS + 1]; /* a null type ends them */
};

extern const struct view_type views[VIEWS];

unsigned view_next_grouping(enum view view, unsigned grouping);
/* What the Findings tab shows beside its name; blank if all is well. */
struct value findings_badge(const struct scene *scene, struct arena *arena);

/* Beside each, what its `index` and `detail` stand for. */
extern const struct page_type outputs_page;
extern const struct page_type contents_page;  /* an output section */
extern const struct page_type stretches_page; /* an output section, and a span_kind */

extern const struct page_type all_symbols_page;
extern const struct page_type section_symbols_page; /* an input section */
extern const struct page_type output_symbols_page;  /* an output section, and a span of it or NO_ROW */

extern const struct page_type files_page;
extern const struct page_type members_page;        /* an archive's first member */
extern const struct page_type input_sections_page; /* an input */
extern const struct page_type all_sections_page;

extern const struct page_type families_page;
extern const struct page_type cells_page; /* a family, or FAMILY_NONE for all */

extern const struct page_type pools_page;
extern const struct page_type pieces_page; /* a pool, and the input section that brings them or NO_ROW */

extern const struct page_type findings_page;

extern const struct page_type diff_sections_page, diff_owners_page, diff_symbols_page, diff_strings_page,
    diff_moves_page;

#endif
