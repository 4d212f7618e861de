/* What the name of a C++ or Rust symbol says of where it belongs. Any thread may call these. */
#ifndef SECMAP_ANALYZE_SIZE_NAME_PARTS_H
#define SECMAP_ANALYZE_SIZE_NAME_PARTS_H

#include <stdint.h>

#include "core/base/arena.h"

enum name_part {
    PART_SCOPE = 1 << 0,
    PART_TEMPLATE = 1 << 1,
    PART_LASTING_NAME = 1 << 2
};

struct name_parts {
    /* Such as "std::vector<>" or "core::fmt", or null for none. A mangled name does not tell a class from a
     * namespace. */
    const char *scope;
    /* Such as "std::vector<>::push_back". Of what is no template, the whole demangled name. */
    const char *template_name;
    uint64_t instance;        /* what tells it from the template's other instances; 0 if it is of none */
    const char *lasting_name; /* without what changes from build to build */
};

/* `wanted` is of enum name_part. The parts are in the arena, or are the name itself. */
struct name_parts name_parts_of(struct arena *arena, const char *name, unsigned wanted);

/* The length of a scope's first `levels` names. */
size_t scope_length(const char *scope, unsigned levels);

#endif
