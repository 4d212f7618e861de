/* Text as people and build tools write it: lists, dependency files, maps and configs. A byte order mark
 * declares the encoding; without one the bytes stand as they are. Lines end in LF, CRLF or CR. */
#ifndef SECMAP_READ_LINES_H
#define SECMAP_READ_LINES_H

#include <stddef.h>
#include <stdint.h>

#include "core/base/bytes.h"
#include "core/base/error.h"

struct lines {
    const char *path;
    char *text; /* all of it, with a NUL at the end and none before */
    size_t size, at;
    uint32_t number; /* of the line last returned, from 1 */
};

/* Reads a file or a pipe. `what` names it in errors, as in "a list of files". Close it whatever the result.
 */
bool lines_open(struct lines *lines, const char *path, const char *what, struct error *error);
/* The same for a copy of bytes that were read already. */
bool lines_from_bytes(struct lines *lines, const char *path, struct bytes bytes, const char *what,
                      struct error *error);
/* The next line without its ending, or null. The caller may change it, and it lasts until lines_close(). */
char *lines_next(struct lines *lines);
void lines_close(struct lines *lines);

/* Cuts blanks from both ends, in place. */
char *line_trim(char *line);

/* Takes the next word from `*rest`, in place, as a shell would: quotes of either kind hold blanks, and a
 * backslash protects a blank, a quote, a # or a backslash. Null at the end of the line or at a word that
 * starts with #; also at a quote that is never closed, which sets `*unclosed`. */
char *line_next_word(char **rest, bool *unclosed);

#endif
