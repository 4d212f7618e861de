#include "ui/text/diff.h"

#include "ui/text/diff_listing.h"

static void draw(struct diff_view *view, const char *title, struct table *table)
{
    if (view->has_drawn)
        print_newline(view->printer);
    if (title) {
        print_line(view->printer, STYLE_STRONG, "%s:", title);
        table->indent = 2;
    }
    table_print(table);
}

static void print_listings(struct diff_view *view)
{
    row_list rows = listed_pairs(view->diff, &view->options.symbols);
    vector_each (row, &rows) {
        struct arena arena = {0};
        const struct listing listing = listing_of(&arena, view->diff, *row);
        if (view->has_drawn)
            print_newline(view->printer);
        print_listing(view->printer, &listing);
        view->has_drawn = true;
        arena_free(&arena);
    }
    vector_free(&rows);
}

void print_diff(struct printer *printer, const struct diff *diff, struct diff_options options)
{
    static const char label[] = "note: ";
    struct diff_view view = {
        .printer = printer, .diff = diff, .options = options, .indents = true, .draw = draw};
    draw_diff_tables(&view);
    if (options.shows_code)
        print_listings(&view);
    const text_list remarks = diff_remarks(&view);
    if (view.has_drawn && (remarks.count || diff->notes.count))
        print_newline(printer);
    vector_each (remark, &remarks)
        print_line(printer, STYLE_PLAIN, "%s", *remark);
    vector_each (note, &diff->notes) {
        print_text(printer, STYLE_NOTE, label);
        print_flowing(printer, STYLE_PLAIN, sizeof label - 1, *note);
    }
}
