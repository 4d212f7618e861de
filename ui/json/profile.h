/* The key of `secmap profile`. */
#ifndef SECMAP_UI_JSON_PROFILE_H
#define SECMAP_UI_JSON_PROFILE_H

#include "core/analyze/profile/audit.h"
#include "ui/json/link.h"

void json_profile(struct json *json, const struct profile_audit *audit);

#endif
