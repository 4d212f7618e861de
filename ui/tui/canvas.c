#include "ui/tui/canvas.h"

#include <stdlib.h>

#include "core/base/memory.h"

void canvas_reset(struct canvas *canvas, int width, int height)
{
    const size_t count = (size_t)width * (size_t)height;
    canvas->cells = memory_resize(canvas->cells, count + 1, sizeof *canvas->cells);
    canvas->width = width;
    canvas->height = height;
    canvas->caret_y = -1;
    for (size_t i = 0; i < count; i++)
        canvas->cells[i] = (struct cell){.text = {L' '}};
}

void canvas_free(struct canvas *canvas)
{
    free(canvas->cells);
    *canvas = (struct canvas){0};
}

struct pen canvas_pen(struct canvas *canvas, int y)
{
    return (struct pen){canvas, 0, y, canvas->width};
}

static struct cell *cell_at(struct canvas *canvas, int x, int y)
{
    const bool inside = x >= 0 && x < canvas->width && y >= 0 && y < canvas->height;
    return inside ? &canvas->cells[y * canvas->width + x] : NULL;
}

void canvas_emphasise(struct canvas *canvas, int y, int from, int end, enum emphasis emphasis)
{
    for (int x = from; x < end; x++) {
        struct cell *cell = cell_at(canvas, x, y);
        if (cell)
            cell->emphasis |= (uint8_t)emphasis;
    }
}

static void combine_with_previous(struct pen *pen, wchar_t code)
{
    struct cell *cell = cell_at(pen->canvas, pen->x - 1, pen->y);
    if (cell && !cell->text[0])
        cell = cell_at(pen->canvas, pen->x - 2, pen->y);
    const size_t length = cell ? wcslen(cell->text) : CELL_CHARACTERS;
    if (length < CELL_CHARACTERS)
        cell->text[length] = code;
}

void pen_write(struct pen *pen, const char *text, enum style style)
{
    while (*text) {
        const struct character character = first_character(text);
        if (pen->x + character.columns > pen->end)
            return;
        text += character.length;
        if (!character.columns)
            combine_with_previous(pen, character.code);
        for (int half = 0; half < character.columns; half++) {
            struct cell *cell = cell_at(pen->canvas, pen->x++, pen->y);
            if (cell)
                *cell = (struct cell){.text = {half ? 0 : character.code}, .style = (uint8_t)style};
        }
    }
}

void pen_repeat(struct pen *pen, const char *glyph, int times, enum style style)
{
    for (int i = 0; i < times; i++)
        pen_write(pen, glyph, style);
}

static void write_ellipsis(struct pen *pen)
{
    pen_write(pen, canvas_glyph(pen->canvas, "…", "~"), STYLE_FAINT);
}

void pen_write_cut(struct pen *pen, const char *text, int skip, enum style style)
{
    if (skip > 0 && *text) {
        write_ellipsis(pen);
        const size_t hidden = text_fitting(text, skip + 1);
        const bool splits_wide_character = text[hidden] && text_columns_within(text, hidden) == skip;
        text += hidden;
        if (splits_wide_character) {
            text += first_character(text).length;
            pen_write(pen, " ", style);
        }
    }
    if (!text[text_fitting(text, pen->end - pen->x)]) {
        pen_write(pen, text, style);
        return;
    }
    pen->end--;
    pen_write(pen, text, style);
    pen->end++;
    write_ellipsis(pen);
}

void pen_write_end(struct pen *pen, const char *text, enum style style)
{
    pen_write_cut(pen, text, text_columns(text) - (pen->end - pen->x), style);
}
