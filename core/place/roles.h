/* What linkers do with each kind of section. */
#ifndef SECMAP_PLACE_ROLES_H
#define SECMAP_PLACE_ROLES_H

#include "core/model/linkers.h"

enum role {
    ROLE_METADATA,
    ROLE_EMPTY,
    ROLE_COPY,
    ROLE_MERGE,
    ROLE_REBUILD
};

enum role section_role(const struct input_section *section);
/* Whether --gc-sections keeps it although nothing refers to it. */
bool section_is_gc_root(const struct input_section *section);
/* A piece of PE's table of imports, from a long import library. */
bool section_is_import_part(const struct input_section *section);
bool section_is_exception_table(const struct input_section *section);
/* Whether it is certain that this link kept it, or folded it. */
bool section_outlives_gc(const struct link *link, const struct input_section *section);
/* Whether a linker script could put the input section in that output section. */
bool output_can_hold(const struct output_section *output, const struct input_section *section);
/* Whether the linker writes the section itself, as it does .got, .dynsym and .eh_frame. */
bool output_is_linker_made(const struct output_section *output);
/* Whether it holds merged pieces and nothing else. lld leaves FLAG_MERGE on a .rodata of mixed content. */
bool output_is_pure_pool(const struct output_section *output);
bool output_is_got(const struct output_section *section);
bool output_is_plt(const struct output_section *output);

#endif
