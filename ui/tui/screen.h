/* Lays out a whole screen: tabs, the trail, the table, the strip, the detail pane and the key bar. */
#ifndef SECMAP_TUI_SCREEN_H
#define SECMAP_TUI_SCREEN_H

#include "ui/tui/browser.h"

enum {
    LEAST_WIDTH = 40,
    LEAST_HEIGHT = 8
};

/* Both draw on a blank canvas. `subject` may be null. */
void screen_draw(struct browser *browser, struct canvas *canvas);
void screen_draw_progress(struct canvas *canvas, const char *subject, const char *stage, unsigned percent);

#endif
