/* The ELF reader's entries in `elf_format`. core/read/format.h describes them. */
#ifndef SECMAP_READ_ELF_READER_H
#define SECMAP_READ_ELF_READER_H

#include "core/read/format.h"

void elf_library_start(void);

bool elf_measure_object(struct input *input, struct bytes bytes, struct error *error);
bool elf_read_object(struct link *link, uint32_t row, struct bytes bytes, struct arena *arena,
                     struct error *error);
bool elf_read_relocations(const struct link *link, const struct input_section *section,
                          struct relocation_list *list);
bool elf_has_explicit_addends(const struct input_section *table);

uint64_t elf_program_digest(struct bytes bytes);
bool elf_shows_lto(const void *output, enum input_kind kind);
bool elf_is_other_output(struct link *link, const void *opened, const char *path);

#endif
