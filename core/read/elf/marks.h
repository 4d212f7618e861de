/* The marks that tools leave in a linked file. */
#ifndef SECMAP_READ_ELF_MARKS_H
#define SECMAP_READ_ELF_MARKS_H

#include "core/read/elf/elf_file.h"

/* In hex, or null. */
const char *marks_build_id(const struct elf_file *file, struct arena *arena);

/* Sets the linker and its version where the file shows them. */
void marks_find_linker(const struct elf_file *file, struct output *output, struct arena *arena);

/* The tool that moved parts of the file after the link, or null. */
const char *marks_rewriter(const struct elf_file *file);

#endif
