/* Patterns that pick rows of a dimension, written DIM:GLOB. */
#ifndef SECMAP_ANALYZE_SIZE_ROW_PATTERNS_H
#define SECMAP_ANALYZE_SIZE_ROW_PATTERNS_H

#include "core/analyze/rollup/rollup.h"

struct row_pattern {
    enum dimension dimension; /* DIMENSION_NONE where none was written */
    const char *glob;
};

struct row_patterns {
    const struct row_pattern *items;
    uint32_t count;
};

/* A list that is joined by commas, in which a DIM: holds for the globs after it too. A comma within brackets,
 * as of a template, splits nothing. False if a glob is empty. */
bool row_patterns_parse(struct row_patterns *patterns, struct arena *arena, const char *text);

/* Whether it is of owners or archives, and picks that input. */
bool row_pattern_names_input(const struct row_pattern *pattern, const struct input *input);
/* Whether the portion is in a row that one of them picks. `verdicts` remembers, and starts empty. */
bool row_patterns_match(const struct row_patterns *patterns, const struct rollup *rollup,
                        const struct portion *portion, struct number_table *verdicts);

#endif
