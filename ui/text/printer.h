/* Text for a terminal or a log. All that is printed is escaped, newlines too: a line ends only through
 * print_line() or print_newline(). */
#ifndef SECMAP_UI_TEXT_PRINTER_H
#define SECMAP_UI_TEXT_PRINTER_H

#include "core/base/arena.h"
#include "ui/stream.h"
#include "ui/view/style.h"

struct printer {
    struct stream *stream;
    bool colour;
    size_t width;       /* of the terminal, to which long names are shortened; 0 for no limit */
    struct arena arena; /* for text that must last until it is printed */
};

/* Colour on a terminal, unless NO_COLOR or TERM=dumb say otherwise. Free the arena when done. */
struct printer printer_for(struct stream *stream);

PRINTF_LIKE(3, 4) void print(struct printer *printer, enum style style, const char *format, ...);
void print_text(struct printer *printer, enum style style, const char *text);
void print_newline(struct printer *printer);
#define print_line(printer, ...) (print(printer, __VA_ARGS__), print_newline(printer))
/* Ends a line that has reached `column` with text that is wrapped at spaces and indented to that column. */
void print_wrapped(struct printer *printer, enum style style, size_t column, const char *text);

#endif
