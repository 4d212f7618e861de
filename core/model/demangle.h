/* C++ and Rust symbol names as they were written. Any thread may call these. */
#ifndef SECMAP_MODEL_DEMANGLE_H
#define SECMAP_MODEL_DEMANGLE_H

#include "core/base/arena.h"

/* Null if the name is not mangled; otherwise free() it. */
char *demangle_copy(const char *name);
/* The same without the parameters, the return type and any suffix such as .cold. */
char *demangle_name_copy(const char *name);
/* The name itself if it is not mangled. */
const char *demangle(struct arena *arena, const char *name);
/* The length of a demangled name without its parameters and what follows them. */
size_t demangled_name_length(const char *demangled);

#endif
