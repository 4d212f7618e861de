/* Something in a link that can be explained. */
#ifndef SECMAP_ANALYZE_WHY_SUBJECT_H
#define SECMAP_ANALYZE_WHY_SUBJECT_H

#include "core/model/link.h"

enum subject_kind {
    SUBJECT_SYMBOL,        /* `row` of the inputs' symbols; if it is undefined, it stands for all such uses */
    SUBJECT_OUTPUT_SYMBOL, /* `row` of the output's symbols */
    SUBJECT_SECTION,       /* `row` of the input sections */
    SUBJECT_OUTPUT_SECTION, /* `row` of the output sections */
    SUBJECT_PIECE,          /* `row` of the pieces, in `pool` */
    SUBJECT_ADDRESS,        /* `offset` in the output section `row` */
    SUBJECT_LOAD_ADDRESS,   /* the same in its load image */
    SUBJECT_TEXT,           /* a string outside any pool, at `offset` in the input section `row` */
    SUBJECT_OUTPUT_TEXT     /* the same in the output section `row` */
};

struct subject {
    enum subject_kind kind;
    uint32_t row, pool;
    uint64_t offset;
};

/* The subjects as a user knows them. */
enum topic {
    TOPIC_SYMBOL,
    TOPIC_ADDRESS,
    TOPIC_SECTION,
    TOPIC_STRING,
    TOPICS
};

extern const char *const topic_words[TOPICS];

enum topic subject_topic(struct subject subject);

/* Of an input's symbol, or of the output's. */
static inline struct subject subject_of_symbol(const struct link *link, const struct symbol *symbol)
{
    const uintptr_t row = ((uintptr_t)symbol - (uintptr_t)link->symbols.items) / sizeof *symbol;
    return row < link->symbols.count
               ? (struct subject){.kind = SUBJECT_SYMBOL, .row = (uint32_t)row}
               : (struct subject){.kind = SUBJECT_OUTPUT_SYMBOL,
                                  .row = (uint32_t)(symbol - link->output_symbols.items)};
}

typedef VECTOR(struct subject) subject_list;

#endif
