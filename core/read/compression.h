/* Compressed sections. Any thread may call these. */
#ifndef SECMAP_READ_COMPRESSION_H
#define SECMAP_READ_COMPRESSION_H

#include "core/model/link.h"

/* Unpacks `stream` into `to`. False unless it is sound and gives exactly `size` bytes. */
bool decompress(enum compression compression, struct bytes stream, uint8_t *to, uint64_t size);

typedef VECTOR(uint8_t) byte_list;

/* Unpacks a zstd or zlib stream that states no size, in place of what the list holds. False if it is unsound
 * or grows out of all proportion. */
bool decompress_unsized(struct bytes stream, byte_list *to);

/* Whether it is safe to allocate the size that a header claims. A claim out of all proportion to the stream
 * is tested by unpacking it to nowhere. */
bool compressed_size_is_plausible(enum compression compression, struct bytes stream, uint64_t size);

#endif
