/* Gives sections their family and prefix, and tells a real label from a look-alike. */
#ifndef SECMAP_MODEL_HOTNESS_H
#define SECMAP_MODEL_HOTNESS_H

#include "core/model/link.h"

/* Whether the name alone looks prefixed. */
bool section_name_has_prefix(const char *name);

/* Needs the inputs' sections and symbols. */
void link_label_inputs(struct link *link, unsigned jobs);

/* Needs the placements too: an output section is a look-alike when all that it holds is. */
void link_label_outputs(struct link *link);

#endif
