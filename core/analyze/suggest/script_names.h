/* Names from files, as patterns of a linker script. No linker has a way to quote every byte, so each that
 * could mean something becomes `?`, which still matches it. */
#ifndef SECMAP_ANALYZE_SUGGEST_SCRIPT_NAMES_H
#define SECMAP_ANALYZE_SUGGEST_SCRIPT_NAMES_H

#include "core/base/hash.h"
#include "core/model/link.h"

struct script_names {
    const struct link *link;
    struct arena *arena;
    bool is_for_gold;           /* which knows a member as lib.a(m.o), not as lib.a:m.o */
    struct text_table sections; /* how many inputs' sections have each name */
    struct text_table paths;    /* how many files' paths have each ending */
};

struct script_names script_names_of(struct arena *arena, const struct link *link);
/* Selects the section, and those of its name in its file: `*(.text.f)`, or `*libc.a:puts.o(.text)`. */
const char *script_selector(const struct script_names *names, const struct input_section *section);
void script_names_free(struct script_names *names);

char *name_as_pattern(struct arena *arena, const char *name);

#endif
