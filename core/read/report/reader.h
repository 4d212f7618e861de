/* The state of report_read(), and typed access to the keys of the row at hand.
 *
 * A key that is wrong sets the error and gives a harmless value, so a row is read straight through and
 * checked once at its end. Only the first error is kept. */
#ifndef SECMAP_READ_REPORT_READER_H
#define SECMAP_READ_REPORT_READER_H

#include <jansson.h>

#include "core/model/link.h"

struct reader {
    struct link *link;
    const char *path;
    struct bytes text;
    unsigned jobs;
    struct error *error;
    bool failed;

    const char *table; /* the key that is being read, as jq names it */
    uint32_t position; /* of the row in it, or NO_ROW */
    const json_t *row;

    /* A report refers to input sections by position, and has no rows for the null ones. */
    row_list section_rows;
    uint32_t section_count, symbol_count, piece_count, span_count; /* as the rows so far have promised */
    uint32_t filling; /* the pool that the next piece belongs to */
};

typedef void row_reader(struct reader *reader);

/* Calls `read` for each item of the array that `text` holds. `count` is how many there must be, or NO_ROW. */
bool read_rows(struct reader *reader, struct bytes text, uint32_t count, row_reader *read);
bool read_one_row(struct reader *reader, struct bytes text, row_reader *read);

/* Always false. */
PRINTF_LIKE(2, 3) bool refuse(struct reader *reader, const char *format, ...);
/* Refuses the row with `complaint` unless `holds`. False if anything has failed. */
bool insist(struct reader *reader, bool holds, const char *complaint);

/* Adds `count` to a promised total, and gives the first of those rows. */
uint32_t claim_rows(struct reader *reader, uint32_t *total, uint32_t count);

/* Whether the key is there and not null. */
bool has_key(const struct reader *reader, const char *key);
/* These read an absent key as false, 0, NO_ROW, null or the null word. */
bool flag_at(struct reader *reader, const char *key);
uint64_t number_at(struct reader *reader, const char *key, uint64_t most);
uint32_t small_number_at(struct reader *reader, const char *key);
uint32_t index_at(struct reader *reader, const char *key, uint32_t count);
uint32_t section_at(struct reader *reader, const char *key);
const char *optional_name_at(struct reader *reader, const char *key);
unsigned word_at(struct reader *reader, const char *key, const char *const *words, unsigned count);
/* An absent one is 1. */
uint64_t alignment_at(struct reader *reader);
/* These two must be there. */
uint64_t size_at(struct reader *reader, const char *key);
const char *name_at(struct reader *reader, const char *key);
/* Whether the key spells `name`, which may be null. */
bool name_is(struct reader *reader, const char *key, const char *name);

/* The row of the input section whose position `value` gives. */
uint32_t section_of_value(struct reader *reader, const char *key, const json_t *value);
/* A copy of a string in the link's arena, with each \xNN turned back into its byte and a NUL at the end. */
struct bytes text_of_value(struct reader *reader, const char *key, const json_t *value);
/* The same for a string of hex digits, two a byte. */
struct bytes hex_at(struct reader *reader, const char *key);

/* One reader for each kind of row, in the order in which they must run. Those named _model read the row of
 * the `model` key that completes a public row of the same position. */
row_reader read_output, read_link_model, read_warning, read_segment, read_region;
row_reader read_output_section, read_output_section_model;
row_reader read_input, read_input_model;
row_reader read_pool;
row_reader read_input_section_model, read_input_section, read_origin;
row_reader read_symbol, read_output_symbol;
row_reader read_piece, read_span;
row_reader read_body, read_header;

#endif
