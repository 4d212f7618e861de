/* The dimensions that come from debug info. */
#ifndef SECMAP_ANALYZE_SIZE_SOURCE_KEYS_H
#define SECMAP_ANALYZE_SIZE_SOURCE_KEYS_H

#include "core/analyze/rollup/rollup.h"

dimension_key source_key, directory_key;

/* How many bytes from that location have one source, or none. */
uint64_t bytes_of_one_source(const struct link *link, uint64_t location);

/* As size_obstacle(). */
const char *source_obstacle(const struct link *link);

#endif
