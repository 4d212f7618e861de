/* The instructions or words of a symbol that changed. */
#include "core/analyze/listing/listing.h"
#include "ui/view/results/changes.h"

enum {
    DEFAULT_LISTINGS = 5,
    LINES_IN_DETAILS = 500,
    DEFAULT_LINES = 40 /* of each, so that a comment stays within GitHub's limit */
};

static const enum style line_styles[LINE_CHANGES] = {[LINE_REMOVED] = STYLE_BAD, [LINE_ADDED] = STYLE_GOOD};

/* The number of a mark keeps the lines in order. */
static void fill_listing(struct table *table)
{
    const struct listing listing = listing_of(table->arena, table->scene->diff, table->index);
    table->title = listing.symbol ? listing.symbol : listing.section;
    table->when_empty = listing.obstacle;
    for (uint32_t at = 0; at < listing.line_count; at++) {
        const struct listed_line *line = &listing.lines[at];
        table_add(table, ROW_OTHER, at, line->text, 0);
        table_store(table, worded_value(at, line_marks[line->change], STYLE_STRONG),
                    text_value(line->text, line_styles[line->change]));
    }
}

static const struct column columns[] = {{"", COLUMN_ADDRESS, 0, NULL}, {"Listing", COLUMN_TEXT, 0, NULL}};

const struct table_type diff_listing_table = {COLUMNS(columns), .fill = fill_listing};

struct route listing_of_change(const struct diff *diff, const struct change *change)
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
    return found == NO_ROW ? (struct route){.refusal = "There is no listing of this symbol"}
                           : route_to(&diff_listing_table, found, NO_ROW);
}

static void add_listing(struct sheet *sheet, const struct listing *listing, uint32_t limit)
{
    const uint64_t *size = listing->size;
    sheet->wants_gap = true;
    sheet_name(sheet, BLOCK_LISTING, NULL,
               listing->symbol ? scene_name(sheet->scene, listing->symbol) : listing->section);
    if (!size[DIFF_OLD] || !size[DIFF_NEW])
        sheet_list(sheet, "%s %s:", size_phrase(sheet, change_size(size)),
                   size[DIFF_NEW] ? "added" : "removed");
    else if (diff_delta(size))
        sheet_list(sheet, "%s to %s:", size_phrase(sheet, size[DIFF_OLD]),
                   size_phrase(sheet, size[DIFF_NEW]));
    else
        sheet_list(sheet, "%s:", size_phrase(sheet, size[DIFF_NEW]));
    for (uint32_t at = 0; at < listing->line_count && at < limit; at++) {
        const struct listed_line *line = &listing->lines[at];
        sheet_add(sheet, BLOCK_CODE, NULL, "%s%s", line_marks[line->change], line->text)->style =
            line_styles[line->change];
    }
    if (listing->line_count > limit)
        sheet_add(sheet, BLOCK_CODE, NULL, "%s... and %s", line_marks[LINE_SAME],
                  count_phrase(&sheet->arena, listing->line_count - limit, "more line"))
            ->style = STYLE_FAINT;
    if (listing->obstacle)
        sheet_add(sheet, BLOCK_CODE, NULL, "%s%s", line_marks[LINE_SAME], listing->obstacle)->style =
            STYLE_ACCENT;
}

void describe_pair(struct sheet *sheet, const struct diff *diff, uint32_t row)
{
    const struct listing listing = listing_of(&sheet->arena, diff, row);
    add_listing(sheet, &listing, LINES_IN_DETAILS);
}

static void add_pair(struct table *table, uint32_t row)
{
    const struct diff *diff = table->item;
    const struct diff_pair *pair = &diff->pairs.items[row];
    const struct body *body = pair_newest(pair);
    const char *section = body_section_name(diff->links[body - pair->bodies], body);
    const uint64_t size[DIFF_SIDES] = {pair->bodies[DIFF_OLD].size, pair->bodies[DIFF_NEW].size};
    table_add(table, ROW_OTHER, row, body->name, change_size(size));
    table_store(table, change_value(diff_delta(size)), nonzero_value(size[DIFF_OLD], STYLE_PLAIN),
                nonzero_value(size[DIFF_NEW], STYLE_PLAIN), plain_text(body->name ? body->name : section));
}

/* Those that both builds have come first. */
static void fill_pairs(struct table *table)
{
    const struct diff *diff = table->item;
    table->when_empty =
        diff->has_pairs ? "No function or variable changed." : "No listing can be made from these files.";
    row_list rows = listed_pairs(diff, &(text_list){0});
    vector_each (row, &rows)
        add_pair(table, *row);
    vector_free(&rows);
    for (uint32_t row = 0; row < diff->pairs.count; row++) {
        const struct diff_pair *pair = &diff->pairs.items[row];
        if ((!pair->bodies[DIFF_OLD].size || !pair->bodies[DIFF_NEW].size) && pair_newest(pair)->name &&
            !pair_newest(pair)->is_derived)
            add_pair(table, row);
    }
}

static void describe_pair_row(const struct table *table, const struct row *row, struct sheet *sheet)
{
    describe_pair(sheet, table->item, row->index);
}

static const struct column pair_columns[] = {{"Change", COLUMN_CHANGE, 0, NULL},
                                             {"Old", COLUMN_SIZE, 0, NULL},
                                             {"New", COLUMN_SIZE, 0, NULL},
                                             {"Name", COLUMN_NAME, 0, NULL}};

const struct table_type diff_pairs_table = {COLUMNS(pair_columns), .fill = fill_pairs,
                                            .describe = describe_pair_row};

void add_listings(struct sheet *sheet, const text_list *symbols, bool were_asked_for)
{
    row_list rows = listed_pairs(sheet->scene->diff, symbols);
    for (uint32_t at = 0; at < rows.count && (were_asked_for || at < DEFAULT_LISTINGS); at++) {
        struct arena arena = {0};
        const struct listing listing = listing_of(&arena, sheet->scene->diff, rows.items[at]);
        if (were_asked_for || listing.line_count)
            add_listing(sheet, &listing, were_asked_for ? UINT32_MAX : DEFAULT_LINES);
        arena_free(&arena);
    }
    vector_free(&rows);
}
