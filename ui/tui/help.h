/* The help panel and the key bar, both drawn from the live bindings. */
#ifndef SECMAP_TUI_HELP_H
#define SECMAP_TUI_HELP_H

#include "ui/tui/browser.h"

void help_write(struct sheet *sheet, const struct canvas *canvas);
/* The keys that matter most in the browser's present state, as many as fit. */
void help_draw_key_bar(const struct browser *browser, struct pen pen);

#endif
