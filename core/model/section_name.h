/* Reads a section's name: a family, perhaps a prefix, and a rest.
 *
 *     .data.hot.counter     the prefix follows the family,
 *     .rodata.str1.1.hot.   or, for merged strings and constants, their kind.
 *
 * PE/COFF has .rdata for .rodata, and also a dollar for a dot: .text$hot, .text$unlikely$f.
 *
 * A name alone can mislead: -fdata-sections puts a variable named `hot` in .data.hot. See hotness.h. */
#ifndef SECMAP_MODEL_SECTION_NAME_H
#define SECMAP_MODEL_SECTION_NAME_H

#include <stddef.h>
#include <string.h>

#include "core/model/terms.h"

struct section_name {
    enum family family;
    enum prefix prefix;
    const char *rest; /* all that follows the family and its dot; may be empty */
    bool is_grouped;  /* exactly .FAMILY or .FAMILY.PREFIX */
};

struct section_name section_name_parse(const char *name);

/* The output section that a linker puts it in unasked, where that is not a stem of its name; else null. */
const char *section_name_renamed(const char *name);
bool section_name_is_eh_frame(const char *name);
bool section_name_is_compact_unwind(const char *name);

/* The length of `rest` without a final .str1.1 or .cst8, which gcc appends to a function's name. */
size_t section_name_owner_length(const char *rest);

enum {
    PE_NAME_LENGTH = 8 /* a linked file keeps no more of a loaded section's name */
};

/* The prefix that a name of that length, such as .data.ho, may have had. */
enum prefix section_name_cut_prefix(const char *name);

/* True for `stem` itself, and with a dot or a dollar and anything after it. */
static inline bool section_name_has_stem(const char *name, const char *stem)
{
    const size_t length = strlen(stem);
    return strncmp(name, stem, length) == 0 && (!name[length] || name[length] == '.' || name[length] == '$');
}

static inline bool family_is_code(enum family family)
{
    return family == FAMILY_TEXT || family == FAMILY_LTEXT;
}

static inline bool family_has_pools(enum family family)
{
    return family == FAMILY_RODATA || family == FAMILY_LRODATA || family == FAMILY_SRODATA;
}

#endif
