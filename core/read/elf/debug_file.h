/* The separate file that holds a stripped output's symbols. */
#ifndef SECMAP_READ_ELF_DEBUG_FILE_H
#define SECMAP_READ_ELF_DEBUG_FILE_H

#include "core/read/elf/elf_file.h"

/* Reads the symbols of `path`, and refuses it unless it belongs to the output. */
bool debug_file_read(struct link *link, const struct elf_file *output, const char *path);

/* Looks where debuggers do, by build ID and by .gnu_debuglink. A file that does not belong gets a warning. */
void debug_file_search(struct link *link, const struct elf_file *output);

#endif
