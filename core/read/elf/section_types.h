/* Between ELF's section types, which reports keep, and the model's kinds. */
#ifndef SECMAP_READ_ELF_SECTION_TYPES_H
#define SECMAP_READ_ELF_SECTION_TYPES_H

#include <stdint.h>

#include "core/model/kinds.h"

enum section_kind elf_section_kind(uint32_t type);
/* The first type of that kind. */
uint32_t elf_section_type(enum section_kind kind);

#endif
