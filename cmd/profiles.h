/* The profile that a command was given: a perf.data, a list of samples, or a MemProf profile. */
#ifndef SECMAP_CMD_PROFILES_H
#define SECMAP_CMD_PROFILES_H

#include "cmd/command.h"

/* Rows for a command's table of options. */
// clang-format off
#define PROFILE_OPTION(help) {"profile", "PROFILE", help, 0}
#define EVENT_OPTION {"event", "NAME", "count only this event of a perf.data", 0}
#define PAGE_SIZE_OPTION {"page-size", "SIZE", "count pages of this size, a power of two (default: 4K)", 0}
// clang-format on

/* Reads invocation->profile from `path`, such as the value of --profile. A null path does nothing. Call it
 * before the link is loaded, so that a wrong name fails at once. */
bool open_profile(struct invocation *invocation, const char *path);

/* If that profile holds samples, finds them in a link that was loaded with SAMPLES_NEEDS, and prints their
 * warnings. They are then profile_samples(&invocation->profile), which is otherwise null. */
bool load_samples(struct invocation *invocation, const struct link *link);

#endif
