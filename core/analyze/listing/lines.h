/* A body as lines of text, with what it refers to by name. */
#ifndef SECMAP_ANALYZE_LISTING_LINES_H
#define SECMAP_ANALYZE_LISTING_LINES_H

#include <stdint.h>

#include "core/place/bodies/reading.h"

struct line {
    uint64_t offset;
    uint64_t opcode; /* a hash of what the line does, without its operands */
    const char *text;
    /* A line that refers to another has that one's label between `text` and `ending`. */
    const char *ending;
    uint64_t target_offset;
    uint32_t label; /* from 1, if it is referred to */
};

typedef VECTOR(struct line) line_list;

/* The references must be in order. An input's references to the pc leave out what follows their field. */
void lines_of_code(struct arena *arena, const struct body_reading *reading, bool is_of_input,
                   line_list *lines);
void lines_of_data(struct arena *arena, const struct body_reading *reading, line_list *lines);

const char *referent_text(struct arena *arena, const struct referent *referent);
const char *hex_text(struct arena *arena, struct bytes bytes);

/* The longest common subsequence of two sequences, by Myers's algorithm. */
struct sequence {
    const uint64_t *keys;
    uint32_t count;
};

/* Sets partners[i] = base + j for each item i of `a` that stands for item j of `b`. Sequences that are very
 * unlike are aligned in windows, which keeps the cost linear, and may miss matches. */
void align_sequences(struct sequence a, struct sequence b, uint32_t base, uint32_t *partners);

#endif
