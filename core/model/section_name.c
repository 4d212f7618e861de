#include "core/model/section_name.h"

#include "core/base/text.h"

/* What follows `word` and its dot, or null if the text starts otherwise. */
static const char *after_word(const char *text, const char *word)
{
    while (*word && *text == *word) {
        text++;
        word++;
    }
    if (*word || (*text && *text != '.'))
        return NULL;
    return *text ? text + 1 : text;
}

static const char *after_number(const char *text)
{
    const char *end = text;
    while (*end >= '0' && *end <= '9')
        end++;
    return end > text ? end : NULL;
}

/* The end of strSIZE.ALIGNMENT or cstSIZE, or null if the text starts otherwise. */
static const char *after_pool_kind(const char *text)
{
    if (text_starts_with(text, "cst"))
        return after_number(text + 3);
    const char *end = text_starts_with(text, "str") ? after_number(text + 3) : NULL;
    return end && *end == '.' ? after_number(end + 1) : NULL;
}

static enum prefix leading_prefix(const char *text, enum family family)
{
    const unsigned last = family_is_code(family) ? PREFIXES - 1 : PREFIX_UNLIKELY;
    for (unsigned prefix = PREFIX_HOT; prefix <= last; prefix++)
        if (after_word(text, prefix_words[prefix]))
            return prefix;
    return PREFIX_NONE;
}

static struct section_name parse_rest(enum family family, const char *rest)
{
    const char *pool_end = family_has_pools(family) ? after_pool_kind(rest) : NULL;
    const enum prefix prefix = leading_prefix(pool_end && *pool_end == '.' ? pool_end + 1 : rest, family);
    return (struct section_name){family, prefix, rest,
                                 prefix ? text_equals(rest, prefix_words[prefix]) : !*rest};
}

struct section_name section_name_parse(const char *name)
{
    /* data.rel.ro is listed before data, so the longer one wins. */
    for (unsigned family = FAMILY_NONE + 1; name[0] == '.' && family < FAMILIES; family++) {
        const char *rest = after_word(name + 1, family_words[family]);
        if (rest)
            return parse_rest(family, rest);
    }
    return (struct section_name){.rest = ""};
}

size_t section_name_owner_length(const char *rest)
{
    for (const char *dot = strchr(rest, '.'); dot; dot = strchr(dot + 1, '.')) {
        const char *end = after_pool_kind(dot + 1);
        if (end && !*end)
            return (size_t)(dot - rest);
    }
    return strlen(rest);
}
