#include "ui/tui/screen.h"

enum {
    GUTTER = 1, /* for the cursor, which thus shows without any attribute */
    GAP = 2,
    LEAST_NAME_PERCENT = 40, /* of the window, before a less important column gets any */
    LEAST_PATH_PERCENT = 24,
    NAME_SHARES = 2, /* of the spare room, for each share that a path gets */
    BAR_WIDTH = 8,
    WIDE_BAR_WIDTH = 16,
    WIDE_SCREEN = 120,
    SHARE_WIDTH = 4,
    ROUNDED_SIZE_WIDTH = 8
};

struct drawing {
    struct page *page;
    struct canvas *canvas;
    const struct pattern *marked;
    int widths[MAX_COLUMNS]; /* 0 for a column that is left out */
    struct arena scratch;
};

static int larger(int a, int b)
{
    return a > b ? a : b;
}

static bool is_flexible(const struct column *column)
{
    return column->kind < COLUMN_WORD;
}

static int content_width(struct drawing *drawing, unsigned column)
{
    const enum column_kind kind = drawing->page->table.type->columns[column].kind;
    const struct column_measure *measure = &drawing->page->measures[column];
    if (kind == COLUMN_BAR)
        return drawing->canvas->width >= WIDE_SCREEN ? WIDE_BAR_WIDTH : BAR_WIDTH;
    if (kind == COLUMN_SHARE)
        return SHARE_WIDTH;
    if (kind <= COLUMN_WORD || kind == COLUMN_MARK)
        return measure->text_width;
    int width = text_columns(
        value_text(drawing->page->table.scene, &drawing->scratch, kind, plain_number(measure->largest)));
    /* The largest size need not be the widest: "1 MiB" against "999 KiB". */
    if ((kind == COLUMN_SIZE || kind == COLUMN_CHANGE) && !drawing->page->table.scene->exact_sizes &&
        measure->largest >= 1024)
        width = larger(width, ROUNDED_SIZE_WIDTH + (kind == COLUMN_CHANGE));
    return larger(width, measure->text_width);
}

static int wanted_width(struct drawing *drawing, unsigned column)
{
    return larger(content_width(drawing, column),
                  text_columns(drawing->page->table.type->columns[column].title));
}

static int least_width(struct drawing *drawing, unsigned column)
{
    const struct column *described = &drawing->page->table.type->columns[column];
    const int wanted = wanted_width(drawing, column);
    const int percent =
        described->kind == COLUMN_PATH && described->rank ? LEAST_PATH_PERCENT : LEAST_NAME_PERCENT;
    const int least = drawing->canvas->width * percent / 100;
    return is_flexible(described) && wanted > least ? least : wanted;
}

/* A mark hugs the name that follows it. */
static int gap_after(const struct column *column)
{
    return column->kind == COLUMN_MARK ? 1 : GAP;
}

/* Returns the room that is left, which is negative if the columns that must stay are too wide. */
static int choose_columns(struct drawing *drawing)
{
    const struct page *page = drawing->page;
    int room = drawing->canvas->width - 2 * GUTTER + GAP - 1;
    for (unsigned rank = 0; rank <= LOWEST_RANK; rank++) {
        for (unsigned column = 0; column < page->table.type->column_count; column++) {
            const struct column *described = &page->table.type->columns[column];
            if ((column == page->sort ? 0 : described->rank) != rank || !page->measures[column].used)
                continue;
            const int width = least_width(drawing, column);
            if (rank && width + gap_after(described) > room)
                continue;
            drawing->widths[column] = width;
            room -= width + gap_after(described);
        }
    }
    return room;
}

static void lay_out(struct drawing *drawing)
{
    const struct table_type *type = drawing->page->table.type;
    int room = choose_columns(drawing);
    for (bool changed = true; changed && room;) {
        changed = false;
        for (unsigned column = 0; column < type->column_count; column++) {
            int *width = &drawing->widths[column];
            if (!*width || !is_flexible(&type->columns[column]))
                continue;
            for (int share = type->columns[column].kind == COLUMN_PATH ? 1 : NAME_SHARES; share; share--) {
                const int step = room > 0 ? *width < wanted_width(drawing, column) : -(room && *width > 2);
                *width += step;
                room -= step;
                changed |= step != 0;
            }
        }
    }
}

static void write_right(struct pen *pen, const char *text, enum style style)
{
    pen->x = larger(pen->x, pen->end - text_columns(text));
    pen_write(pen, text, style);
}

/* The mark of the sorted column stands in the gap beside its title, so that sorting moves nothing. */
static void draw_title(struct drawing *drawing, unsigned column, struct pen pen)
{
    const struct column *described = &drawing->page->table.type->columns[column];
    const bool sorted = column == drawing->page->sort;
    const enum style style = sorted ? STYLE_ACCENT : STYLE_STRONG;
    if (column_holds_text(described))
        pen_write(&pen, described->title, style);
    else
        write_right(&pen, described->title, style);
    pen.end++;
    if (sorted && page_is_descending(drawing->page))
        pen_write(&pen, canvas_glyph(pen.canvas, "↓", "v"), style);
    else if (sorted)
        pen_write(&pen, canvas_glyph(pen.canvas, "↑", "^"), style);
}

static void draw_bar(struct pen *pen, double share, enum style style)
{
    static const char *const parts[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    static const char *const ascii_parts[] = {"", ".", ".", ".", "|", "|", "|", "|"};
    const int steps = COUNT_OF(parts);
    const int length = larger(share > 0, (int)(share * steps * (pen->end - pen->x)));
    pen_repeat(pen, canvas_glyph(pen->canvas, "█", "#"), length / steps, style);
    pen_write(pen, canvas_glyph(pen->canvas, parts[length % steps], ascii_parts[length % steps]), style);
}

static const char *share_text(struct drawing *drawing, const struct row *row)
{
    const double percent = 100 * (double)row->size / (double)drawing->page->total_size;
    return !row->size ? "" : percent < 1 ? "<1%" : arena_format(&drawing->scratch, "%.0f%%", percent);
}

static void draw_text(struct drawing *drawing, enum column_kind kind, struct value value, struct pen pen)
{
    const char *text = printable(&drawing->scratch, value.text);
    const int start = pen.x;
    const int overflow = larger(0, text_columns(text) - (pen.end - start));
    int skip = kind == COLUMN_PATH ? overflow : drawing->page->sideways;
    skip = skip < overflow ? skip : overflow;
    pen_write_cut(&pen, text, skip, value.style);

    const char *match = pattern_find(drawing->marked, text);
    if (match) {
        const int from = start - skip + text_columns_within(text, (size_t)(match - text));
        const int end = from + text_columns_within(match, drawing->marked->length);
        /* A match that is out of sight marks the ellipsis that hides it. */
        canvas_emphasise(pen.canvas, pen.y, from < pen.end ? larger(from, start) : pen.end - 1,
                         end < pen.end ? larger(end, start + 1) : pen.end, EMPHASIS_MATCH);
    }
}

static void draw_value(struct drawing *drawing, unsigned column, const struct row *row, struct pen pen)
{
    const enum column_kind kind = drawing->page->table.type->columns[column].kind;
    struct value value = page_value(drawing->page, column, row);
    if (row->gone)
        value.style = STYLE_FAINT;
    if (kind == COLUMN_BAR)
        draw_bar(&pen, (double)row->size / (double)drawing->page->largest_size,
                 value.style ? value.style : STYLE_ACCENT);
    else if (kind == COLUMN_SHARE)
        write_right(&pen, share_text(drawing, row), STYLE_FAINT);
    else if (value.text && kind <= COLUMN_WORD)
        draw_text(drawing, kind, value, pen);
    else if (value.text || value.has_number)
        write_right(&pen, value_text(drawing->page->table.scene, &drawing->scratch, kind, value),
                    value.style);
}

/* A null row is the header. */
static void draw_line(struct drawing *drawing, const struct row *row, int y, bool selected)
{
    struct canvas *canvas = drawing->canvas;
    struct pen pen = canvas_pen(canvas, y);
    pen_write(&pen, selected ? ">" : " ", STYLE_PLAIN);
    int band_start = 0;
    pen.x = GUTTER + 1;
    for (unsigned column = 0; column < drawing->page->table.type->column_count; column++) {
        const struct column *described = &drawing->page->table.type->columns[column];
        if (!drawing->widths[column])
            continue;
        pen.end = pen.x + drawing->widths[column];
        if (row)
            draw_value(drawing, column, row, pen);
        else
            draw_title(drawing, column, pen);
        /* Reversed, a bar would show what the row lacks. */
        if (selected && described->kind == COLUMN_BAR && canvas->unicode) {
            canvas_emphasise(canvas, y, band_start, pen.x - 1, EMPHASIS_SELECTED);
            band_start = pen.end + 1;
        }
        pen.x = pen.end + gap_after(described);
    }
    if (selected)
        canvas_emphasise(canvas, y, band_start, canvas->width, EMPHASIS_SELECTED);
}

/* Scrolling stops where the longest name in the window ends. */
static void limit_sideways(struct drawing *drawing, uint32_t end)
{
    struct page *page = drawing->page;
    int limit = 0;
    for (unsigned column = 0; page->sideways && column < page->table.type->column_count; column++) {
        if (!drawing->widths[column] || page->table.type->columns[column].kind > COLUMN_TEXT)
            continue;
        for (uint32_t place = page->list.top; place < end; place++) {
            const char *text =
                page_value(page, column, &page->table.rows.items[page->list.shown.items[place]]).text;
            if (text)
                limit =
                    larger(limit, text_columns(printable(&drawing->scratch, text)) - drawing->widths[column]);
        }
    }
    page->sideways = page->sideways < limit ? page->sideways : limit;
}

void table_draw(struct page *page, struct canvas *canvas, int y, int height, const struct pattern *marked)
{
    struct drawing drawing = {.page = page, .canvas = canvas, .marked = marked};
    struct list *list = &page->list;
    list_fit(list, (uint32_t)height);
    const uint32_t end = (uint32_t)smaller_of(list->shown.count, (uint64_t)list->top + (uint32_t)height);
    lay_out(&drawing);
    limit_sideways(&drawing, end);
    draw_line(&drawing, NULL, y, false);
    for (uint32_t place = list->top; place < end; place++)
        draw_line(&drawing, &page->table.rows.items[list->shown.items[place]], ++y, place == list->cursor);
    arena_free(&drawing.scratch);
}
