/* Finds symbols by their raw or demangled names. */
#ifndef SECMAP_ANALYZE_WHY_NAMES_H
#define SECMAP_ANALYZE_WHY_NAMES_H

#include "core/analyze/why/subject.h"

/* Adds the inputs' definitions, the output's symbols that none of those accounts for, and failing both, one
 * undefined symbol. A demangled name may lack its parameters and its return type, and a raw one its @VERSION.
 */
void find_symbols(subject_list *found, const struct link *link, const char *what);

#endif
