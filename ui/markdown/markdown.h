/* A sheet as GitHub-flavoured Markdown. */
#ifndef SECMAP_UI_MARKDOWN_MARKDOWN_H
#define SECMAP_UI_MARKDOWN_MARKDOWN_H

#include "ui/stream.h"
#include "ui/view/sheet.h"

void markdown_sheet(struct stream *stream, const struct sheet *sheet);

/* A code span, shortened if it is very long. */
const char *markdown_code(struct arena *arena, const char *text);
/* Prose in which nothing is markup, HTML, a link or a mention. */
const char *markdown_text(struct arena *arena, const char *text);

#endif
