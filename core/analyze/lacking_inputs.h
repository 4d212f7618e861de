/* Whether the objects at hand show the whole link. */
#ifndef SECMAP_ANALYZE_LACKING_INPUTS_H
#define SECMAP_ANALYZE_LACKING_INPUTS_H

#include "core/model/link.h"

/* For a link that has inputs: a sentence on which of them are lacking and what to give, or null. */
const char *lacking_inputs(const struct link *link);

#endif
