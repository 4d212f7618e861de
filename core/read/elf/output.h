/* The linked file into rows. */
#ifndef SECMAP_READ_ELF_OUTPUT_H
#define SECMAP_READ_ELF_OUTPUT_H

#include "core/read/elf/elf_file.h"

enum output_kind output_kind_of(const struct elf_file *file);
/* What objcopy --only-keep-debug leaves: the headers of the loaded sections, without their bytes. */
bool output_is_debug_only(const struct elf_file *file);

/* Fills `output` and `output_sections`, where the section of ELF index n has row n - 1. */
bool output_read_headers(struct link *link, const struct elf_file *file);

bool output_decompress(struct link *link, const struct elf_file *file, unsigned jobs);

/* Appends the SHT_SYMTAB or SHT_DYNSYM table of the output, or of its separate debug file. */
bool output_read_symbols(struct link *link, const struct elf_file *file, uint32_t type);

/* Needs .dynsym, which starts at the row `first_symbol`. */
bool output_read_relocations(struct link *link, const struct elf_file *file, uint32_t first_symbol);

#endif
