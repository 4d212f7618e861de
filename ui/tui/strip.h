/* Draws a strip. */
#ifndef SECMAP_TUI_STRIP_H
#define SECMAP_TUI_STRIP_H

#include "ui/tui/canvas.h"
#include "ui/view/results/strip.h"

void strip_draw(const struct strip *strip, struct pen pen);
/* Points at the cells that hold the `size` bytes at `offset`. */
void strip_draw_pointer(const struct strip *strip, struct pen pen, uint64_t offset, uint64_t size);
/* Names the shades that occur in it. */
void strip_draw_legend(const struct strip *strip, struct pen *pen);

#endif
