/* The debug info of an object or a kernel module means nothing until it is relocated. */
#ifndef SECMAP_READ_ELF_DEBUG_RELOCATIONS_H
#define SECMAP_READ_ELF_DEBUG_RELOCATIONS_H

#include "core/read/elf/elf_file.h"

/* Applies `table` to `size` bytes, as if the sections lay at `addresses`, which go by ELF index. */
bool debug_relocations_apply(const struct elf_file *file, const struct elf_section *table,
                             const uint64_t *addresses, uint8_t *bytes, uint64_t size);

#endif
