/* An index of what the *originals* define: the inputs that hold bytecode. */
#ifndef SECMAP_PLACE_ORIGINS_ORIGINALS_H
#define SECMAP_PLACE_ORIGINS_ORIGINALS_H

#include "core/base/hash.h"
#include "core/model/origin.h"
#include "core/read/bytecode/bytecode.h"

enum text_scope {
    SCOPE_NAME,
    SCOPE_STRING
};

struct definition {
    uint32_t input;
    uint32_t next; /* of the same list */
    enum bytecode_item item;
};

/* A name or a string, with two lists of definitions. */
struct defined_text {
    uint32_t globals, statics;
    uint32_t winner;       /* see originals_winner() */
    unsigned winner_round; /* in which that was worked out */
};

struct originals {
    struct link *link;
    struct text_table by_text;
    VECTOR(struct defined_text) texts;
    VECTOR(struct definition) definitions;
    struct number_table by_text_and_input; /* rows of `definitions` */
    unsigned round;                        /* raise it after finding that more originals were linked */
    bool are_all_read;
    struct arena arena;
};

/* Before reading: identifiers and strings are many, so only those that were asked for are kept. */
void originals_ask_for(struct originals *originals, enum text_scope scope, const void *text, size_t size);
/* This also gives each original its `source`. */
void originals_read(struct originals *originals, unsigned jobs);
void originals_free(struct originals *originals);

/* A row of `texts`, or NO_ROW. */
static inline uint32_t originals_find(const struct originals *originals, enum text_scope scope,
                                      const void *text, size_t size)
{
    return text_table_find(&originals->by_text, scope, text, size);
}

/* What the input does with that text: ITEM_UNDEFINED if nothing. `text` may be NO_ROW. */
enum bytecode_item originals_item(const struct originals *originals, uint32_t text, uint32_t input);
/* The original whose global definition the linker chose, or NO_ROW if that cannot be told. */
uint32_t originals_winner(struct originals *originals, uint32_t text);

// NOLINTBEGIN(bugprone-macro-parentheses): `definition` is declared
#define each_in_list(definition, originals, first)                                                           \
    for (const struct definition *definition = definition_at(originals, first); definition;                  \
         definition = definition_at(originals, definition->next))
// NOLINTEND(bugprone-macro-parentheses)

static inline const struct definition *definition_at(const struct originals *originals, uint32_t row)
{
    return row == NO_ROW ? NULL : &originals->definitions.items[row];
}

#endif
