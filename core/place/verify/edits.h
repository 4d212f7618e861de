/* Tells what a linker changed in code from what a compiler did. Linkers have more edits than a table can
 * list, but they are all of two kinds. Where there is no relocation, a linker writes only nops and jumps out
 * of the section, as for errata, endbr64 and split stacks. And it removes bytes only at a relocation. */
#ifndef SECMAP_PLACE_VERIFY_EDITS_H
#define SECMAP_PLACE_VERIFY_EDITS_H

#include "core/place/verify/section_buffer.h"

/* Whether such edits turn the section buffer's section into the output's bytes. If so, `size` becomes what it
 * takes there, or 0 if that is open. It comes in as the size that the linker stated, or 0. */
bool edits_explain(const struct section_buffer *buffer, bool splits_stack, uint64_t *size);

#endif
