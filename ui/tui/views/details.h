/* What the detail pane says of a row. The most telling comes first, since a small pane shows only that. */
#ifndef SECMAP_TUI_VIEWS_DETAILS_H
#define SECMAP_TUI_VIEWS_DETAILS_H

#include "ui/tui/views/rows.h"

/* For every kind of row in rows.h. */
void describe_row(const struct page *page, const struct row *row, struct sheet *sheet);
void describe_pool(struct scene *scene, uint32_t row, struct sheet *sheet);
/* What `secmap why` says. */
void describe_subject(struct scene *scene, struct subject subject, struct sheet *sheet);

const char *sheet_bytes(struct sheet *sheet, const struct scene *scene, uint64_t bytes);
/* The whole name, demangled if that is on. */
void add_name(struct sheet *sheet, struct scene *scene, const char *label, const char *raw);
/* The spelling that add_name() did not show, if there is one. */
void add_other_spelling(struct sheet *sheet, struct scene *scene, const char *raw);
/* Continues the last paragraph with "1 KiB WORDS", after a comma if need be. Nothing for 0 bytes. */
void append_bytes(struct sheet *sheet, const struct scene *scene, uint64_t bytes, const char *words);
void append_flags(struct sheet *sheet, enum section_kind kind, uint64_t flags);
/* ", and 3 more", if `count` is above `listed`. */
void append_remainder(struct sheet *sheet, uint32_t count, uint32_t listed);

const char *symbol_type_word(const struct symbol *symbol);
const char *symbol_binding_word(const struct symbol *symbol);

#endif
