/* --script and --region, which every command takes, and a config too. */
#ifndef SECMAP_CMD_REGION_OPTIONS_H
#define SECMAP_CMD_REGION_OPTIONS_H

#include "cmd/command.h"

extern const struct option_spec region_options[];

/* Gives each side the regions of its options. A side without any borrows those of the other. */
bool region_options_apply(struct invocation *invocation);

#endif
