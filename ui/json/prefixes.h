/* The keys of `secmap prefixes`. */
#ifndef SECMAP_UI_JSON_PREFIXES_H
#define SECMAP_UI_JSON_PREFIXES_H

#include "core/analyze/prefixes.h"
#include "ui/json/link.h"

/* `page_size`, `prefixes` and `mixed_pools`. */
void json_prefixes(struct json *json, const struct link *link, const struct prefixes *prefixes);

#endif
