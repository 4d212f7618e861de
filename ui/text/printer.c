#include "ui/text/printer.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/base/text.h"
#include "ui/view/escape.h"

enum {
    NARROWEST_TERMINAL = 40,
    WIDEST_PARAGRAPH = 100
};

static const char *const colour_codes[STYLES] = {
    [STYLE_STRONG] = "\033[1m", [STYLE_FAINT] = "\033[2m",      [STYLE_GOOD] = "\033[32m",
    [STYLE_BAD] = "\033[1;31m", [STYLE_WARNING] = "\033[1;35m", [STYLE_ACCENT] = "\033[1;36m",
    [STYLE_HOT] = "\033[31m",   [STYLE_UNLIKELY] = "\033[36m",  [STYLE_MERGED] = "\033[35m"};

struct printer printer_for(struct stream *stream)
{
    struct printer printer = {.stream = stream};
    if (!isatty(stream->descriptor))
        return printer;
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    printer.colour = !(no_colour && *no_colour) && !(terminal && text_equals(terminal, "dumb"));
    struct winsize size;
    if (ioctl(stream->descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col >= NARROWEST_TERMINAL)
        printer.width = size.ws_col;
    return printer;
}

void print_text(struct printer *printer, enum style style, const char *text)
{
    const bool coloured = printer->colour && colour_codes[style] && *text;
    struct arena scratch = {0};
    if (coloured)
        stream_text(printer->stream, colour_codes[style]);
    stream_text(printer->stream, escape_text(&scratch, text));
    if (coloured)
        stream_text(printer->stream, "\033[m");
    arena_free(&scratch);
}

void print(struct printer *printer, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_text(printer, style, arena_format_list(&printer->arena, format, arguments));
    va_end(arguments);
}

void print_newline(struct printer *printer)
{
    stream_byte(printer->stream, '\n');
}

/* The length of the words that fit in `room`; of the first word, if none does. */
static size_t words_within(const char *text, size_t room)
{
    if (strnlen(text, room + 1) <= room)
        return strlen(text);
    const char *space = memrchr(text, ' ', room + 1);
    return space && space != text ? (size_t)(space - text) : strcspn(text + 1, " ") + 1;
}

void print_wrapped(struct printer *printer, enum style style, size_t column, const char *text)
{
    const size_t width =
        printer->width && printer->width < WIDEST_PARAGRAPH ? printer->width : WIDEST_PARAGRAPH;
    const size_t room = column + NARROWEST_TERMINAL / 2 < width ? width - column : NARROWEST_TERMINAL / 2;
    for (;;) {
        const size_t length = words_within(text, room);
        print_line(printer, style, "%.*s", (int)length, text);
        text += length + strspn(text + length, " ");
        if (!*text)
            return;
        stream_repeat(printer->stream, ' ', column);
    }
}
