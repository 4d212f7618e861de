/* A hash of each section's bytes without its relocated fields: what stays the same when code only moves. */
#ifndef SECMAP_PLACE_DIGESTS_H
#define SECMAP_PLACE_DIGESTS_H

#include "core/model/link.h"

void digests_compute(struct link *link, unsigned jobs);

#endif
