/* What a link holds, in a form that can be held against another build: hashes that leave addresses out.
 * Saved reports hold these hashes. */
#ifndef SECMAP_MODEL_CONTENTS_H
#define SECMAP_MODEL_CONTENTS_H

#include <stdbool.h>
#include <stdint.h>

#include "core/base/vector.h"

enum {
    /* Raise it when the hashes are made in another way, so that saved ones are not held against them. */
    CONTENT_HASHING = 1
};

/* A function, a variable, or the bytes without a name between two of those. */
struct body {
    const char *name;      /* one of its symbols, or null */
    uint64_t offset, size; /* in `section`, or else in `output` */
    /* Of its bytes, and of what its references lead to. */
    uint64_t digest;
    /* The same under the other reading of what is in doubt: with numbers that only look like addresses taken
     * for numbers, and with strings in any order. Only if both differ has it surely changed. */
    uint64_t literal_digest;
    uint64_t source;  /* of a static that was read from the output: a hash of its source file's name */
    uint32_t section; /* the input section that it was read from, or NO_ROW if it was read from the output */
    uint32_t output;
    bool ends_in_padding; /* perhaps: its symbol has no size, so it reaches to the next */
    /* It changes along with others, as an exception table does, and is worth telling of only if none did. */
    bool is_derived;
};

typedef VECTOR(struct body) body_list;

struct contents {
    body_list bodies;
    /* Of the bytes that linkers order as they like: pools, the GOT and the PLT. If it is equal in two builds
     * of one layout, nothing has moved. */
    uint64_t arrangement;
    bool is_known;
};

/* One thing that the loader is told. */
struct header {
    const char *name, *value;
    uint64_t address; /* if the value is one, and is yet to be named */
    uint64_t digest;  /* of the value without noise; 0 if it is only a number that shifts with the sizes */
    uint64_t literal_digest;
};

#endif
