/* The rows that describe FLAG_MERGE. A linker splits such sections into pieces, strings or constants, and
 * stores each distinct piece once in a pool. With tail merging, "b\0" is stored as the end of "ab\0". */
#ifndef SECMAP_MODEL_POOL_H
#define SECMAP_MODEL_POOL_H

#include <stdbool.h>
#include <stdint.h>

#include "core/model/terms.h"

/* input_bytes - dropped_bytes - duplicate_bytes - tail_bytes + added_bytes = output_bytes */
struct pool_figures {
    uint64_t input_pieces, input_bytes;   /* with terminators */
    uint64_t unique_pieces, unique_bytes; /* the distinct ones among those */
    uint64_t dropped_bytes;               /* every copy of pieces that are not in the output */
    uint64_t duplicate_bytes;             /* copies that were not stored again */
    uint64_t tail_bytes;                  /* pieces stored as the end of another */
    uint64_t added_bytes;                 /* padding, and the linker's own strings */
    uint64_t output_bytes;
};

enum pool_basis {
    POOL_OBSERVED,  /* read from the output and the inputs */
    POOL_PREDICTED, /* inputs alone: what merging of equal pieces would give */
    /* The output alone: a section that is flagged as merged. Only output_bytes is known, and the pieces are
     * those that it stores. */
    POOL_OUTPUT_ONLY,
    POOL_BASES
};

struct pool {
    const char *name; /* of its output section; when predicted, of the one that it would join */
    uint32_t output;  /* NO_ROW when predicted */
    uint32_t entsize;
    uint64_t alignment;
    uint64_t offset, end; /* its extent in the output section; GNU ld puts other sections in between */
    bool is_strings;
    bool allocated;
    enum pool_basis basis;
    struct pool_figures figures;
    uint64_t repeated_bytes;      /* copies that the linker stored again, as lld -O0 does */
    uint64_t possible_tail_bytes; /* what tail merging would save on top */
    uint32_t first_piece, piece_count;
    /* Sorted by piece, then by section. A pool that is not allocated has them only with NEED_DEBUG_OWNERS. */
    uint32_t first_copy, copy_count;
};

enum piece_fate {
    PIECE_STORED,
    PIECE_TAIL,
    PIECE_DROPPED,
    PIECE_FATES
};

extern const char *const pool_basis_words[POOL_BASES];
extern const char *const piece_fate_words[PIECE_FATES];

/* A distinct piece of one pool. */
struct piece {
    const uint8_t *data;
    uint64_t offset; /* in the pool's output section, unless dropped or predicted */
    uint32_t size;   /* with its terminator */
    uint32_t copies; /* in the inputs */
    uint32_t times_stored;
    enum piece_fate fate;
};

/* One occurrence of a piece in an input section. */
struct piece_copy {
    uint32_t piece, section;
};

#endif
