/* What is typed for a search or a filter: plain text, in which case counts only if it has a capital. */
#ifndef SECMAP_TUI_PATTERN_H
#define SECMAP_TUI_PATTERN_H

#include <stdbool.h>
#include <stddef.h>

#include "ui/tui/action.h"

enum {
    PATTERN_CAPACITY = 1024
};

/* A zeroed pattern is empty. */
struct pattern {
    char text[PATTERN_CAPACITY];
    size_t length;
    bool exact_case;
};

/* Types a character, or edits with Backspace, Ctrl-W or Ctrl-U. False if nothing changed. */
bool pattern_edit(struct pattern *pattern, keystroke key);
/* Where it first occurs in `text`, or null. An empty pattern occurs nowhere. */
const char *pattern_find(const struct pattern *pattern, const char *text);

#endif
