/* Which variables the compiler would not label, whatever the profile says. */
/* An object does not record that the source chose a variable's section. The name shows it, since a compiler
 * only ever writes FAMILY, FAMILY.PREFIX. and either of those followed by the variable's name. */
#include "core/analyze/profile/gather.h"

#include "core/base/text.h"

static const char *after_stem(const char *text, const char *stem)
{
    return text_has_stem(text, stem) ? text + strlen(stem) : NULL;
}

static bool names_a_symbol(const struct link *link, const struct input_section *section, const char *rest)
{
    each_defined_symbol (row, link, section) {
        if (text_ends_with(rest, link->symbols.items[row].name))
            return true;
    }
    return false;
}

static bool compiler_chose_name(const struct link *link, const struct input_section *section)
{
    static const char *const plain_endings[] = {"",           ".hot.",  ".unlikely.", ".rel",
                                                ".rel.local", ".local", ".rel.ro",    ".rel.ro.local"};
    if (section->family == FAMILY_NONE)
        return false;
    const char *rest = after_stem(section->name + 1, family_words[section->family]);
    /* A private symbol, such as .L_MergedGlobals, may give the section its name. */
    if (!rest || (section->flags & FLAG_MERGE) || strstr(rest, "..L"))
        return true;
    for (size_t i = 0; i < COUNT_OF(plain_endings); i++)
        if (text_equals(rest, plain_endings[i]))
            return true;
    return names_a_symbol(link, section, rest);
}

enum exemption section_exemption(const struct link *link, const struct input_section *section)
{
    if (section->index == COMMON_INDEX && text_equals(section->name, "COMMON"))
        return EXEMPTION_COMMON;
    if ((section->flags & FLAG_CODE) || !compiler_chose_name(link, section))
        return EXEMPTION_EXPLICIT_SECTION;
    return EXEMPTION_NONE;
}

bool name_is_reserved(const char *name)
{
    return text_starts_with(name, "llvm.") || text_starts_with(name, "DW.ref.");
}
