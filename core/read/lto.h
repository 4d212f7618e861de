/* Under link-time optimisation the objects of the build hold no machine code. The linker's real inputs are
 * temporaries, which it deletes unless it is told to keep them. */
#ifndef SECMAP_READ_LTO_H
#define SECMAP_READ_LTO_H

#include "core/model/link.h"

/* Whether a compiler or a linker gives such a name to an object that LTO made. */
bool lto_is_temporary(const char *path);

/* Warns, with the flag that keeps the temporaries, if the inputs show LTO and none of those is among them. */
void lto_warn(struct link *link);

#endif
