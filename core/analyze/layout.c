#include "core/analyze/layout.h"

#include "core/analyze/lacking_inputs.h"
#include "core/model/bolt.h"

const char *const domain_words[DOMAINS] = {"data", "text"};
const char *const layout_words[LAYOUTS] = {"no-hot", "merged", "cold", "split", "any"};
const char *const found_layout_words[FOUND_LAYOUTS] = {"unknown", "no prefixes", "merged",
                                                       "cold",    "split",       "mixed"};

struct survey {
    bool kept[PREFIXES], merged[PREFIXES];
    bool crossed, unfollowed, any_followed;
};

static void survey_section(struct survey *survey, const struct link *link,
                           const struct input_section *section)
{
    const bool has_hotness = prefix_is_hotness(section->prefix);
    survey->unfollowed |= has_hotness && section_is_unfollowed(link, section);
    if (!section_reached_output(section))
        return;
    const enum prefix reached = link->output_sections.items[section->output].prefix;
    survey->any_followed |= has_hotness;
    survey->crossed |= prefixes_cross(section->prefix, reached);
    survey->merged[prefix_heat(section->prefix)] |=
        prefix_heat(reached) != prefix_heat(section->prefix) && family_has_variants(section->family);
}

enum found_layout layout_find(const struct link *link, enum domain domain)
{
    if (domain == DOMAIN_TEXT && link_has_bolt_layout(link))
        return FOUND_SPLIT;
    struct survey survey = {0};
    vector_each (section, &link->output_sections)
        survey.kept[prefix_heat(section->prefix)] |= domain_of(section->family) == domain;
    vector_each (section, &link->sections)
        if (section->family && domain_of(section->family) == domain)
            survey_section(&survey, link, section);

    if (survey.crossed || (survey.kept[PREFIX_UNLIKELY] && survey.merged[PREFIX_UNLIKELY]))
        return FOUND_MIXED;
    if (survey.kept[PREFIX_HOT])
        return survey.merged[PREFIX_HOT] || survey.merged[PREFIX_UNLIKELY] ? FOUND_MIXED : FOUND_SPLIT;
    if (survey.kept[PREFIX_UNLIKELY])
        return FOUND_COLD;
    if (survey.any_followed)
        return FOUND_MERGED;
    return survey.unfollowed || (link->inputs.count && lacking_inputs(link)) ? FOUND_UNKNOWN
                                                                             : FOUND_NO_PREFIXES;
}
