/* Turns the command line into an invocation. Options may stand anywhere, also before the command. */
#ifndef SECMAP_CMD_ARGUMENTS_H
#define SECMAP_CMD_ARGUMENTS_H

#include "cmd/command.h"

/* Those that name the files of a side, those that all commands with files take, --vs, and --help alone. */
extern const struct option_spec side_options[], shared_options[], versus_options[], help_options[];

/* The option whose name is the first `length` bytes of `name`, or null. The table may be null. */
const struct option_spec *find_option(const struct option_spec *table, const char *name, size_t length);

/* Leaves the command null if none is named. `words` ends with null. */
bool arguments_parse(struct invocation *invocation, char *const *words);
bool arguments_read_format(struct invocation *invocation);
/* Once the command is settled: checks the files against it, and reads the shared options. */
bool arguments_finish(struct invocation *invocation);

#endif
