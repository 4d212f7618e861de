/* Finds the pieces that a user wants to see. Each of these adds to the list. */
#ifndef SECMAP_ANALYZE_STRINGS_SEARCH_H
#define SECMAP_ANALYZE_STRINGS_SEARCH_H

#include <regex.h>

#include "core/analyze/strings/pieces.h"

enum piece_order {
    PIECES_MOST_REPEATED, /* leaves out those that have one copy */
    PIECES_LARGEST
};

/* Compiles an extended regular expression. On success, release it with regfree(). */
bool piece_pattern_compile(regex_t *pattern, const char *text, bool ignore_case, struct error *error);

/* The strings whose piece_text() matches, or for a null pattern all pieces, constants too. */
void pieces_find(piece_list *found, const struct link *link, const row_list *pools, const regex_t *pattern);
/* The first `limit` of `among` in that order, without the empty string. */
void pieces_rank(piece_list *ranked, const struct link *link, const piece_list *among, enum piece_order order,
                 uint32_t limit);

#endif
