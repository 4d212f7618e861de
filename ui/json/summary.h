/* The key of `secmap summary`. */
#ifndef SECMAP_UI_JSON_SUMMARY_H
#define SECMAP_UI_JSON_SUMMARY_H

#include "core/analyze/summary.h"
#include "ui/json/writer.h"

void json_summary(struct json *json, const struct summary *summary);

#endif
