#include "ui/view/sheet.h"

static struct block *last_block(const struct sheet *sheet)
{
    return &sheet->blocks.items[sheet->blocks.count - 1];
}

struct block *sheet_name(struct sheet *sheet, enum block_kind kind, const char *label, const char *name)
{
    const struct block block = {.kind = kind,
                                .label = label,
                                .name = name,
                                .text = "",
                                .label_style = kind == BLOCK_FACT ? STYLE_FAINT : STYLE_PLAIN,
                                .depth = sheet->depth,
                                .ends_grid = sheet->blocks.count && last_block(sheet)->grid,
                                .follows_gap = sheet->wants_gap && sheet->blocks.count};
    vector_push(&sheet->blocks, block);
    sheet->wants_gap = false;
    return last_block(sheet);
}

struct block *sheet_add(struct sheet *sheet, enum block_kind kind, const char *label, const char *format, ...)
{
    struct block *block = sheet_name(sheet, kind, label, NULL);
    va_list arguments;
    va_start(arguments, format);
    block->text = arena_format_list(&sheet->arena, format, arguments);
    va_end(arguments);
    return block;
}

static void continue_block(struct sheet *sheet, const char *separator, const char *more)
{
    struct block *last = last_block(sheet);
    last->text =
        arena_format(&sheet->arena, "%s%s%s", last->text, *last->text || last->name ? separator : "", more);
}

void sheet_append(struct sheet *sheet, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    continue_block(sheet, "", arena_format_list(&sheet->arena, format, arguments));
    va_end(arguments);
}

void sheet_list(struct sheet *sheet, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    continue_block(sheet, ", ", arena_format_list(&sheet->arena, format, arguments));
    va_end(arguments);
}

void sheet_add_rest(struct sheet *sheet, enum block_kind kind, uint32_t count, uint32_t limit)
{
    if (count > limit)
        sheet_add(sheet, kind, "", "... and %s more%s", format_count(count - limit).text,
                  on_screen(sheet->scene) || sheet->scene->is_page ? "" : "; --all shows them")
            ->style = STYLE_FAINT;
}

void sheet_add_caveat(struct sheet *sheet, const char *sentence)
{
    sheet->wants_gap = true;
    if (sentence)
        sheet_line(sheet, STYLE_FAINT, "%s", sentence);
}

struct table sheet_start(struct sheet *sheet, const struct table_type *type)
{
    return table_start(sheet->scene, &sheet->arena, route_to(type, 0, NO_ROW));
}

struct table sheet_open(struct sheet *sheet, const struct table_type *type, uint32_t index)
{
    return table_open(sheet->scene, &sheet->arena, route_to(type, index, NO_ROW));
}

void sheet_add_tree(struct sheet *sheet, struct table *table, const char *const *levels)
{
    struct grid *grid = arena_allocate(&sheet->arena, 1, sizeof *grid);
    *grid = grid_of(table, levels);
    if (grid->depths.count)
        sheet_name(sheet, BLOCK_GRID, NULL, NULL)->grid = grid;
    sheet_add_rest(sheet, BLOCK_LINE, grid->left_out, 0);
    table_free(table);
}

void sheet_add_inset(struct sheet *sheet, struct table *table)
{
    sheet->depth++;
    sheet_add_table(sheet, table);
    sheet->depth--;
}

void sheet_add_cells(struct sheet *sheet, const struct table *table, const struct row *row)
{
    for (unsigned column = 0; column < table->type->column_count; column++) {
        const struct column *described = &table->type->columns[column];
        const char *text =
            value_text(table->scene, &sheet->arena, described->kind, table_value(table, column, row));
        if (text && described->kind < COLUMN_BAR)
            sheet_fact(sheet, described->title, "%s", text);
    }
}

void sheet_free(struct sheet *sheet)
{
    vector_each (block, &sheet->blocks)
        if (block->grid)
            grid_free(block->grid);
    vector_free(&sheet->blocks);
    arena_free(&sheet->arena);
}
