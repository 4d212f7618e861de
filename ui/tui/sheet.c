#include "ui/tui/sheet.h"

#include <string.h>

enum {
    MARGIN = 1,
    LABEL_GAP = 2
};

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

static int draw_paragraph(struct sheet *sheet, const struct block *block, struct canvas *canvas,
                          struct sheet_window window, int indent)
{
    const char *aside = block->aside ? block->aside : "";
    const char *text =
        printable(&sheet->arena,
                  arena_format(&sheet->arena, block->kind == BLOCK_FINDING && *aside ? "%s%s [%s]" : "%s%s%s",
                               block->name ? block->name : "", block->text, aside));
    int lines = 0;
    do {
        const int place = lines++ - window.first_line;
        const bool is_last =
            window.paragraph_limit && (lines == window.paragraph_limit || place + 1 == window.height);
        const size_t length = is_last ? strlen(text) : line_length(text, canvas->width - MARGIN - indent);
        if (place >= 0 && place < window.height) {
            struct pen pen = {canvas, MARGIN, window.y + place, canvas->width - MARGIN};
            if (lines == 1 && block->label)
                pen_write(&pen, block->label, block->label_style);
            pen.x = indent;
            pen_write_cut(&pen, arena_copy(&sheet->arena, text, length), 0, block->style);
        }
        text += length + (text[length] == ' ');
    } while (*text);
    return lines;
}

int sheet_draw(struct sheet *sheet, struct canvas *canvas, struct sheet_window window)
{
    int label_width = 0;
    vector_each (block, &sheet->blocks)
        if (block->label && text_columns(block->label) > label_width)
            label_width = text_columns(block->label);

    int total = 0;
    vector_each (block, &sheet->blocks) {
        const int indent = block->label ? MARGIN + label_width + LABEL_GAP : MARGIN;
        const int lines = draw_paragraph(sheet, block, canvas, window, indent);
        window.first_line -= lines;
        total += lines;
    }
    return total;
}
