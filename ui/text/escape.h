/* Makes the bytes of a file safe to show on a terminal. */
#ifndef SECMAP_UI_TEXT_ESCAPE_H
#define SECMAP_UI_TEXT_ESCAPE_H

#include <stddef.h>

#include "core/base/arena.h"

/* Control characters become \n, \t, \r, \xNN or \uNNNN, and bytes that are not UTF-8 become \xNN. Escaping
 * twice changes nothing more. Text that needs no escape is returned as it is. */
const char *escape_text(struct arena *arena, const char *text);
/* The same for bytes that may hold NULs. Always a copy. */
const char *escape_bytes(struct arena *arena, const void *bytes, size_t size);

/* The columns that escaped text takes. Wide characters count as two where the locale knows them. */
size_t text_width(const char *escaped);
/* Escaped text within `width` columns, with "..." in place of its middle if it is longer. */
const char *text_shorten(struct arena *arena, const char *escaped, size_t width);

#endif
