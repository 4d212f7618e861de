/* --config FILE: the gate's options, one a line, as they would be typed. The dashes may be left out. */
#ifndef SECMAP_CMD_CONFIG_H
#define SECMAP_CMD_CONFIG_H

#include "cmd/command.h"

/* Puts the options of each config before those of the command line, which thus override them. */
bool config_apply(struct invocation *invocation);

#endif
