#include "core/model/section_name.h"

#include "core/base/text.h"
#include "core/base/vector.h"

/* Mach-O's names are a segment and a section, and have no prefixes. */
static const struct fixed_name {
    const char *name;
    enum family family;
    const char *output; /* or null for its own name */
} fixed_names[] = {
    {"__TEXT,__text", FAMILY_TEXT, NULL},
    {"__TEXT,__StaticInit", FAMILY_TEXT, "__TEXT,__text"},
    {"__TEXT,__const", FAMILY_RODATA, NULL},
    {"__TEXT,__cstring", FAMILY_RODATA, NULL},
    {"__TEXT,__literal4", FAMILY_RODATA, "__TEXT,__literals"},
    {"__TEXT,__literal8", FAMILY_RODATA, "__TEXT,__literals"},
    {"__TEXT,__literal16", FAMILY_RODATA, "__TEXT,__literals"},
    {"__TEXT,__literals", FAMILY_RODATA, NULL},
    {"__DATA,__const", FAMILY_DATA_REL_RO, "__DATA_CONST,__const"},
    {"__DATA_CONST,__const", FAMILY_DATA_REL_RO, NULL},
    {"__DATA,__data", FAMILY_DATA, NULL},
    {"__DATA,__bss", FAMILY_BSS, NULL},
    {"__DATA,__common", FAMILY_BSS, NULL},
    {"__DATA,__thread_data", FAMILY_TDATA, NULL},
    {"__DATA,__thread_bss", FAMILY_TBSS, NULL},
    {"__DATA,__mod_init_func", FAMILY_NONE, "__DATA_CONST,__mod_init_func"},
    {"__DATA,__mod_term_func", FAMILY_NONE, "__DATA_CONST,__mod_term_func"},
    {"__DATA,__cfstring", FAMILY_NONE, "__DATA_CONST,__cfstring"},
    {"__LD,__compact_unwind", FAMILY_NONE, "__TEXT,__unwind_info"},
};

static struct fixed_name find_fixed_name(const char *name)
{
    for (size_t i = 0; name[0] == '_' && i < COUNT_OF(fixed_names); i++)
        if (text_equals(name, fixed_names[i].name))
            return fixed_names[i];
    return (struct fixed_name){0};
}

const char *section_name_renamed(const char *name)
{
    return find_fixed_name(name).output;
}

bool section_name_is_eh_frame(const char *name)
{
    return text_equals(name, ".eh_frame") || text_equals(name, "__TEXT,__eh_frame");
}

bool section_name_is_compact_unwind(const char *name)
{
    return text_equals(name, "__LD,__compact_unwind");
}

/* What follows `word` and its dot or other separator, or null if the text starts otherwise. */
static const char *after_word(const char *text, const char *word, char separator)
{
    while (*word && *text == *word) {
        text++;
        word++;
    }
    if (*word || (*text && *text != '.' && *text != separator))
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

static enum prefix leading_prefix(const char *text, enum family family, char separator)
{
    const unsigned last = family_is_code(family) ? PREFIXES - 1 : PREFIX_UNLIKELY;
    for (unsigned prefix = PREFIX_HOT; prefix <= last; prefix++)
        if (after_word(text, prefix_words[prefix], separator))
            return prefix;
    return PREFIX_NONE;
}

static struct section_name parse_rest(enum family family, const char *rest)
{
    const char *pool_end = family_has_pools(family) ? after_pool_kind(rest) : NULL;
    const enum prefix prefix = leading_prefix(pool_end && *pool_end == '.' ? pool_end + 1 : rest, family,
                                              rest[-1] == '$' ? '$' : '.');
    return (struct section_name){family, prefix, rest,
                                 prefix ? text_equals(rest, prefix_words[prefix]) : !*rest};
}

struct section_name section_name_parse(const char *name)
{
    /* data.rel.ro is listed before data, so the longer one wins. */
    for (unsigned family = FAMILY_NONE + 1; name[0] == '.' && family < FAMILIES; family++) {
        const char *rest = after_word(name + 1, family_words[family], '$');
        if (!rest && family == FAMILY_RODATA)
            rest = after_word(name + 1, "rdata", '$');
        if (rest)
            return parse_rest(family, rest);
    }
    const enum family family = find_fixed_name(name).family;
    return (struct section_name){.family = family, .rest = "", .is_grouped = family};
}

enum prefix section_name_cut_prefix(const char *name)
{
    const struct section_name parsed = section_name_parse(name);
    const bool may_be_cut = strlen(name) == PE_NAME_LENGTH && parsed.family && *parsed.rest && !parsed.prefix;
    for (unsigned prefix = PREFIX_HOT; may_be_cut && prefix <= PREFIX_UNLIKELY; prefix++)
        if (text_starts_with(prefix_words[prefix], parsed.rest))
            return prefix;
    return PREFIX_NONE;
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
