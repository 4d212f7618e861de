/* Compressed sections. Any thread may call these. */
#ifndef SECMAP_READ_COMPRESSION_H
#define SECMAP_READ_COMPRESSION_H

#include "core/model/link.h"

/* Unpacks `stream` into `to`. False unless it is sound and gives exactly `size` bytes. */
bool decompress(enum compression compression, struct bytes stream, uint8_t *to, uint64_t size);

#endif
