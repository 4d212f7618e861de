/* Text for a terminal or a log. All that is printed is escaped, newlines too: a line ends only through
 * print_line() or print_newline(). */
#ifndef SECMAP_UI_TEXT_PRINTER_H
#define SECMAP_UI_TEXT_PRINTER_H

#include "core/base/arena.h"
#include "ui/stream.h"
#include "ui/text/numbers.h"

enum style {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_GOOD,
    STYLE_BAD,
    STYLE_WARNING,
    STYLE_NOTE,
    STYLE_HOT,
    STYLE_COLD,
    STYLES
};

struct printer {
    struct stream *stream;
    bool colour;
    bool exact_sizes;
    size_t width;       /* of the terminal, to which long names are shortened; 0 for no limit */
    struct arena arena; /* for text that must last until it is printed */
};

/* Colour on a terminal, unless NO_COLOR or TERM=dumb say otherwise. Free the arena when done. */
struct printer printer_for(struct stream *stream);

PRINTF_LIKE(3, 4) void print(struct printer *printer, enum style style, const char *format, ...);
PRINTF_LIKE(3, 4) void print_line(struct printer *printer, enum style style, const char *format, ...);
void print_text(struct printer *printer, enum style style, const char *text);
void print_newline(struct printer *printer);
/* Ends a line that has reached `column` with text that is wrapped at spaces and indented to that column. */
void print_wrapped(struct printer *printer, enum style style, size_t column, const char *text);
/* The same on a terminal. In a log the text stays on one line, to be searched for and copied. */
void print_flowing(struct printer *printer, enum style style, size_t column, const char *text);

/* A size as the user asked for it: "1.50 KiB" or "1536" for a column, and with its unit for a sentence. */
const char *size_text(struct printer *printer, uint64_t bytes);
const char *size_phrase(struct printer *printer, uint64_t bytes);
/* "1 section", "1,200 sections". */
const char *count_phrase(struct printer *printer, uint64_t count, const char *noun);
/* Joins with commas those parts that are not null. */
const char *list_phrase(struct printer *printer, const char *const *parts, size_t count);

#endif
