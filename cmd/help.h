/* Help, drawn from the tables of commands and options. */
#ifndef SECMAP_CMD_HELP_H
#define SECMAP_CMD_HELP_H

#include "cmd/command.h"

/* Of the whole program, if the command is null. */
void print_help(struct printer *printer, const struct command *command);

#endif
