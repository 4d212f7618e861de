/* A grid of character cells. All drawing goes here, so a screen can be tested without a terminal. */
#ifndef SECMAP_TUI_CANVAS_H
#define SECMAP_TUI_CANVAS_H

#include <stdbool.h>
#include <stdint.h>

#include "ui/view/escape.h"
#include "ui/view/style.h"

/* Bits that may be added to a style. */
enum emphasis {
    EMPHASIS_BOLD = 1 << 0,
    EMPHASIS_SELECTED = 1 << 1,
    EMPHASIS_MATCH = 1 << 2
};

enum {
    CELL_CHARACTERS = 3 /* one that takes room, and combining ones */
};

struct cell {
    wchar_t text[CELL_CHARACTERS + 1]; /* empty for the right half of a wide character */
    uint8_t style;
    uint8_t emphasis;
};

struct canvas {
    struct cell *cells;
    int width, height;
    bool unicode;
    int caret_x, caret_y; /* where typing goes; caret_y is -1 when nothing is being typed */
};

/* Writes along one line, and never at or past `end`. */
struct pen {
    struct canvas *canvas;
    int x, y, end;
};

/* Gives the canvas that size, and blanks it. */
void canvas_reset(struct canvas *canvas, int width, int height);
void canvas_free(struct canvas *canvas);
struct pen canvas_pen(struct canvas *canvas, int y);
void canvas_emphasise(struct canvas *canvas, int y, int from, int end, enum emphasis emphasis);

static inline const char *canvas_glyph(const struct canvas *canvas, const char *unicode, const char *ascii)
{
    return canvas->unicode ? unicode : ascii;
}

/* Text is UTF-8, and escaped already: what is still not printable is drawn as `?`. */
void pen_write(struct pen *pen, const char *text, enum style style);
void pen_repeat(struct pen *pen, const char *glyph, int times, enum style style);
/* Leaves out the first `skip` columns, and puts an ellipsis at each side that is cut. */
void pen_write_cut(struct pen *pen, const char *text, int skip, enum style style);
/* Keeps the end of a text that is too long. */
void pen_write_end(struct pen *pen, const char *text, enum style style);

#endif
