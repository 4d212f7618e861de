/* BOLT lays a program's code out anew, by its own profile. The functions that ran go to .text, between
 * __hot_start and __hot_end, and the others and the cold parts to .text.cold. What the linker wrote stays
 * behind as .bolt.org.text. */
#ifndef SECMAP_MODEL_BOLT_H
#define SECMAP_MODEL_BOLT_H

#include "core/model/link.h"
#include "core/model/section_name.h"

bool link_has_bolt_code(const struct link *link);

/* Gives BOLT's sections the prefixes that they stand for. */
void link_label_bolt_code(struct link *link);

static inline bool output_is_labelled_by_bolt(const struct output_section *section)
{
    return section->prefix && section->family == FAMILY_TEXT && !section_name_parse(section->name).prefix;
}

/* Whether BOLT made such a section. The prefixes of the inputs then no longer say where code lies. */
bool link_has_bolt_layout(const struct link *link);

#endif
