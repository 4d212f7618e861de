/* Draws a sheet as labelled paragraphs: the details of a row, or the help. A table takes a page instead. */
#ifndef SECMAP_TUI_SHEET_H
#define SECMAP_TUI_SHEET_H

#include "ui/tui/canvas.h"
#include "ui/view/sheet.h"

/* Where a sheet is drawn. */
struct sheet_window {
    int y, height;
    int first_line;
    int paragraph_limit; /* the lines that one paragraph may take, or 0 if the sheet scrolls */
};

/* Returns how many lines the whole sheet takes; a window of no height only counts them. */
int sheet_draw(struct sheet *sheet, struct canvas *canvas, struct sheet_window window);

#endif
