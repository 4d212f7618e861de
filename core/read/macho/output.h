/* The parts of the reader of linked Mach-O files. */
#ifndef SECMAP_READ_MACHO_OUTPUT_H
#define SECMAP_READ_MACHO_OUTPUT_H

#include "core/read/macho/macho_file.h"

/* The address of the file's header, from which the loader's tables count. */
uint64_t macho_base_address(const struct macho_file *file);

/* Whether its symbol table defines more than the name of its header. */
bool macho_has_symbols(const struct macho_file *file);
/* The symbol table if it has one, then the exports. The rows of `output_sections` start with the file's. */
bool macho_read_symbols(struct link *link, const struct macho_file *file);
/* After the symbols. Adds one for each import and, if they are wanted, the dynamic relocations. */
bool macho_read_fixups(struct link *link, const struct macho_file *file, bool wants_relocations);
void macho_read_headers(struct link *link, const struct macho_file *file);

/* "1.2.3" for a version that is packed into 16, 8 and 8 bits. */
static inline const char *macho_version(struct arena *arena, uint32_t packed)
{
    return arena_format(arena, "%u.%u.%u", packed >> 16, packed >> 8 & 0xff, packed & 0xff);
}

#endif
