/* Tells the bytes that linkers put between sections from those of a section. */
#ifndef SECMAP_PLACE_IMAGE_PADDING_H
#define SECMAP_PLACE_IMAGE_PADDING_H

#include "core/place/image/image.h"

/* Zeros or, in code, the target's nops and traps. No bytes at all count as fill. */
bool bytes_are_fill(const struct link *link, struct bytes bytes, bool is_code);

/* The same of the output's bytes from location to location. A pointer that the loader fills in is no fill. */
bool is_fill(const struct image *image, uint64_t start, uint64_t end);

/* Whether they are fill, and no more than it takes to reach a multiple of `alignment`. */
bool is_padding(const struct image *image, uint64_t start, uint64_t end, uint64_t alignment);

/* The most that may explain padding ahead of `next`, which is null at the section's end. An empty input
 * section leaves nothing but its alignment, so any fill may be padding; zeros that take no room in the file
 * are as likely a variable. */
uint64_t padding_alignment(const struct output_section *output, const struct input_section *next);

/* The first location from this one on whose address is aligned. */
static inline uint64_t aligned_location(const struct image *image, uint64_t location, uint64_t alignment)
{
    return location_after(location, -image_address(image, location) & (alignment - 1));
}

#endif
