/* Draws a page's columns. Only the rows in the window are looked at. */
#ifndef SECMAP_TUI_TABLE_H
#define SECMAP_TUI_TABLE_H

#include "ui/tui/page.h"

/* The header goes on line `y`, and `height` rows below it. What matches `marked` is underlined. */
void table_draw(struct page *page, struct canvas *canvas, int y, int height, const struct pattern *marked);

#endif
