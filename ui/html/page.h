/* Writes the data of a page, which page/report.js describes, into its frame. */
#ifndef SECMAP_UI_HTML_PAGE_H
#define SECMAP_UI_HTML_PAGE_H

#include "core/analyze/size/cube.h"
#include "ui/json/writer.h"
#include "ui/view/sheet.h"

/* page/frame.html with its style and script, in two parts: the data goes between. The build makes these. */
extern const char page_start[], page_end[];

struct html_page {
    struct json json;
    struct scene *scene;
    text_list texts; /* each once; the data holds indexes */
    struct text_table text_rows;
    uint64_t text_bytes;
    struct arena arena;
};

void page_open(struct html_page *page, struct stream *stream, struct scene *scene, const char *title,
               const char *subtitle);
void page_close(struct html_page *page);
/* About how many bytes it would have if it were closed now. */
uint64_t page_size(const struct html_page *page);

/* The text is raw, and may be null. One that is very long loses its middle. */
void page_words(struct html_page *page, const char *key, const char *text);
void page_verdict(struct html_page *page, enum style style, const char *text);
/* An item of the array "figures". */
void page_figure(struct html_page *page, const char *label, const char *value, const char *note);
/* The old link may be null. */
void page_regions(struct html_page *page, const struct link *old_link, const struct link *link);

/* These write the blocks of a sheet and empty it. The first is for within an array that is open. */
void page_blocks(struct html_page *page, struct sheet *sheet);
void page_sheet(struct html_page *page, const char *key, struct sheet *sheet);
/* A block in which each row opens its details: the largest rows until they fill `room` bytes, and then the
 * sum of the others. It frees the table. */
void page_table(struct html_page *page, struct table *table, uint64_t room);

/* An item of the array "tabs". Its blocks go between. */
void page_open_tab(struct html_page *page, const char *id, const char *title);
void page_close_tab(struct html_page *page);

/* Describes the symbol of that rank on the cube's last axis. */
typedef void symbol_describer(const void *context, uint32_t rank, struct sheet *sheet);

/* Reduces the cube to the symbols whose details the page has room for. */
void page_items(struct html_page *page, struct cube *cube, symbol_describer *describe, const void *context);

#endif
