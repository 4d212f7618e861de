/* The keys of `secmap map`. */
#ifndef SECMAP_UI_JSON_MAP_H
#define SECMAP_UI_JSON_MAP_H

#include "core/analyze/selection.h"
#include "ui/json/link.h"

/* Writes keys for one row of the link into an object that is open. */
typedef void json_row_writer(struct json *json, const struct link *link, uint32_t row);

json_row_writer json_input_keys, json_output_section_keys, json_input_section_keys;

/* An array with an object for each of the rows, one a line. */
void json_rows(struct json *json, const char *key, const struct link *link, const row_list *rows,
               json_row_writer *write_keys);

/* `inputs`, `output_sections` and `input_sections`. */
void json_map(struct json *json, const struct link *link, const struct selection *selection);

#endif
