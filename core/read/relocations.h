/* An input's relocations, decoded on demand by its format's reader. Any thread may call this. */
#ifndef SECMAP_READ_RELOCATIONS_H
#define SECMAP_READ_RELOCATIONS_H

#include "core/model/link.h"

struct relocation {
    uint64_t offset; /* at most the section's size */
    uint64_t addend; /* two's complement; 0 when it is kept in the field */
    uint32_t symbol; /* a row of the link's symbols, or NO_ROW */
    uint32_t type;
};

struct relocation_list {
    struct relocation *items; /* a vector, sorted by offset; those of one offset keep their order */
    uint32_t count, capacity;
    bool has_addends; /* else the target's table takes them from the fields: see arch_implicit_addend() */
    bool fields_keep_addends; /* the reader worked them out from the fields, which so vary with other code */
};

/* Replaces the list's contents. False, with the list empty, if the table is damaged. */
bool relocations_read(const struct link *link, const struct input_section *section,
                      struct relocation_list *list);

/* Whether it is certain, without decoding them, that no addend is kept in the section's own bytes. */
bool relocations_are_explicit(const struct link *link, const struct input_section *section);

#endif
