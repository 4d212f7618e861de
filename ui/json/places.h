/* The keys that say where something came from and where it lies. */
#ifndef SECMAP_UI_JSON_PLACES_H
#define SECMAP_UI_JSON_PLACES_H

#include "ui/json/link.h"

/* `file`, `member`, `section` and `index` of an input section; null for NO_ROW. */
void json_section_name(struct json *json, const struct link *link, uint32_t row);
/* `offset` and `address` of a place in the output; null if it has none. */
void json_place(struct json *json, const struct link *link, bool located, uint32_t output, uint64_t offset);

#endif
