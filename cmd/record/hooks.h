/* Finds the libraries of hooks/, and has the loader bring them into other programs. */
#ifndef SECMAP_CMD_RECORD_HOOKS_H
#define SECMAP_CMD_RECORD_HOOKS_H

#include "cmd/command.h"

/* Both act on the programs that this process starts from now on. */
bool hooks_catch_linkers(struct arena *arena, struct error *error);
void hooks_keep_temporaries(struct arena *arena, const char *folder);

/* In the secmap that a linker turned into: gives the environment back its LD_ variables. */
void hooks_restore_environment(void);

#endif
