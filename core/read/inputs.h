/* Parses the gathered objects into the link's inputs, sections and symbols. */
#ifndef SECMAP_READ_INPUTS_H
#define SECMAP_READ_INPUTS_H

#include "core/read/sources.h"

/* Needs the output, if there is one. Sets the `row` of each source. */
bool inputs_read(struct sources *sources);

#endif
