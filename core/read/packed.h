/* Whole files that are compressed with xz, zstd or gzip, as distributions install kernel modules. */
#ifndef SECMAP_READ_PACKED_H
#define SECMAP_READ_PACKED_H

#include "core/model/link.h"

/* The first bytes will do. */
bool file_is_packed(struct bytes file);

/* Puts the contents, which last as long as the link, in the place of such a file. Any other stays as it is.
 */
bool file_unpack(struct link *link, const char *path, struct bytes *file, struct error *error);

/* Unpacks up to `size` bytes from the start of such a file, and returns how many. */
size_t file_unpack_head(struct bytes file, uint8_t *to, size_t size);

#endif
