/* Where a subject came from, where it went, on what evidence, and what keeps it. */
#ifndef SECMAP_ANALYZE_WHY_EXPLAIN_H
#define SECMAP_ANALYZE_WHY_EXPLAIN_H

#include "core/analyze/strings/pieces.h"
#include "core/analyze/why/graph.h"
#include "core/analyze/why/subject.h"
#include "core/model/request.h"

/* What the link should have been loaded with. With less, an explanation says less. */
#define WHY_NEEDS                                                                                            \
    (NEED_OUTPUT_SYMBOLS | NEED_OUTPUT_POOLS | NEED_DEBUG_OWNERS | NEED_REFERENCES | NEED_BYTES |            \
     NEED_SOURCES)

/* A section that refers to the subject, or a step of a chain. */
struct hop {
    uint32_t section;
    /* The named symbol that is referred to, or NO_ROW: a referrer's target, or what the step before uses. */
    uint32_t symbol;
    bool is_twin;     /* the step before was folded onto this one */
    bool is_indirect; /* a referrer that means, or may mean, another part of the subject's section */
};

typedef VECTOR(struct hop) hop_list;

/* A row that does not apply, or is not known, is NO_ROW. Sentences have no capital and no full stop. */
struct explanation {
    enum topic topic;
    const char *name; /* a raw symbol, an address in hex, a section's name, or a string's text */
    uint64_t size;
    const struct symbol *symbol; /* the subject, or the one that covers it; may be null */
    uint64_t symbol_offset;      /* of the subject, in that symbol */

    uint32_t section; /* the input section that holds it */
    uint32_t owner;   /* of the subject's part of that section */
    uint32_t pool, piece;
    const char *text;   /* of the piece, or null */
    enum prefix prefix; /* of the input section; without one, the one that all owners have; without those, the
                           output's */
    owner_list owners;  /* of the piece; of an undefined symbol, the objects that use it, without a section */

    uint32_t output;
    uint64_t offset; /* in `output`, if `located` */
    bool located;
    enum fate fate;
    enum reason reason;
    enum evidence evidence;
    const char *outcome; /* where it went, or why it is gone */
    const char *grounds; /* the evidence in words, or null */

    hop_list referrers; /* those that name the symbol come first */
    hop_list chain;     /* from a root to `section`, or to the piece's nearest referrer */
    enum root_kind root;
    const char *kept_because; /* what `chain` starts from, or why a kept section has none; may be null */

    uint64_t retained_bytes;     /* that would go with it, its own among them; or RETAINED_UNKNOWN */
    struct keyed_range retained; /* see sections_retained_by() */
    const char *retained_doubt;  /* why that is unknown, where the limit does not say; may be null */

    const struct source_run *source; /* or null */
    const char *source_symbol;       /* the other name under which the source defines its bytes, or null */

    const char *limit; /* a whole sentence on what these files cannot tell and what would, or null */
    struct arena arena;
};

/* Fills an explanation, in time that depends on the subject's own section, referrers and owners. */
void explain(struct explanation *explanation, const struct link_graph *graph, struct subject subject);
void explanation_free(struct explanation *explanation);

/* The function or variable that fills a section, or NO_ROW. */
uint32_t section_sole_symbol(const struct link *link, uint32_t section);

/* Finds what a user's word means in a link. */

/* Fills an empty list with every subject that `what` names, those that reached the output first. With TOPICS
 * it tries each topic, and debug strings and text outside the pools only if nothing else matches. With no
 * match, the error suggests near ones. */
bool subjects_find(subject_list *found, const struct link *link, const char *what, enum topic topic,
                   struct error *error);

#endif
