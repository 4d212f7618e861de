/* What a link does with hot and unlikely sections: the layouts that can be asked for, and those found. */
#ifndef SECMAP_ANALYZE_LAYOUT_H
#define SECMAP_ANALYZE_LAYOUT_H

#include "core/model/linkers.h"
#include "core/model/section_name.h"

/* Data and code each have a layout of their own. */
enum domain {
    DOMAIN_DATA,
    DOMAIN_TEXT,
    DOMAINS
};

enum layout {
    LAYOUT_NO_HOT, /* hot inputs in the plain section; unlikely ones in either */
    LAYOUT_MERGED, /* both in the plain section */
    LAYOUT_COLD,   /* hot inputs in the plain section; unlikely ones in their own */
    LAYOUT_SPLIT,  /* each in its own */
    LAYOUT_ANY,
    LAYOUTS
};

enum found_layout {
    FOUND_UNKNOWN,     /* there is no output, or no prefixed input could be followed */
    FOUND_NO_PREFIXES, /* in none of the files that were given */
    FOUND_MERGED,
    FOUND_COLD,
    FOUND_SPLIT,
    FOUND_MIXED,
    FOUND_LAYOUTS
};

extern const char *const domain_words[DOMAINS];
extern const char *const layout_words[LAYOUTS];
extern const char *const found_layout_words[FOUND_LAYOUTS];

enum found_layout layout_find(const struct link *link, enum domain domain);

/* For a format without variant sections: what lies between the first and the last input of a heat. */
struct gathering {
    uint64_t foreign_bytes; /* of plain inputs, and those of the other heat */
    uint64_t unknown_bytes;
};

struct gathering layout_gathering(const struct link *link, const struct output_section *output,
                                  enum prefix heat);

static inline enum domain domain_of(enum family family)
{
    return family_is_code(family) ? DOMAIN_TEXT : DOMAIN_DATA;
}

/* Whether layouts speak of it. */
static inline bool prefix_is_hotness(enum prefix prefix)
{
    return prefix == PREFIX_HOT || prefix_heat(prefix) == PREFIX_UNLIKELY;
}

/* Whether it can be checked only by following each input section into the output. */
static inline bool layout_follows_inputs(enum layout layout)
{
    return layout == LAYOUT_COLD || layout == LAYOUT_SPLIT;
}

static inline bool layout_allows(enum layout layout, enum prefix prefix)
{
    return layout == LAYOUT_SPLIT || layout == LAYOUT_ANY ||
           (prefix_heat(prefix) == PREFIX_UNLIKELY && layout != LAYOUT_MERGED);
}

static inline bool layout_requires(enum layout layout, enum prefix prefix)
{
    return (layout == LAYOUT_SPLIT && prefix == PREFIX_HOT) ||
           (layout_follows_inputs(layout) && prefix_heat(prefix) == PREFIX_UNLIKELY);
}

/* Whether `cold` and `split` give it variants. TLS, large and small sections stay whole. */
static inline bool family_has_variants(enum family family)
{
    return family == FAMILY_TEXT || family == FAMILY_RODATA || family == FAMILY_DATA_REL_RO ||
           family == FAMILY_DATA || family == FAMILY_BSS;
}

/* Whether the section has bytes of its own in a known output section. A folded one lies where its twin does.
 */
static inline bool section_reached_output(const struct input_section *section)
{
    return section->size && section->output != NO_ROW && section->fate != FATE_FOLDED &&
           section->fate != FATE_DISCARDED;
}

/* Whether it has bytes that may be in the output, and nothing says where. */
static inline bool section_is_unfollowed(const struct link *link, const struct input_section *section)
{
    return section->size && section->fate == FATE_UNKNOWN && section->output == NO_ROW &&
           section_is_listed(link, section);
}

/* Whether only its output section is known, where that does not show the layout. */
static inline bool section_lacks_needed_offset(const struct link *link, const struct input_section *section)
{
    return section->size && section->fate == FATE_UNKNOWN && section->output != NO_ROW &&
           !format_traits_of(link)->has_variant_sections;
}

/* Whether an input sits in a hot or unlikely output section that is not meant for it. */
static inline bool prefixes_cross(enum prefix input, enum prefix output)
{
    return prefix_is_hotness(output) && prefix_heat(input) != prefix_heat(output) &&
           (!input || prefix_is_hotness(input));
}

#endif
