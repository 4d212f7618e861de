/* What the loader is told, apart from bytes and symbols. */
#ifndef SECMAP_READ_ELF_HEADERS_H
#define SECMAP_READ_ELF_HEADERS_H

#include "core/read/elf/elf_file.h"

/* Fills `headers` and `symbol_versions`. A table that is damaged is read as far as it goes. */
void headers_read(struct link *link, const struct elf_file *file, uint32_t first_dynamic_symbol);

#endif
