/* What several results say alike. In the details of a row the most telling comes first, since a small pane
 * shows only that. */
#ifndef SECMAP_UI_VIEW_DETAILS_H
#define SECMAP_UI_VIEW_DETAILS_H

#include "ui/view/results/rows.h"
#include "ui/view/sheet.h"

enum {
    LISTED_ON_SCREEN = 30,
    LONGEST_QUOTED = 200
};

/* For every kind of row in rows.h. */
void describe_row(const struct table *table, const struct row *row, struct sheet *sheet);
#define LINK_ROWS .describe = describe_row, .open = open_row, .extent = row_extent
void describe_pool(struct sheet *sheet, uint32_t row);
void describe_subject(struct sheet *sheet, struct subject subject);

/* The whole name, demangled if that is on. */
void add_name(struct sheet *sheet, const char *label, const char *raw);
/* The spelling that add_name() did not show, if there is one. */
void add_other_spelling(struct sheet *sheet, const char *raw);
/* Continues the last block with "1 KiB WORDS", after a comma if need be. Nothing for 0 bytes. */
void append_bytes(struct sheet *sheet, uint64_t bytes, const char *words);
void append_flags(struct sheet *sheet, enum section_kind kind, uint64_t flags);

/* A row's item is a cause, and the table's is their finding. */
extern const struct table_type causes_table;
struct route open_cause(const struct table *table, const struct row *row);
struct value severity_value(enum severity severity);
/* Its severity, message and rule. */
struct block *add_headline(struct sheet *sheet, const struct finding *finding);
struct block *add_hint(struct sheet *sheet, const char *hint);
/* Its object, section, bytes and symbols on one line, which is a fact if it has a label. */
void add_cause(struct sheet *sheet, const char *label, const struct cause *cause);
void add_causes(struct sheet *sheet, const struct finding *finding);
/* "failed with 2 errors, 1 note". */
const char *verdict_phrase(struct arena *arena, const struct gate *gate);
/* Continues the last block with that, and "(--data=no-hot --text=no-hot)". */
void append_verdict(struct sheet *sheet);
/* The same with "x86-64 PIE, 1.50 MiB, linked by lld 22.1.8". */
void append_output(struct sheet *sheet, const struct output *output);

/* Its symbol, or else its section, in brackets. */
const char *holder_text(struct scene *scene, struct arena *arena, const struct holder *holder);
/* A line on what the load address does to the count, if it does anything. */
void add_alignment_advice(struct sheet *sheet, const struct page_need *need, struct paging paging);

/* In double quotes, with its middle left out past `width`. */
const char *quoted_text(struct arena *arena, const char *text, size_t width);
/* A string in quotes, or a constant as "bytes 0000803f". */
const char *piece_label(struct arena *arena, const struct link *link, struct pooled_piece which);
/* "0x402010", or ".debug_str+0x10" where the section has no address. */
const char *place_text(struct arena *arena, const struct link *link, uint32_t output, uint64_t offset);
/* "lib.a(a.o):(.text.f)", and how many copies it has, if several. */
const char *owner_text(struct sheet *sheet, struct owner owner);

/* "lld 22.1.8". */
const char *linker_phrase(struct arena *arena, const struct output *output);
const char *symbol_type_word(const struct symbol *symbol);
const char *symbol_binding_word(const struct symbol *symbol);

#endif
