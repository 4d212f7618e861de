#include "ui/tui/sheet.h"

#include <string.h>

#include "ui/tui/wording.h"

enum {
    MARGIN = 1,
    LABEL_GAP = 2
};

struct paragraph *sheet_add(struct sheet *sheet, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_format_list(&sheet->arena, format, arguments);
    va_end(arguments);
    vector_push(&sheet->paragraphs, (struct paragraph){label, text, STYLE_PLAIN, STYLE_FAINT});
    return &sheet->paragraphs.items[sheet->paragraphs.count - 1];
}

static void continue_paragraph(struct sheet *sheet, const char *separator, const char *more)
{
    struct paragraph *last = &sheet->paragraphs.items[sheet->paragraphs.count - 1];
    last->text = arena_format(&sheet->arena, "%s%s%s", last->text, *last->text ? separator : "", more);
}

void sheet_append(struct sheet *sheet, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    continue_paragraph(sheet, "", arena_format_list(&sheet->arena, format, arguments));
    va_end(arguments);
}

void sheet_list(struct sheet *sheet, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    continue_paragraph(sheet, ", ", arena_format_list(&sheet->arena, format, arguments));
    va_end(arguments);
}

void sheet_free(struct sheet *sheet)
{
    vector_free(&sheet->paragraphs);
    arena_free(&sheet->arena);
}

/* Breaks at a space, unless that would leave most of the line empty. */
static size_t line_length(const char *text, int columns)
{
    const size_t fitting = text_fitting(text, columns < 2 ? 2 : columns);
    if (!text[fitting])
        return fitting;
    for (size_t length = fitting; length > fitting / 2; length--)
        if (text[length] == ' ')
            return length;
    return fitting;
}

static int draw_paragraph(struct sheet *sheet, const struct paragraph *paragraph, struct canvas *canvas,
                          struct sheet_window window, int indent)
{
    const char *text = printable(&sheet->arena, paragraph->text);
    int lines = 0;
    do {
        const int place = lines++ - window.first_line;
        const bool is_last =
            window.paragraph_limit && (lines == window.paragraph_limit || place + 1 == window.height);
        const size_t length = is_last ? strlen(text) : line_length(text, canvas->width - MARGIN - indent);
        if (place >= 0 && place < window.height) {
            struct pen pen = {canvas, MARGIN, window.y + place, canvas->width - MARGIN};
            if (lines == 1 && paragraph->label)
                pen_write(&pen, paragraph->label, paragraph->label_style);
            pen.x = indent;
            pen_write_cut(&pen, arena_copy(&sheet->arena, text, length), 0, paragraph->style);
        }
        text += length + (text[length] == ' ');
    } while (*text);
    return lines;
}

int sheet_draw(struct sheet *sheet, struct canvas *canvas, struct sheet_window window)
{
    int label_width = 0;
    vector_each (paragraph, &sheet->paragraphs)
        if (paragraph->label && text_columns(paragraph->label) > label_width)
            label_width = text_columns(paragraph->label);

    int total = 0;
    vector_each (paragraph, &sheet->paragraphs) {
        const int indent = paragraph->label ? MARGIN + label_width + LABEL_GAP : MARGIN;
        const int lines = draw_paragraph(sheet, paragraph, canvas, window, indent);
        window.first_line -= lines;
        total += lines;
    }
    return total;
}
