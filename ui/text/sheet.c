#include "ui/text/sheet.h"

#include "ui/view/escape.h"

enum {
    INDENT = 2,
    LABEL_WIDTH = 10,
    COLUMN_GAP = 2,
    NARROWEST_NAME = 20,
    /* A longer cell pushes its own row to the right, and not all the others. */
    WIDEST_ALIGNED = 72
};

/* The levels of a tree share one column, in which indentation tells them apart. */
struct alignment {
    struct printer *printer;
    const struct grid *grid;
    size_t indent;
    unsigned column_count;
    size_t widths[MAX_COLUMNS]; /* 0 for a column that is left out */
};

static struct value cell_at(const struct alignment *alignment, struct arena *arena, uint32_t row,
                            unsigned column)
{
    const struct grid *grid = alignment->grid;
    const struct value *cells = grid_row(grid, row);
    struct value cell = cells[column];
    if (grid->level_count && column + 1 == alignment->column_count) {
        for (unsigned level = column + 1; level < grid->column_count; level++)
            if (!cell.text)
                cell = cells[level];
            else if (cells[level].text)
                cell.text = arena_format(arena, "%s: %s", cell.text, cells[level].text);
        if (cell.text)
            cell.text = arena_format(arena, "%*s%s", (int)grid->depths.items[row] * INDENT, "", cell.text);
    }
    cell.text = cell.text ? escape_text(arena, cell.text) : "";
    return cell;
}

static const char *title_of(const struct alignment *alignment, unsigned column)
{
    const bool is_shared = alignment->grid->level_count > 1 && column + 1 == alignment->column_count;
    return is_shared || !alignment->grid->columns[column].title ? "" : alignment->grid->columns[column].title;
}

static void measure_columns(struct alignment *alignment)
{
    struct arena scratch = {0};
    for (unsigned column = 0; column < alignment->column_count; column++) {
        size_t *width = &alignment->widths[column];
        for (uint32_t row = 0; row < alignment->grid->depths.count; row++)
            *width = larger_of(*width, text_width(cell_at(alignment, &scratch, row, column).text));
        *width = *width ? larger_of(*width, text_width(title_of(alignment, column))) : 0;
    }
    arena_free(&scratch);
}

/* Narrows the widest name, again and again, until a row fits the terminal or no name can give more. */
static void fit_columns(struct alignment *alignment)
{
    size_t *widths = alignment->widths;
    size_t total = alignment->indent;
    for (unsigned column = 0; column < alignment->column_count; column++)
        total += widths[column] ? widths[column] + COLUMN_GAP : 0;
    for (; total > alignment->printer->width + COLUMN_GAP; total--) {
        size_t *widest = NULL;
        for (unsigned column = 0; column < alignment->column_count; column++)
            if (alignment->grid->columns[column].kind < COLUMN_WORD && (!widest || widths[column] > *widest))
                widest = &widths[column];
        if (!widest || *widest <= NARROWEST_NAME)
            return;
        --*widest;
    }
}

/* NO_ROW is the heading. Words at the end of a row are wrapped where a terminal is too narrow for them. */
static void print_row(const struct alignment *alignment, uint32_t row)
{
    struct printer *printer = alignment->printer;
    size_t spaces = alignment->indent;
    size_t start = alignment->indent;
    for (unsigned column = 0; column < alignment->column_count; column++) {
        const enum column_kind kind = alignment->grid->columns[column].kind;
        const size_t width = printer->width ? alignment->widths[column]
                                            : smaller_of(alignment->widths[column], WIDEST_ALIGNED);
        if (!width)
            continue;
        const struct value cell = row == NO_ROW ? text_value(title_of(alignment, column), STYLE_STRONG)
                                                : cell_at(alignment, &printer->arena, row, column);
        const char *text = printer->width ? text_shorten(&printer->arena, cell.text, width) : cell.text;
        const size_t slack = width - smaller_of(width, text_width(text));
        spaces += kind > COLUMN_WORD ? slack : 0;
        if (*text) {
            stream_repeat(printer->stream, ' ', spaces);
            spaces = 0;
            if (kind == COLUMN_WORD && column + 1 == alignment->column_count && printer->width &&
                start + width - slack > printer->width) {
                print_wrapped(printer, cell.style, start, text);
                return;
            }
            print_text(printer, cell.style, text);
        }
        spaces += COLUMN_GAP + (kind > COLUMN_WORD ? 0 : slack);
        start += width + COLUMN_GAP;
    }
    print_newline(printer);
}

static void print_grid(struct printer *printer, const struct grid *grid, size_t indent)
{
    struct alignment alignment = {.printer = printer,
                                  .grid = grid,
                                  .indent = indent,
                                  .column_count =
                                      grid->column_count - (grid->level_count ? grid->level_count - 1 : 0)};
    measure_columns(&alignment);
    if (printer->width)
        fit_columns(&alignment);
    if (grid->columns[0].title)
        print_row(&alignment, NO_ROW);
    for (uint32_t row = 0; row < grid->depths.count; row++)
        print_row(&alignment, row);
}

/* In the manner of a compiler's diagnostics. */
static void print_finding(struct printer *printer, const struct block *block)
{
    if (block->name)
        print(printer, STYLE_STRONG, "%s: ", block->name);
    print(printer, block->label_style, "%s: ", block->label);
    print_text(printer, block->style, block->text);
    if (block->aside)
        print(printer, STYLE_FAINT, " [%s]", block->aside);
    print_newline(printer);
}

/* In a log a sentence stays on one line, to be searched for and copied. */
static void print_words(struct printer *printer, const struct block *block)
{
    const bool heads =
        block->kind == BLOCK_TITLE || block->kind == BLOCK_HEADING || block->kind == BLOCK_LISTING;
    const char *label = block->label ? block->label : "";
    if (block->kind == BLOCK_FACT)
        label = arena_format(&printer->arena, "%-*s", LABEL_WIDTH, label);
    else if (block->kind == BLOCK_NOTE)
        label = arena_format(&printer->arena, "%s: ", label);
    print_text(printer, heads ? STYLE_STRONG : block->label_style, label);
    if (printer->width && !heads && block->kind != BLOCK_CODE && !block->name && !block->aside) {
        print_wrapped(printer, block->style, (size_t)block->depth * INDENT + strlen(label), block->text);
        return;
    }
    print_text(printer, heads ? STYLE_STRONG : block->style, block->name ? block->name : "");
    print_text(printer, block->style, block->text);
    print_text(printer, STYLE_FAINT, block->aside ? block->aside : "");
    print_newline(printer);
}

void print_sheet(struct printer *printer, const struct sheet *sheet)
{
    vector_each (block, &sheet->blocks) {
        if (block->follows_gap)
            print_newline(printer);
        if (block->kind == BLOCK_GRID) {
            print_grid(printer, block->grid, (size_t)block->depth * INDENT);
            continue;
        }
        stream_repeat(printer->stream, ' ', (size_t)block->depth * INDENT);
        (block->kind == BLOCK_FINDING ? print_finding : print_words)(printer, block);
    }
}
