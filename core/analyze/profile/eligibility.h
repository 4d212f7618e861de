/* Which variables the compiler would not label, whatever the profile says. */
#ifndef SECMAP_ANALYZE_PROFILE_ELIGIBILITY_H
#define SECMAP_ANALYZE_PROFILE_ELIGIBILITY_H

#include "core/analyze/profile/audit.h"

enum exemption section_exemption(const struct link *link, const struct input_section *section);
bool name_is_reserved(const char *name);

#endif
