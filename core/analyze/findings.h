/* What the gate has to say of a link. A zeroed list is empty. Names are borrowed from the link. */
#ifndef SECMAP_ANALYZE_FINDINGS_H
#define SECMAP_ANALYZE_FINDINGS_H

#include "core/model/link.h"

enum rule {
    RULE_HOT_LEAK,
    RULE_UNLIKELY_LEAK,
    RULE_MISPLACED,
    RULE_ORPHAN,
    RULE_RELRO_ESCAPE,
    RULE_BUDGET,
    RULE_PROFILE_MISMATCH,
    RULE_KEPT_DUPLICATES,
    RULE_UNMERGED_TAILS,
    RULE_SPLIT_POOLS,
    RULES
};

/* Gravest first. */
enum severity {
    SEVERITY_ERROR,
    SEVERITY_WARNING,
    SEVERITY_NOTE,
    SEVERITIES
};

/* Why an error or a warning was made a note. */
enum acceptance {
    ACCEPTED_NOT,
    ACCEPTED_BY_ALLOW,
    ACCEPTED_BY_BASELINE,
    ACCEPTANCES
};

extern const char *const rule_words[RULES];
extern const char *const severity_words[SEVERITIES];
extern const char *const acceptance_words[ACCEPTANCES];

/* An input section, a whole input, or only symbols. */
struct cause {
    uint32_t input;   /* the owner, or NO_ROW */
    uint32_t section; /* or NO_ROW */
    uint64_t bytes;
    uint32_t first_symbol, symbol_count; /* in the list's `symbols` */
    const char *part;   /* without an input, perhaps what the bytes are, such as "padding"; else null */
    const char *source; /* of a local symbol of the output: the file that it is listed under; else null */
};

struct finding {
    enum rule rule;
    enum severity severity;
    enum acceptance accepted;
    bool accepted_by_parts; /* --allow named each of its causes, and not its output section */
    const char *message;    /* what is wrong, as a compiler would put it, without `bytes` */
    const char *hint;       /* the likely fix, or null */
    const char *subject;    /* null, or what tells it from others of its rule and output, in any build */
    uint32_t output;        /* the output section, or NO_ROW */
    uint64_t bytes;         /* at stake, or 0 */
    uint32_t first_cause, cause_count;
};

struct findings {
    VECTOR(struct finding) list;
    VECTOR(struct cause) causes;
    VECTOR(const char *) symbols; /* raw names */
    struct arena arena;           /* for messages and hints */
};

/* Starts a finding without causes. Set `output`: 0 is a row. */
void findings_add(struct findings *findings, struct finding finding);
/* Adds a cause to the last finding, and a symbol to the last cause. */
void findings_add_cause(struct findings *findings, uint32_t input, uint32_t section, uint64_t bytes);
void findings_add_symbol(struct findings *findings, const char *name);
/* Adds a cause for bytes that no input owns. */
void findings_add_part(struct findings *findings, const char *part, uint64_t bytes);
/* Adds each owner's part of an input section as a cause, with the symbols in it, largest first. */
void findings_add_section(struct findings *findings, const struct link *link, uint32_t row);

/* Gravest first, and each finding's causes largest first. Ties keep their order. */
void findings_sort(struct findings *findings);
uint32_t findings_count(const struct findings *findings, enum severity severity);
void findings_free(struct findings *findings);

#endif
