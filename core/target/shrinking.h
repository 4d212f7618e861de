/* How the targets whose code shrinks write down what a linker deleted. */
#ifndef SECMAP_TARGET_SHRINKING_H
#define SECMAP_TARGET_SHRINKING_H

#include "core/target/arch.h"

/* Goes through an input section and the output side by side. */
struct walk {
    deletion_list *deletions; /* null to keep no record */
    uint64_t input, output;
};

/* So many bytes of the input have become so many of the output, which may be more. */
static inline void walk_step(struct walk *walk, uint64_t from, uint64_t to)
{
    walk->input += from;
    walk->output += to;
    if (from != to && walk->deletions)
        vector_push(walk->deletions, (struct deletion){walk->input - 1, walk->input - walk->output});
}

/* Where only relocated fields shrink: where the one at that offset lies in the output. */
static inline uint64_t walk_output_offset(const struct walk *walk, uint64_t offset)
{
    return offset - walk->input + walk->output;
}

/* The field keeps its first `kept` bytes. False if it has fewer, or overlaps the last one. */
static inline bool walk_shorten(struct walk *walk, const struct relocated_section *section, uint64_t offset,
                                uint64_t length, uint64_t kept)
{
    if (offset < walk->input || !bytes_at(section->input, offset, length) || kept > length)
        return false;
    walk->output = walk_output_offset(walk, offset) + kept;
    walk->input = offset + length;
    if (kept < length)
        vector_push(walk->deletions, (struct deletion){offset + kept, walk->input - walk->output});
    return true;
}

#endif
