/* Compressed sections. Any thread may call these. */
#ifndef SECMAP_READ_COMPRESSION_H
#define SECMAP_READ_COMPRESSION_H

#include "core/model/link.h"

/* Unpacks `stream` into `to`. False unless it is sound and gives exactly `size` bytes. */
bool decompress(enum compression compression, struct bytes stream, uint8_t *to, uint64_t size);

/* Whether it is safe to allocate the size that a header claims. A claim out of all proportion to the stream
 * is tested by unpacking it to nowhere. */
bool compressed_size_is_plausible(enum compression compression, struct bytes stream, uint64_t size);

#endif
