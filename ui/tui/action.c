#include "ui/tui/action.h"

const struct binding bindings[ACTIONS] = {
    [ACTION_DOWN] = {{PRESS_DOWN, 'j'}, "next row", "Move"},
    [ACTION_UP] = {{PRESS_UP, 'k'}, "previous row", NULL},
    [ACTION_PAGE_DOWN] = {{PRESS_PAGE_DOWN, ' '}, "a screen down", NULL},
    [ACTION_PAGE_UP] = {{PRESS_PAGE_UP}, "a screen up", NULL},
    [ACTION_HALF_DOWN] = {{CONTROL('D')}, "half a screen down", NULL},
    [ACTION_HALF_UP] = {{CONTROL('U')}, "half a screen up", NULL},
    [ACTION_FIRST] = {{PRESS_HOME, 'g'}, "first row", NULL},
    [ACTION_LAST] = {{PRESS_END, 'G'}, "last row", NULL},
    [ACTION_SCROLL_RIGHT] = {{'L', PRESS_SHIFT_RIGHT}, "scroll long names to the right", NULL},
    [ACTION_SCROLL_LEFT] = {{'H', PRESS_SHIFT_LEFT}, "scroll long names to the left", NULL},

    [ACTION_OPEN] = {{PRESS_ENTER, PRESS_RIGHT, 'l'}, "open the row, or jump to a finding's cause", "Go"},
    [ACTION_BACK] = {{PRESS_LEFT, 'h', '<', PRESS_BACKSPACE}, "go back", NULL},
    [ACTION_RELATED] = {{'o'}, "show the row in its other view, or list a finding's causes", NULL},
    [ACTION_NEXT_VIEW] = {{PRESS_TAB}, "next view", NULL},
    [ACTION_PREVIOUS_VIEW] = {{PRESS_SHIFT_TAB}, "previous view", NULL},
    [ACTION_NUMBERED_VIEW] = {{'1', '2', '3', '4', '5', '6', '7'}, "the view of that number", NULL},
    [ACTION_REGROUP] = {{'v'}, "group this view another way", NULL},

    [ACTION_SEARCH] = {{'/'}, "search as you type; a capital makes case count", "Find and sort"},
    [ACTION_NEXT_MATCH] = {{'n'}, "next match", NULL},
    [ACTION_PREVIOUS_MATCH] = {{'N'}, "previous match", NULL},
    [ACTION_FILTER] = {{'\\', 'f'}, "filter: keep only the rows that match", NULL},
    [ACTION_CANCEL] = {{PRESS_ESCAPE}, "clear the search, else the filter, else go back", NULL},
    [ACTION_NEXT_SORT] = {{'s'}, "sort by the next column", NULL},
    [ACTION_PREVIOUS_SORT] = {{'S'}, "sort by the previous column", NULL},
    [ACTION_REVERSE] = {{'I'}, "reverse the order", NULL},

    [ACTION_DETAILS] = {{'i'}, "all details of the row, on a full screen", "Show"},
    [ACTION_TOGGLE_PANE] = {{'p'}, "show or hide the detail pane", NULL},
    [ACTION_TOGGLE_GONE] = {{'x'}, "show or hide unused members and discarded sections", NULL},
    [ACTION_TOGGLE_DEMANGLE] = {{'d'}, "demangled or raw names", NULL},
    [ACTION_TOGGLE_EXACT] = {{'b'}, "sizes in exact bytes, or rounded", NULL},
    [ACTION_TOGGLE_MOUSE] = {{'m'}, "use the mouse, or leave it for copying text", NULL},
    [ACTION_HELP] = {{'?', PRESS_F1}, "this help", NULL},
    [ACTION_REDRAW] = {{CONTROL('L')}, "draw the screen again", NULL},

    [ACTION_CLOSE] = {{'q'}, "close the panel or go back; quit from the top", "Leave"},
    [ACTION_QUIT] = {{'Q', CONTROL('C')}, "quit from anywhere", NULL},
};

enum action action_of_key(keystroke key)
{
    for (enum action action = ACTION_NONE; action < ACTIONS; action++)
        for (const keystroke *bound = bindings[action].keys; *bound; bound++)
            if (*bound == key)
                return action;
    return ACTION_NONE;
}

const char *key_label(struct arena *arena, keystroke key)
{
    static const char *const special[PRESS_LIMIT - PRESS_UP] = {
        "Up",   "Down", "Left", "Right",     "Shift-Left", "Shift-Right", "PgUp",
        "PgDn", "Home", "End",  "Shift-Tab", "Backspace",  "F1"};
    switch (key) {
    case PRESS_TAB:
        return "Tab";
    case PRESS_ENTER:
        return "Enter";
    case PRESS_ESCAPE:
        return "Esc";
    case ' ':
        return "Space";
    default:
        if (key >= PRESS_UP)
            return special[key - PRESS_UP];
        return key < ' ' ? arena_format(arena, "Ctrl-%c", (int)key + '@')
                         : arena_format(arena, "%c", (int)key);
    }
}
