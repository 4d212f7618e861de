/* GitHub-flavoured Markdown. Text from a file goes through markdown_code() or markdown_text(), and what
 * they return is printed with print() and print_line(). */
#ifndef SECMAP_UI_MARKDOWN_MARKDOWN_H
#define SECMAP_UI_MARKDOWN_MARKDOWN_H

#include "ui/text/table.h"

/* A code span, shortened if it is very long. For a table's cell, use markdown_table(). */
const char *markdown_code(struct printer *printer, const char *text);
/* Prose in which nothing is markup, HTML, a link or a mention. */
const char *markdown_text(struct printer *printer, const char *text);

/* Prints a line of Markdown, and a blank line. */
PRINTF_LIKE(2, 3) void markdown_paragraph(struct printer *printer, const char *format, ...);
/* Draws the table and a blank line, if it has rows, and frees it. Names are set as code, unless faint. */
void markdown_table(struct table *table);

#endif
