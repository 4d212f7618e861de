/* The symbols of one side that may have changed, in one form whether an input or the output gave them. */
#ifndef SECMAP_ANALYZE_DIFF_SYMBOL_LIST_H
#define SECMAP_ANALYZE_DIFF_SYMBOL_LIST_H

#include "core/analyze/diff/comparison.h"

enum symbol_source {
    FROM_INPUTS,          /* of the sections that were linked: they know their owner and prefix */
    FROM_INPUTS_AND_REST, /* and from .symtab, what lies outside those sections */
    FROM_SYMBOL_TABLE,
    FROM_EXPORTS
};

struct listed_symbol {
    const char *name;
    uint64_t identity;
    uint64_t size;
    uint64_t scope;    /* its file, which tells statics of one name apart */
    uint64_t location; /* equal for names of the same bytes */
    uint32_t group, owner;
    enum prefix prefix;
    bool prefix_known;
    bool local;
    bool after_lto, lacks_origin;
    bool doubtful;   /* whether it is in the output is not known */
    bool weightless; /* folded or merged: its bytes count elsewhere */
};

typedef VECTOR(struct listed_symbol) symbol_list;

void list_symbols(struct comparison *comparison, enum diff_side side, enum symbol_source source,
                  symbol_list *list);

#endif
