#include "core/analyze/size/row_patterns.h"

#include "core/analyze/patterns.h"
#include "core/base/text.h"
#include "core/place/charges/holders.h"

static size_t glob_length(const char *text)
{
    size_t length = 0;
    for (size_t depth = 0; text[length] && (depth || text[length] != ','); length++) {
        if (strchr("<([", text[length]) && strpbrk(text + length, ">)]"))
            depth++;
        else if (strchr(">)]", text[length]) && depth)
            depth--;
    }
    return length;
}

bool row_patterns_parse(struct row_patterns *patterns, struct arena *arena, const char *text)
{
    struct row_pattern *items = arena_allocate(arena, strlen(text) / 2 + 1, sizeof *items);
    *patterns = (struct row_patterns){items, 0};
    for (unsigned dimension = DIMENSION_NONE;; text++) {
        text += strspn(text, " ");
        const size_t word = strcspn(text, ":,");
        if (text[word] == ':' && text[word + 1] != ':' &&
            term_from_word(dimension_words, DIMENSIONS, arena_copy(arena, text, word), &dimension))
            text += word + 1;
        const size_t length = glob_length(text);
        if (!length)
            return false;
        items[patterns->count++] = (struct row_pattern){dimension, arena_copy(arena, text, length)};
        text += length;
        if (!*text)
            return true;
    }
}

/* Where a build ran is no part of a budget, so a path matches from any of its folders on. */
static bool path_matches(const char *glob, const char *path)
{
    for (const char *rest = path; rest; rest = strchr(rest, '/'), rest = rest ? rest + 1 : NULL)
        if (pattern_matches(glob, rest))
            return true;
    return false;
}

bool row_pattern_names_input(const struct row_pattern *pattern, const struct input *input)
{
    const char *glob = pattern->glob;
    if (pattern->dimension == BY_OWNER &&
        patterns_match_input(&(text_list){.items = &glob, .count = 1}, input))
        return true;
    return (pattern->dimension == BY_OWNER || pattern->dimension == BY_ARCHIVE) &&
           path_matches(glob, input->file);
}

static bool key_matches(const struct row_pattern *pattern, const struct link *link,
                        const struct portion *portion, struct node_key key)
{
    const char *glob = pattern->glob;
    const text_list globs = {.items = &glob, .count = 1};
    if (key.kind == NODE_REST)
        return glob[0] == '(' && pattern_matches(glob, key.name);
    switch (pattern->dimension) {
    case BY_OWNER:
    case BY_ARCHIVE:
        return row_pattern_names_input(pattern, &link->inputs.items[portion->input]);
    case BY_DIRECTORY:
    case BY_SOURCE:
        return path_matches(glob, key.name);
    case BY_SYMBOL:
        return pattern_matches(glob, key.name) ||
               patterns_match_symbol(&globs, portion->holder->symbol->name);
    default:
        return pattern_matches(glob, key.name);
    }
}

/* A dimension that goes deeper when it is repeated, as namespaces do, matches at any depth. */
static bool pattern_picks(const struct row_pattern *pattern, const struct rollup *rollup,
                          struct portion portion, struct number_table *verdicts)
{
    dimension_key *const key_of = dimension_keys[pattern->dimension ? pattern->dimension : BY_SECTION];
    const char *outer = NULL;
    for (portion.repeat = 0;; portion.repeat++) {
        const struct node_key key = key_of(rollup, &portion);
        if (!key.name || (outer && text_equals(outer, key.name)))
            return false;
        uint32_t *verdict = number_table_slot(
            verdicts, hash_combine(hash_combine(1, (uintptr_t)key.name), (uintptr_t)pattern));
        if (*verdict == NO_ROW)
            *verdict = key_matches(pattern, rollup->link, &portion, key);
        if (*verdict)
            return true;
        outer = key.name;
    }
}

bool row_patterns_match(const struct row_patterns *patterns, const struct rollup *rollup,
                        const struct portion *portion, struct number_table *verdicts)
{
    vector_each (pattern, patterns)
        if (pattern_picks(pattern, rollup, *portion, verdicts))
            return true;
    return false;
}
