/* Splits a merge section into pieces: constants of `entsize` bytes, or strings that end in a character of
 * `entsize` zero bytes. */
#ifndef SECMAP_PLACE_POOLS_SPLIT_H
#define SECMAP_PLACE_POOLS_SPLIT_H

#include "core/base/hash.h"
#include "core/model/link.h"

/* Fill in the first three. */
struct splitter {
    struct bytes bytes;
    uint32_t entsize;
    bool is_strings;
    uint64_t at; /* the end of the last whole piece */
};

/* Writes the ends of the next pieces, at most `capacity`, and returns how many. At 0 the rest from `at`, if
 * any, is no whole piece. */
uint32_t splitter_next(struct splitter *splitter, uint64_t *ends, uint32_t capacity);

enum {
    PIECES_AT_ONCE = 32
};

/* The same for the next PIECES_AT_ONCE, as keys of a text table. */
uint32_t splitter_next_keys(struct splitter *splitter, struct text_key *keys);

/* The size of the first piece, or of all the bytes if it does not end in them. */
uint64_t first_piece_size(struct bytes bytes, uint32_t entsize, bool is_strings);

/* The piece of a merge section that holds the byte at `offset`, or the unterminated rest. Its data is null if
 * there is none. It is measured unless it is `last`, so offsets that come in order cost one pass over the
 * section. */
struct bytes piece_around(const struct input_section *section, uint64_t offset, struct bytes last);

#endif
