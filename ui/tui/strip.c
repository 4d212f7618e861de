#include "ui/tui/screen.h"

static void draw_shade(struct pen *pen, enum shade shade)
{
    const struct shade_look *look = &shade_looks[shade];
    pen_write(pen, canvas_glyph(pen->canvas, look->unicode, look->ascii), look->style);
}

void strip_draw(const struct strip *strip, struct pen pen)
{
    vector_each (shade, &strip->cells)
        draw_shade(&pen, *shade);
}

static int cell_of(const struct strip *strip, double offset)
{
    const double cell = offset / (double)strip->size * strip->cells.count;
    return cell < strip->cells.count ? (int)cell : (int)strip->cells.count - 1;
}

void strip_draw_pointer(const struct strip *strip, struct pen pen, uint64_t offset, uint64_t size)
{
    static const double hair = 0.001;
    if (!size || !strip->cells.count)
        return;
    const int first = cell_of(strip, (double)offset);
    const int last = cell_of(strip, (double)offset + (double)size - hair);
    pen.x += first;
    pen_repeat(&pen, canvas_glyph(pen.canvas, "▴", "^"), last - first + 1, STYLE_ACCENT);
}

void strip_draw_legend(const struct strip *strip, struct pen *pen)
{
    bool occurs[SHADES] = {false};
    vector_each (shade, &strip->cells)
        occurs[*shade] = true;
    for (enum shade shade = SHADE_HOT; shade < SHADES; shade++) {
        if (!occurs[shade] || pen->x + text_columns(shade_looks[shade].word) + 4 > pen->end)
            continue;
        pen_write(pen, " ", STYLE_PLAIN);
        draw_shade(pen, shade);
        pen_write(pen, " ", STYLE_PLAIN);
        pen_write(pen, shade_looks[shade].word, STYLE_FAINT);
        pen_write(pen, " ", STYLE_PLAIN);
    }
}
