/* The only user of curses. There is one terminal, so its state is static. */
#ifndef SECMAP_TUI_TERMINAL_H
#define SECMAP_TUI_TERMINAL_H

#include <stdbool.h>

#include "core/base/error.h"
#include "ui/tui/action.h"
#include "ui/tui/canvas.h"

enum event_kind {
    EVENT_NONE, /* a resize, or a key that means nothing: draw again */
    EVENT_KEY,
    EVENT_CLICK,
    EVENT_WHEEL_UP,
    EVENT_WHEEL_DOWN,
    EVENT_HANG_UP
};

struct event {
    enum event_kind kind;
    keystroke key;
    int x, y;
};

/* Takes over the screen. Until terminal_close(), a fatal signal gives it back first. */
bool terminal_open(bool colour, struct error *error);
void terminal_close(void);
/* Gives the screen back before a fatal message. Safe in a signal handler, and when it is not open. */
void terminal_abandon(void);

/* Blanks the canvas at the window's size. */
void terminal_prepare(struct canvas *canvas);
void terminal_show(const struct canvas *canvas);
/* Makes the next terminal_show() send every cell. */
void terminal_forget_screen(void);
void terminal_use_mouse(bool wanted);

struct event terminal_wait(void);
/* False if no event is waiting. */
bool terminal_poll(struct event *event);

#endif
