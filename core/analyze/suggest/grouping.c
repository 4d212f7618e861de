#include "core/analyze/suggest/grouping.h"

#include "core/base/text.h"

static bool ends_in_prefix(const char *name, enum prefix prefix)
{
    const struct section_name parsed = section_name_parse(name);
    return parsed.is_grouped || (!text_has_stem(parsed.rest, prefix_words[prefix]) &&
                                 text_ends_with(parsed.rest, prefix_words[prefix]));
}

struct labels labels_of(const struct link *link)
{
    struct labels labels = {0};
    vector_each (section, &link->sections) {
        if (!section->prefix || !section_is_listed(link, section))
            continue;
        labels.is_used[section->family][section->prefix] |= section->size && section->fate != FATE_DISCARDED;
        labels.ends_a_name[section->family][section->prefix] |=
            ends_in_prefix(section->name, section->prefix);
    }
    return labels;
}

const char *grouping_option(const struct output *output, enum family family, enum prefix prefix)
{
    const bool is_lld = output->linker == LINKER_LLD;
    if (family == FAMILY_TEXT)
        return is_lld || ((output->linker == LINKER_GOLD || output->linker == LINKER_MOLD) &&
                          prefix != PREFIX_SPLIT)
                   ? "-z keep-text-section-prefix"
                   : NULL;
    const bool groups_data = linker_is_at_least(output, LINKER_LLD, FIRST_LLD_THAT_GROUPS_DATA);
    return groups_data && family_has_variants(family) ? "-z keep-data-section-prefix" : NULL;
}

/* gcc's prefixes lack the last dot. In data such a name is as likely a variable's, so it must have been seen.
 */
static bool takes_dotless(const struct labels *labels, enum family family, enum prefix prefix)
{
    return family_is_code(family) || labels->ends_a_name[family][prefix];
}

const char *grouping_rule(struct arena *arena, const struct labels *labels, enum family family,
                          enum prefix prefix)
{
    static const char *const kinds[] = {"", ".str[0-9].*", ".cst[0-9]*"};
    const char *patterns = "";
    for (size_t i = 0; i < (family_has_pools(family) ? COUNT_OF(kinds) : 1); i++) {
        const char *stem =
            arena_format(arena, " .%s%s.%s", family_words[family], kinds[i], prefix_words[prefix]);
        patterns = arena_format(arena, "%s%s%s.*", patterns,
                                takes_dotless(labels, family, prefix) ? stem : "", stem);
    }
    return arena_format(arena, ".%s.%s : { *(%s) }", family_words[family], prefix_words[prefix],
                        patterns + 1);
}

const char *folding_rule(struct arena *arena, enum family family)
{
    const char *base = family_words[family];
    return arena_format(arena, ".%s : { *(.%s .%s.*) }", base, base, base);
}

bool rule_takes_look_alike(const struct labels *labels, const struct input_section *section)
{
    if (section->prefix || !section->family || !section->size || section->fate == FATE_DISCARDED)
        return false;
    const struct section_name name = section_name_parse(section->name);
    return prefix_is_hotness(name.prefix) &&
           (!ends_in_prefix(section->name, name.prefix) || takes_dotless(labels, name.family, name.prefix));
}
