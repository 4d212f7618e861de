#include "ui/markdown/diff.h"

#include "ui/markdown/markdown.h"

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

void markdown_diff(struct printer *printer, const struct diff *diff, struct diff_options options)
{
    struct diff_view view = {.printer = printer, .diff = diff, .options = options, .draw = draw};
    print_heading(printer, diff);
    draw_diff_tables(&view);
    const text_list remarks = diff_remarks(&view);
    vector_each (remark, &remarks)
        markdown_paragraph(printer, "%s", markdown_text(printer, *remark));
    vector_each (note, &diff->notes)
        markdown_paragraph(printer, "> %s", markdown_text(printer, *note));
}
