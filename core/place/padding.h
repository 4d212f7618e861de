/* Tells the bytes that linkers put between sections from those of a section. */
#ifndef SECMAP_PLACE_PADDING_H
#define SECMAP_PLACE_PADDING_H

#include "core/model/link.h"

/* Zeros or, in code, the target's nops and traps. No bytes at all count as fill. */
bool bytes_are_fill(const struct link *link, struct bytes bytes, bool is_code);

/* Whether the stretch is fill, and no longer than it takes to reach a multiple of `alignment`. */
bool is_padding(const struct link *link, const struct output_section *output, uint64_t start, uint64_t end, uint64_t alignment);

/* The most that may explain padding ahead of `next`, which is null at the section's end. An empty input
 * section leaves nothing but its alignment, so any fill may be padding; zeros that take no room in the file
 * are as likely a variable. */
uint64_t padding_alignment(const struct output_section *output, const struct input_section *next);

/* The first offset from `offset` on at which the section would be aligned. */
static inline uint64_t aligned_offset(const struct output_section *output, uint64_t offset, uint64_t alignment)
{
    return align_up(output->address + offset, alignment) - output->address;
}

#endif
