/* Keys become named actions. The help and the key bar are drawn from this same table. */
#ifndef SECMAP_TUI_ACTION_H
#define SECMAP_TUI_ACTION_H

#include <stdint.h>

#include "core/base/arena.h"

/* A key is a character's code, or one of these. */
typedef uint32_t keystroke;

#define CONTROL(letter) ((letter)&0x1f)

enum {
    PRESS_TAB = '\t',
    PRESS_ENTER = '\n',
    PRESS_ESCAPE = 0x1b,
    PRESS_UP = 0x110000, /* past Unicode */
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_SHIFT_LEFT,
    PRESS_SHIFT_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_SHIFT_TAB,
    PRESS_BACKSPACE,
    PRESS_F1,
    PRESS_LIMIT
};

enum action {
    ACTION_NONE,
    ACTION_DOWN,
    ACTION_UP,
    ACTION_PAGE_DOWN,
    ACTION_PAGE_UP,
    ACTION_HALF_DOWN,
    ACTION_HALF_UP,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_SCROLL_RIGHT,
    ACTION_SCROLL_LEFT,
    ACTION_OPEN,
    ACTION_BACK,
    ACTION_RELATED,
    ACTION_NEXT_VIEW,
    ACTION_PREVIOUS_VIEW,
    ACTION_NUMBERED_VIEW,
    ACTION_REGROUP,
    ACTION_SEARCH,
    ACTION_NEXT_MATCH,
    ACTION_PREVIOUS_MATCH,
    ACTION_FILTER,
    ACTION_CANCEL,
    ACTION_NEXT_SORT,
    ACTION_PREVIOUS_SORT,
    ACTION_REVERSE,
    ACTION_DETAILS,
    ACTION_TOGGLE_PANE,
    ACTION_TOGGLE_GONE,
    ACTION_TOGGLE_DEMANGLE,
    ACTION_TOGGLE_EXACT,
    ACTION_TOGGLE_MOUSE,
    ACTION_HELP,
    ACTION_REDRAW,
    ACTION_CLOSE,
    ACTION_QUIT,
    ACTIONS
};

enum {
    MAX_BOUND_KEYS = 7
};

struct binding {
    keystroke keys[MAX_BOUND_KEYS + 1]; /* 0 ends them; the key bar shows the first */
    const char *help;
    const char *heading; /* on the first action of a group */
};

extern const struct binding bindings[ACTIONS];

enum action action_of_key(keystroke key);
const char *key_label(struct arena *arena, keystroke key);

#endif
