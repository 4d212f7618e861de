/* Makes the bytes of a file safe to show on a terminal, and measures the result. */
#ifndef SECMAP_UI_VIEW_ESCAPE_H
#define SECMAP_UI_VIEW_ESCAPE_H

#include <wchar.h>

#include "core/base/arena.h"

/* Control characters become \n, \t, \r, \xNN or \uNNNN, and bytes that are not UTF-8 become \xNN. Escaping
 * twice changes nothing more. Text that needs no escape is returned as it is. */
const char *escape_text(struct arena *arena, const char *text);
/* The same, and also every character that the locale cannot show. */
const char *printable(struct arena *arena, const char *text);

struct character {
    wchar_t code; /* `?` for one that the locale does not know */
    int columns;
    size_t length;
};

struct character first_character(const char *text);
/* The columns that escaped text takes, and that its first `length` bytes take. */
int text_columns(const char *text);
int text_columns_within(const char *text, size_t length);
#define text_width(text) ((size_t)text_columns(text))
/* The most bytes from the start of the text that fit in `columns`. */
size_t text_fitting(const char *text, int columns);
/* The text, escaped and within `width` columns: "..." takes the place of its middle if it is longer. */
const char *text_shorten(struct arena *arena, const char *text, size_t width);

#endif
