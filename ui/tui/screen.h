/* Lays out a whole screen: tabs, the trail, the table, the strip, the detail pane and the key bar. */
#ifndef SECMAP_UI_TUI_SCREEN_H
#define SECMAP_UI_TUI_SCREEN_H

#include "ui/tui/browser.h"
#include "ui/tui/canvas.h"
#include "ui/tui/page.h"
#include "ui/view/results/strip.h"

enum {
    LEAST_WIDTH = 40,
    LEAST_HEIGHT = 8
};

/* Both draw on a blank canvas. `subject` may be null. */
void screen_draw(struct browser *browser, struct canvas *canvas);
void screen_draw_progress(struct canvas *canvas, const char *subject, const char *stage, unsigned percent);

/* Draws a page's columns. Only the rows in the window are looked at. */

/* The header goes on line `y`, and `height` rows below it. What matches `marked` is underlined. */
void table_draw(struct page *page, struct canvas *canvas, int y, int height, const struct pattern *marked);

/* Draws a strip. */
void strip_draw(const struct strip *strip, struct pen pen);
/* Points at the cells that hold the `size` bytes at `offset`. */
void strip_draw_pointer(const struct strip *strip, struct pen pen, uint64_t offset, uint64_t size);
/* Names the shades that occur in it. */
void strip_draw_legend(const struct strip *strip, struct pen *pen);

/* The help panel and the key bar, both drawn from the live bindings. */
void help_write(struct sheet *sheet, const struct canvas *canvas);
/* The keys that matter most in the browser's present state, as many as fit. */
void help_draw_key_bar(const struct browser *browser, struct pen pen);

#endif
