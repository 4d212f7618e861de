/* What every front end must know about text that comes from a file. */
#ifndef SECMAP_UI_UNICODE_H
#define SECMAP_UI_UNICODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The length of the UTF-8 character that starts `bytes`, or 0 if there is none. `size` is at least 1. */
unsigned utf8_decode(const uint8_t *bytes, size_t size, uint32_t *character);

/* Whether a terminal or an editor would obey it instead of showing it: C0, DEL, C1, the line and paragraph
 * separators, and the marks that reorder bidirectional text. */
bool character_is_control(uint32_t character);

#endif
