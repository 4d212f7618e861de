/* Makes the bytes of a file safe to show on a terminal. */
#ifndef SECMAP_UI_VIEW_ESCAPE_H
#define SECMAP_UI_VIEW_ESCAPE_H

#include <stddef.h>

#include "core/base/arena.h"

/* Control characters become \n, \t, \r, \xNN or \uNNNN, and bytes that are not UTF-8 become \xNN. Escaping
 * twice changes nothing more. Text that needs no escape is returned as it is. */
const char *escape_text(struct arena *arena, const char *text);

/* The columns that escaped text takes. Wide characters count as two where the locale knows them. */
size_t text_width(const char *escaped);
/* The text, escaped and within `width` columns: "..." takes the place of its middle if it is longer. */
const char *text_shorten(struct arena *arena, const char *text, size_t width);

#endif
