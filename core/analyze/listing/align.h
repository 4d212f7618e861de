/* The longest common subsequence of two sequences, by Myers's algorithm. */
#ifndef SECMAP_ANALYZE_LISTING_ALIGN_H
#define SECMAP_ANALYZE_LISTING_ALIGN_H

#include <stdint.h>

struct sequence {
    const uint64_t *keys;
    uint32_t count;
};

/* Sets partners[i] = base + j for each item i of `a` that stands for item j of `b`. Sequences that are very
 * unlike are aligned in windows, which keeps the cost linear, and may miss matches. */
void align_sequences(struct sequence a, struct sequence b, uint32_t base, uint32_t *partners);

#endif
