/* A sheet as GitHub-flavoured Markdown. */
#ifndef SECMAP_UI_MARKDOWN_MARKDOWN_H
#define SECMAP_UI_MARKDOWN_MARKDOWN_H

#include "ui/stream.h"
#include "ui/view/sheet.h"

/* With `fits_comment`, it ends early where a pull request's comment would be too long, and says so. */
void markdown_sheet(struct stream *stream, const struct sheet *sheet, bool fits_comment);

/* A code span, shortened if it is very long. */
const char *markdown_code(struct arena *arena, const char *text);
/* Prose in which nothing is markup, HTML, a link or a mention. */
const char *markdown_text(struct arena *arena, const char *text);

#endif
