#include "ui/html/page.h"

#include "core/analyze/regions.h"
#include "ui/view/escape.h"

enum {
    LONGEST_TEXT = 600,
    MOST_TABLE_ROWS = 5000
};

static const char *const style_classes[STYLES] = {
    [STYLE_STRONG] = "strong", [STYLE_FAINT] = "faint",       [STYLE_ACCENT] = "accent",
    [STYLE_HOT] = "hot",       [STYLE_UNLIKELY] = "unlikely", [STYLE_WARNING] = "warning",
    [STYLE_BAD] = "bad",       [STYLE_GOOD] = "good"};

static const char *const block_classes[] = {
    [BLOCK_LINE] = "line", [BLOCK_TITLE] = "title",     [BLOCK_HEADING] = "heading", [BLOCK_FACT] = "fact",
    [BLOCK_NOTE] = "note", [BLOCK_FINDING] = "finding", [BLOCK_LISTING] = "listing", [BLOCK_CODE] = "code"};

static uint32_t text_row(struct html_page *page, const char *text)
{
    uint32_t row = text_table_find(&page->text_rows, 0, text, strlen(text));
    if (row == NO_ROW) {
        const char *copy = arena_copy_string(&page->arena, text);
        row = *text_table_slot(&page->text_rows, 0, copy, strlen(copy)) = page->texts.count;
        vector_push(&page->texts, copy);
        page->text_bytes += strlen(copy) + sizeof "\"\",";
    }
    return row;
}

void page_words(struct html_page *page, const char *key, const char *text)
{
    struct arena arena = {0};
    json_unsigned(&page->json, key, text ? text_row(page, text_shorten(&arena, text, LONGEST_TEXT)) : 0);
    arena_free(&arena);
}

void page_open(struct html_page *page, struct stream *stream, struct scene *scene, const char *title,
               const char *subtitle)
{
    *page = (struct html_page){.json = {.stream = stream, .is_in_html = true}, .scene = scene};
    text_row(page, "");
    stream_text(stream, page_start);
    json_open_object(&page->json, NULL);
    page_words(page, "title", title);
    page_words(page, "subtitle", subtitle);
}

void page_close(struct html_page *page)
{
    json_texts(&page->json, "texts", page->texts.items, page->texts.count);
    json_close_object(&page->json);
    stream_text(page->json.stream, page_end);
    vector_free(&page->texts);
    text_table_free(&page->text_rows);
    arena_free(&page->arena);
}

uint64_t page_size(const struct html_page *page)
{
    return stream_size(page->json.stream) + page->text_bytes;
}

void page_verdict(struct html_page *page, enum style style, const char *text)
{
    json_open_object(&page->json, "verdict");
    json_string(&page->json, "style", style_classes[style] ? style_classes[style] : "");
    page_words(page, "text", text);
    json_close_object(&page->json);
}

void page_figure(struct html_page *page, const char *label, const char *value, const char *note)
{
    json_open_object(&page->json, NULL);
    json_string(&page->json, "label", label);
    page_words(page, "value", value);
    page_words(page, "note", note);
    json_close_object(&page->json);
}

void page_regions(struct html_page *page, const struct link *old_link, const struct link *link)
{
    struct memory_use before = {0};
    struct memory_use use;
    if (old_link)
        memory_use_make(&before, old_link);
    memory_use_make(&use, link);
    json_each_object (region, &page->json, "regions", &use.regions) {
        const struct region_use *old = memory_use_find(&before, region->name);
        page_words(page, "name", region->name);
        json_address(&page->json, "origin", region->origin);
        json_unsigned(&page->json, "length", region->length);
        json_unsigned(&page->json, "used", region->used);
        if (old)
            json_unsigned(&page->json, "old", old->used);
    }
    memory_use_free(&before);
    memory_use_free(&use);
}

/* Leaves its object and the array of its rows open. */
static void open_grid(struct html_page *page, const struct grid *grid)
{
    json_open_object(&page->json, NULL);
    json_open_array(&page->json, "columns");
    for (unsigned column = 0; column < grid->column_count; column++) {
        if (!grid->used[column])
            continue;
        json_open_object(&page->json, NULL);
        page_words(page, "title", grid->columns[column].title);
        json_boolean(&page->json, "numeric", !column_holds_text(&grid->columns[column]));
        json_boolean(&page->json, "quotes", grid->columns[column].kind < COLUMN_WORD);
        json_close_object(&page->json);
    }
    json_close_array(&page->json);
    json_open_rows(&page->json, "rows");
}

static void close_grid(struct html_page *page, uint32_t sortable)
{
    json_close_array(&page->json);
    json_unsigned(&page->json, "sortable", sortable);
    json_close_object(&page->json);
}

/* The row of `grid`, in the columns that `layout` uses. Leaves its object open. */
static void open_row(struct html_page *page, const struct grid *layout, const struct grid *grid, uint32_t row)
{
    json_open_object(&page->json, NULL);
    json_unsigned(&page->json, "depth", grid->depths.items[row]);
    json_open_array(&page->json, "cells");
    for (unsigned column = 0; column < grid->column_count; column++) {
        const struct value cell = grid_row(grid, row)[column];
        const bool is_change = grid->columns[column].kind == COLUMN_CHANGE;
        if (!layout->used[column])
            continue;
        json_open_array(&page->json, NULL);
        page_words(page, NULL, cell.text);
        page_words(page, NULL, style_classes[cell.style]);
        if (cell.has_number && is_change)
            json_signed(&page->json, NULL, (int64_t)cell.number);
        else if (cell.has_number)
            json_unsigned(&page->json, NULL, cell.number);
        json_close_array(&page->json);
    }
    json_close_array(&page->json);
}

static void write_grid(struct html_page *page, const struct grid *grid)
{
    open_grid(page, grid);
    for (uint32_t row = 0; row < grid->depths.count; row++) {
        open_row(page, grid, grid, row);
        json_close_object(&page->json);
    }
    close_grid(page, grid->listed);
}

void page_blocks(struct html_page *page, struct sheet *sheet)
{
    vector_each (block, &sheet->blocks) {
        if (block->kind == BLOCK_GRID) {
            write_grid(page, block->grid);
            continue;
        }
        const char *const classes[] = {block_classes[block->kind], style_classes[block->style],
                                       style_classes[block->label_style]};
        const char *const texts[] = {block->label, block->name, block->text, block->aside};
        json_open_array(&page->json, NULL);
        for (size_t i = 0; i < COUNT_OF(classes); i++)
            page_words(page, NULL, classes[i]);
        json_unsigned(&page->json, NULL, block->depth);
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            page_words(page, NULL, texts[i]);
        json_close_array(&page->json);
    }
    sheet_free(sheet);
    *sheet = (struct sheet){.scene = page->scene};
}

void page_sheet(struct html_page *page, const char *key, struct sheet *sheet)
{
    json_open_array(&page->json, key);
    page_blocks(page, sheet);
    json_close_array(&page->json);
}

/* Rows are written before it is known how many fit, so the sum comes from a second grid. */
void page_table(struct html_page *page, struct table *table, uint64_t room)
{
    struct table_type type = *table->type;
    type.sums = true;
    type.spares_last_row = false;
    table->type = &type;
    table->limit = MOST_TABLE_ROWS;
    struct grid grid = grid_of(table, NULL);
    const uint64_t end = page_size(page) + room;
    open_grid(page, &grid);
    for (table->limit = 0; table->limit < grid.listed && page_size(page) < end; table->limit++) {
        struct sheet details = {.scene = page->scene};
        type.describe(table, &table->rows.items[table->limit], &details);
        open_row(page, &grid, &grid, table->limit);
        page_sheet(page, "details", &details);
        json_close_object(&page->json);
    }
    struct grid summed = grid_of(table, NULL);
    for (uint32_t row = summed.listed; row < summed.depths.count; row++) {
        open_row(page, &grid, &summed, row);
        json_close_object(&page->json);
    }
    close_grid(page, summed.listed);
    grid_free(&summed);
    grid_free(&grid);
    table_free(table);
}

void page_open_tab(struct html_page *page, const char *id, const char *title)
{
    json_open_object(&page->json, NULL);
    json_string(&page->json, "id", id);
    json_string(&page->json, "title", title);
    json_open_rows(&page->json, "sheet");
}

void page_close_tab(struct html_page *page)
{
    json_close_array(&page->json);
    json_close_object(&page->json);
}
