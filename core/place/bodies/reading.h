/* A body as its bytes without any address, and its references. */
#ifndef SECMAP_PLACE_BODIES_READING_H
#define SECMAP_PLACE_BODIES_READING_H

#include "core/target/operands/operands.h"

enum referent_kind {
    REFERENT_SELF,
    REFERENT_NAME,     /* a symbol; or a section, for bytes that have none and are not constant */
    REFERENT_TEXT,     /* a string */
    REFERENT_CONSTANT, /* known by its bytes, and by what they refer to */
};

/* What a reference leads to. */
struct referent {
    enum referent_kind kind;
    uint64_t key;      /* equal for the same thing in two builds */
    uint64_t offset;   /* from its start */
    uint64_t location; /* of a constant whose key is yet to be found */
    const char *name;
    struct bytes bytes; /* of text, and of a constant without references */
};

struct body_reference {
    struct referent referent;
    uint64_t offset; /* of the field */
    uint64_t number; /* what the field held, if it may be no address */
    uint32_t type;   /* of its relocation; 0 for a plain address or distance */
    uint8_t size;
    bool is_guess;
};

/* A zeroed reading is empty. */
struct body_reading {
    VECTOR(uint8_t) bytes, modes;
    VECTOR(struct body_reference) references; /* by offset, from body_reader_read() */
    operand_list operands;
    struct code code; /* the bytes, for a decoder */
    struct bytes original;
    bool is_code, big_endian;
    bool is_opaque; /* code that may hold addresses, of a machine without a decoder */
    bool wants_all; /* also the branches that stay inside, which a hash has no need of */
};

void body_reading_free(struct body_reading *reading);

/* UTF-8 without control characters, and NULs. */
bool bytes_are_text(struct bytes bytes);

enum likeness {
    LIKENESS_SAME,
    LIKENESS_UNSURE,
    LIKENESS_CHANGED
};

/* Of two readings of one size. Unlike their digests, it weighs each number that may be an address by itself.
 */
enum likeness readings_compare(const struct body_reading *a, const struct body_reading *b);

#endif
