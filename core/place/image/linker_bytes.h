/* What a linker wrote among the inputs' bytes: the link's `linker_ranges`, and the thunks of imports. */
#ifndef SECMAP_PLACE_IMAGE_LINKER_BYTES_H
#define SECMAP_PLACE_IMAGE_LINKER_BYTES_H

#include "core/place/image/image.h"
#include "core/place/pools/stretch.h"

/* The first such stretch between two locations of one section, cut to fit; an empty one at `end` if there is
 * none. Code is not decoded, so a thunk is found only behind fill. A function may look like one, and an
 * import library may have brought a range: ask only of bytes that no input explains. */
struct stretch next_linker_bytes(const struct image *image, uint64_t start, uint64_t end);
bool is_linker_byte(const struct image *image, uint64_t location);

#endif
