/* Under link-time optimisation the objects of the build hold no machine code. The linker's real inputs are
 * temporaries, which it deletes unless it is told to keep them. */
#ifndef SECMAP_READ_LTO_H
#define SECMAP_READ_LTO_H

#include "core/read/sources.h"

/* Whether a compiler or a linker gives such a name to an object that LTO made. */
bool lto_is_temporary(const char *path);

/* A fat object holds machine code beside GCC's bytecode. If the link used LTO, that code took no part. */
void lto_set_fat_objects_aside(struct sources *sources);

/* Warns, with the flag that keeps the temporaries, if the inputs show LTO and none of those is among them. */
void lto_warn(struct link *link);

#endif
