/* Labelled paragraphs, wrapped when they are drawn: the details of a row, or the help. */
#ifndef SECMAP_TUI_SHEET_H
#define SECMAP_TUI_SHEET_H

#include "core/base/arena.h"
#include "core/base/vector.h"
#include "ui/tui/canvas.h"

struct paragraph {
    const char *label; /* "" goes on under the label before; null takes the whole width */
    const char *text;  /* raw */
    enum style style, label_style;
};

/* A zeroed sheet is empty. */
struct sheet {
    VECTOR(struct paragraph) paragraphs;
    struct arena arena;
};

/* Where a sheet is drawn. */
struct sheet_window {
    int y, height;
    int first_line;
    int paragraph_limit; /* the lines that one paragraph may take, or 0 if the sheet scrolls */
};

/* The result is valid until the next paragraph is added. */
PRINTF_LIKE(3, 4)
struct paragraph *sheet_add(struct sheet *sheet, const char *label, const char *format, ...);
/* Continues the last paragraph. */
PRINTF_LIKE(2, 3) void sheet_append(struct sheet *sheet, const char *format, ...);
/* The same, after a comma unless the paragraph is empty. */
PRINTF_LIKE(2, 3) void sheet_list(struct sheet *sheet, const char *format, ...);
void sheet_free(struct sheet *sheet);

/* Returns how many lines the whole sheet takes; a window of no height only counts them. */
int sheet_draw(struct sheet *sheet, struct canvas *canvas, struct sheet_window window);

#endif
