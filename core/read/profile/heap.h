/* Reads the heap part of a profile. */
#ifndef SECMAP_READ_PROFILE_HEAP_H
#define SECMAP_READ_PROFILE_HEAP_H

#include "core/read/profile/profile.h"
#include "core/read/profile/stream.h"

/* The stream is on the value of HeapProfileRecords. */
void profile_read_heap(struct profile *profile, struct stream *stream);

#endif
