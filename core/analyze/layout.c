#include "core/analyze/layout.h"

#include "core/analyze/lacking_inputs.h"
#include "core/model/bolt.h"

const char *const domain_words[DOMAINS] = {"data", "text"};
const char *const layout_words[LAYOUTS] = {"no-hot", "merged", "cold", "split", "any"};
const char *const found_layout_words[FOUND_LAYOUTS] = {"unknown", "no prefixes", "merged",
                                                       "cold",    "split",       "mixed"};

struct survey {
    bool kept[PREFIXES], merged[PREFIXES];
    bool crossed, unfollowed, any_followed, is_unsure;
};

static void survey_section(struct survey *survey, const struct link *link,
                           const struct input_section *section)
{
    const bool has_hotness = prefix_is_hotness(section->prefix);
    survey->unfollowed |= has_hotness && section_is_unfollowed(link, section);
    if (!section_reached_output(section))
        return;
    survey->is_unsure |= has_hotness && section_lacks_needed_offset(link, section);
    const enum prefix reached = link->output_sections.items[section->output].prefix;
    survey->any_followed |= has_hotness;
    survey->crossed |= prefixes_cross(section->prefix, reached);
    survey->merged[prefix_heat(section->prefix)] |=
        prefix_heat(reached) != prefix_heat(section->prefix) && family_has_variants(section->family);
}

struct gathering layout_gathering(const struct link *link, const struct output_section *output,
                                  enum prefix heat)
{
    struct gathering between = {0};
    struct gathering since_first = {0};
    bool has_begun = false;
    for (uint32_t at = output->first_span; at < output->first_span + output->span_count; at++) {
        const struct span *span = &link->spans.items[at];
        const enum prefix prefix =
            span->kind == SPAN_INPUT ? link->sections.items[span->row].prefix : PREFIX_NONE;
        if (prefix_heat(prefix) == heat) {
            has_begun = true;
            between = since_first;
        } else if (has_begun && span->kind == SPAN_UNKNOWN) {
            since_first.unknown_bytes += span->size;
        } else if (has_begun && span->kind == SPAN_INPUT && prefixes_cross(prefix, heat)) {
            since_first.foreign_bytes += span->size;
        }
    }
    return between;
}

/* A heat whose inputs lie together counts as kept. */
static void survey_gatherings(struct survey *survey, const struct link *link, enum domain domain)
{
    for (enum prefix heat = PREFIX_HOT; heat <= PREFIX_UNLIKELY; heat++) {
        bool is_scattered = false;
        vector_each (output, &link->output_sections) {
            const struct gathering between = domain_of(output->family) == domain
                                                 ? layout_gathering(link, output, heat)
                                                 : (struct gathering){0};
            is_scattered |= between.foreign_bytes > 0;
            survey->is_unsure |= between.unknown_bytes && !between.foreign_bytes;
        }
        survey->kept[heat] |= survey->merged[heat] && !is_scattered;
        survey->merged[heat] &= is_scattered;
    }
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
    if (!format_traits_of(link)->has_variant_sections)
        survey_gatherings(&survey, link, domain);

    if (survey.is_unsure)
        return FOUND_UNKNOWN;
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
