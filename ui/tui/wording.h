/* Text for the screen, made in an arena. */
#ifndef SECMAP_TUI_WORDING_H
#define SECMAP_TUI_WORDING_H

#include <stdbool.h>
#include <stdint.h>

#include "core/base/arena.h"

/* Escapes control bytes, and every character that the locale cannot show. */
const char *printable(struct arena *arena, const char *raw);

/* For a column: "1.50 KiB" or "1536". */
const char *size_words(struct arena *arena, uint64_t bytes, bool exact);
const char *change_words(struct arena *arena, int64_t bytes, bool exact);
/* For a sentence: "1.50 KiB" or "1,536 bytes". */
const char *bytes_words(struct arena *arena, uint64_t bytes, bool exact);
const char *count_words(struct arena *arena, uint64_t count);
/* "1 section", "1,200 sections". */
const char *counted_noun(struct arena *arena, uint64_t count, const char *noun);

#endif
