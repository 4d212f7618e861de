/* Where in the source the bytes of a link are defined. The link needs NEED_SOURCES. */
#ifndef SECMAP_MODEL_SOURCE_MAP_H
#define SECMAP_MODEL_SOURCE_MAP_H

#include "core/model/link.h"

/* The run that holds a place, or null if its source is not known. `section` is a row of the output's sections
 * or, in a link without an output, of the inputs'. */
const struct source_run *source_at(const struct link *link, uint32_t section, uint64_t offset);

/* The first run of that section which ends after the offset, or null. */
const struct source_run *source_from(const struct link *link, uint32_t section, uint64_t offset);

#endif
