#include "core/analyze/strings/study.h"
#include "core/base/sort.h"

bool piece_pattern_compile(regex_t *pattern, const char *text, bool ignore_case, struct error *error)
{
    const int failure = regcomp(pattern, text, REG_EXTENDED | REG_NOSUB | (ignore_case ? REG_ICASE : 0));
    if (!failure)
        return true;
    char cause[128];
    regerror(failure, pattern, cause, sizeof cause);
    return error_set(error, "'%s' is not an extended regular expression: %s", text, cause);
}

struct search {
    piece_list *found;
    const regex_t *pattern;
};

static void try_piece(void *context, struct pooled_piece which, const char *text)
{
    const struct search *search = context;
    if (!search->pattern || regexec(search->pattern, text, 0, NULL, 0) == 0)
        vector_push(search->found, which);
}

void pieces_find(piece_list *found, const struct link *link, const row_list *pools, const regex_t *pattern)
{
    struct search search = {found, pattern};
    vector_each (pool, pools)
        if (!pattern || link->pools.items[*pool].is_strings)
            pool_visit_texts(link, *pool, try_piece, &search);
}

void pieces_rank(piece_list *ranked, const struct link *link, const piece_list *among, enum piece_order order,
                 uint32_t limit)
{
    keyed_list keyed = {0};
    for (uint32_t i = 0; i < among->count; i++) {
        const struct piece *piece = &link->pieces.items[among->items[i].piece];
        /* Padding reads as empty strings, which would top the list. */
        const struct pool *pool = &link->pools.items[among->items[i].pool];
        if (pool->is_strings && piece->size <= pool->entsize)
            continue;
        if (order == PIECES_LARGEST)
            vector_push(&keyed, (struct keyed_row){~((uint64_t)piece->size << 32 | piece->copies), i});
        else if (piece->copies > 1)
            vector_push(&keyed, (struct keyed_row){~((uint64_t)piece->copies << 32 | piece->size), i});
    }
    sort_keyed_rows(keyed.items, keyed.count);
    for (uint32_t i = 0; i < keyed.count && i < limit; i++)
        vector_push(ranked, among->items[keyed.items[i].row]);
    vector_free(&keyed);
}
