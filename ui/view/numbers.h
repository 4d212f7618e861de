/* Numbers for people. The text is returned by value: `format_size(n, false).text` is good until the end of
 * the statement. */
#ifndef SECMAP_UI_VIEW_NUMBERS_H
#define SECMAP_UI_VIEW_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

#include "core/base/arena.h"

struct number_text {
    char text[32];
};

/* "512 B" or "1.50 KiB"; when exact, "1536". */
struct number_text format_size(uint64_t bytes, bool exact);
/* The same with a sign, or "0". */
struct number_text format_size_change(int64_t bytes, bool exact);
/* "1,536". */
struct number_text format_count(uint64_t count);
/* The same with a sign, or "0". */
struct number_text format_count_change(int64_t count);
/* "12.5%". It is "100%" only for the whole, "0%" only for nothing, and "-" when there is no whole. */
struct number_text format_percent(uint64_t part, uint64_t whole);

/* For a sentence: "1.50 KiB", "512 bytes", or when exact "1536 bytes". */
const char *bytes_phrase(struct arena *arena, uint64_t bytes, bool exact);
/* "1 section", "1,200 sections". */
const char *count_phrase(struct arena *arena, uint64_t count, const char *noun);
/* Joins with commas those parts that are not null. */
const char *list_phrase(struct arena *arena, const char *const *parts, size_t count);

/* The ending of a regular noun. */
static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
