/* What every JSON report starts with, and the keys that name a row of the link. */
#ifndef SECMAP_UI_JSON_LINK_H
#define SECMAP_UI_JSON_LINK_H

#include "core/model/link.h"
#include "ui/json/writer.h"

/* Opens the outermost object, with `schema`, `output` and `warnings`. End it with json_close_object(). */
void json_open_report(struct json *json, const struct link *link);
/* The link's output as an object, or null. */
void json_output(struct json *json, const char *key, const struct link *link);

/* `file` and `member`, which are null without an input, and `namesake` where it tells two members apart. */
void json_input(struct json *json, const struct input *input);
void json_input_name(struct json *json, const struct link *link, uint32_t input);
/* The name of an output section, or null for NO_ROW. */
void json_output_name(struct json *json, const char *key, const struct link *link, uint32_t output);

#endif
