/* The headers that take more than reading. */
#ifndef SECMAP_PLACE_BODIES_NAMED_HEADERS_H
#define SECMAP_PLACE_BODIES_NAMED_HEADERS_H

#include "core/place/bodies/output_source.h"

/* Names the addresses among the headers, and adds the constructors and the attributes of sections. */
void headers_of_output(struct link *link, const struct output_source *source);
/* Without an output: what the objects tell the linker beside their bytes. */
void headers_of_inputs(struct link *link);

#endif
