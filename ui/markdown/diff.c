#include "ui/markdown/diff.h"

#include "ui/markdown/markdown.h"

#include "ui/text/diff_listing.h"

enum {
    DEFAULT_LISTINGS = 5,
    DEFAULT_LINES = 40 /* of each, so that the comment stays within GitHub's limit */
};

static void draw(struct diff_view *view, const char *title, struct table *table)
{
    if (title)
        markdown_paragraph(view->printer, "#### %s", title);
    markdown_table(table);
}

static void print_heading(struct printer *printer, const struct diff *diff)
{
    const struct link *link = diff->links[DIFF_NEW];
    print_text(printer, STYLE_PLAIN, "### secmap diff");
    if (link->has_output)
        print(printer, STYLE_PLAIN, " of %s", markdown_code(printer, link->output.path));
    if (diff->sections.count)
        print(printer, STYLE_PLAIN, ": %s in memory",
              format_size_change(diff_delta(diff->allocated), false).text);
    print_newline(printer);
    print_newline(printer);
}

/* No line can close the fence: each has a mark and then a label or an indent. */
static void fold_listing(struct diff_view *view, const struct listing *listing, uint32_t limit)
{
    struct printer *printer = view->printer;
    markdown_paragraph(printer, "<details><summary>");
    markdown_paragraph(printer, "%s, %s", markdown_code(printer, listing_name(&printer->arena, listing)),
                       listing_sizes(printer, listing));
    markdown_paragraph(printer, "</summary>");
    print_line(printer, STYLE_PLAIN, "```diff");
    print_listed_lines(printer, listing, limit);
    markdown_paragraph(printer, "```");
    markdown_paragraph(printer, "</details>");
    view->has_drawn = true;
}

static void fold_listings(struct diff_view *view)
{
    const bool was_asked = view->options.shows_code;
    row_list rows = listed_pairs(view->diff, &view->options.symbols);
    for (uint32_t at = 0; at < rows.count && (was_asked || at < DEFAULT_LISTINGS); at++) {
        const struct listing listing = listing_of(&view->printer->arena, view->diff, rows.items[at]);
        if (was_asked || listing.line_count)
            fold_listing(view, &listing, was_asked ? UINT32_MAX : DEFAULT_LINES);
    }
    vector_free(&rows);
}

void markdown_diff(struct printer *printer, const struct diff *diff, struct diff_options options)
{
    struct diff_view view = {.printer = printer, .diff = diff, .options = options, .draw = draw};
    print_heading(printer, diff);
    draw_diff_tables(&view);
    if (options.shows_code || options.listing == LIST_OVERVIEW)
        fold_listings(&view);
    const text_list remarks = diff_remarks(&view);
    vector_each (remark, &remarks)
        markdown_paragraph(printer, "%s", markdown_text(printer, *remark));
    vector_each (note, &diff->notes)
        markdown_paragraph(printer, "> %s", markdown_text(printer, *note));
}
