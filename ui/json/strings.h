/* The keys of `secmap strings`. */
#ifndef SECMAP_UI_JSON_STRINGS_H
#define SECMAP_UI_JSON_STRINGS_H

#include "core/analyze/strings/study.h"
#include "ui/json/link.h"

/* `pools`, `pool_totals` and `missed_savings`, for every pool of the link. */
void json_pools(struct json *json, const struct link *link);
/* Those, and the lists that the study's question asks for. */
void json_pool_study(struct json *json, const struct pool_study *study);

/* `owners`: the objects that bring a piece, or that use an undefined symbol. */
void json_owners(struct json *json, const struct link *link, const owner_list *owners);

#endif
