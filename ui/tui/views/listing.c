/* The instructions or words of a symbol that changed. */
#include "core/analyze/listing/listing.h"
#include "core/base/text.h"
#include "ui/tui/views/changes.h"

static const struct listed_line *line_of(const struct page *page, const struct row *row)
{
    return (const struct listed_line *)page->results + row->index;
}

/* Its number keeps the lines in order. */
static struct value mark_of_line(const struct page *page, const struct row *row)
{
    return (struct value){line_marks[line_of(page, row)->change], row->index, true, STYLE_STRONG};
}

static struct value text_of_line(const struct page *page, const struct row *row)
{
    static const enum style styles[LINE_CHANGES] = {[LINE_REMOVED] = STYLE_BAD, [LINE_ADDED] = STYLE_GOOD};
    return text_value(row->label, styles[line_of(page, row)->change]);
}

static void fill_listing(struct page *page)
{
    const struct listing listing = listing_of(&page->arena, page->scene->diff, page->index);
    page->title = listing.symbol ? listing.symbol : listing.section;
    page->when_empty = listing.obstacle;
    page->results = listing.lines;
    page->sizes_overlap = true;
    for (uint32_t at = 0; at < listing.line_count; at++)
        page_add(page, ROW_OTHER, at, listing.lines[at].text, 0);
}

static void describe_line(const struct page *page, const struct row *row, struct sheet *sheet)
{
    static const char *const words[LINE_CHANGES] = {"in both", "old", "new"};
    sheet_add(sheet, words[line_of(page, row)->change], "%s", line_of(page, row)->text);
}

static const struct column columns[] = {{"", COLUMN_ADDRESS, 0, mark_of_line},
                                        {"Listing", COLUMN_TEXT, 0, text_of_line}};

const struct page_type diff_listing_page = {COLUMNS(columns), .fill = fill_listing,
                                            .describe = describe_line};

/* Of several statics of that name, the one with these sizes. */
struct target listing_of_change(const struct diff *diff, const struct change *change)
{
    uint32_t found = NO_ROW;
    row_list rows = listed_pairs(diff, &(text_list){(const char *[]){change->name}, 1, 1});
    vector_each (row, &rows) {
        const struct body *bodies = diff->pairs.items[*row].bodies;
        if (found == NO_ROW || (bodies[DIFF_OLD].size == change->size[DIFF_OLD] &&
                                bodies[DIFF_NEW].size == change->size[DIFF_NEW]))
            found = *row;
    }
    vector_free(&rows);
    return found == NO_ROW ? (struct target){.refusal = "There is no listing of this symbol"}
                           : page_of(&diff_listing_page, found, NO_ROW);
}
