/* Shell patterns that pick sections, inputs and symbols. */
#ifndef SECMAP_ANALYZE_PATTERNS_H
#define SECMAP_ANALYZE_PATTERNS_H

#include "core/model/link.h"

/* A star crosses dots and slashes. A pattern also matches itself, so `operator[]` needs no escapes. */
bool pattern_matches(const char *pattern, const char *name);
bool patterns_match(const text_list *patterns, const char *name);
/* By the raw name or the demangled one, with or without its parameters. */
bool patterns_match_symbol(const text_list *patterns, const char *name);
/* By the file, the member or "lib.a(member.o)", with or without the directory. */
bool patterns_match_input(const text_list *patterns, const struct input *input);

#endif
