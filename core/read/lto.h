/* Under link-time optimisation the objects of the build hold no machine code. The linker's real inputs are
 * temporaries, which it deletes unless it is told to keep them. */
#ifndef SECMAP_READ_LTO_H
#define SECMAP_READ_LTO_H

#include "core/read/sources.h"

/* Whether a compiler or a linker gives such a name to an object that LTO made. */
bool lto_is_temporary(const char *path);

/* The temporaries of ThinLTO are named after their originals, by lld and by rustc. These two keys are equal
 * where the names agree. */
uint64_t lto_key_of_temporary(const char *path);
uint64_t lto_key_of_original(const struct input *input);

/* Before the inputs are read: adds the originals that only the names of temporaries lead to. */
bool lto_add_originals(struct sources *sources);

/* Once they are measured: marks the temporaries, and leaves out the other files that keeping them brings. A
 * fat object holds machine code beside its bytecode. If the link used LTO, that code took no part. */
void lto_sort_inputs(struct sources *sources);

/* Warns, with the flag that keeps the temporaries, if the inputs show LTO and none of those is among them. */
void lto_warn(struct link *link);

#endif
