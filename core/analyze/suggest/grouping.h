/* The ways to give prefixed sections an output section of their own. What linkers do with prefixes:
 *
 *   - All fold X.hot.* into X for the common families, unless a full SECTIONS script leaves the name
 *     unmatched. None has a rule for .ltext.*, and some have none for the other large and small families.
 *   - -z keep-text-section-prefix keeps those of code in lld, gold and mold, but only lld keeps .text.split.
 *     GNU ld ignores the option.
 *   - -z keep-data-section-prefix groups data from lld 24 on. In lld 22 it only lets the variants of
 *     .data.rel.ro count as RELRO.
 *   - GNU ld and lld can add rules to their built-in ones. gold takes whole scripts only, and mold none. */
#ifndef SECMAP_ANALYZE_SUGGEST_GROUPING_H
#define SECMAP_ANALYZE_SUGGEST_GROUPING_H

#include "core/analyze/layout.h"

enum {
    FIRST_LLD_WITH_RELRO_RULES = 19, /* in which a script can say what is RELRO */
    FIRST_LLD_THAT_GROUPS_DATA = 24
};

/* Which prefixes the inputs have. */
struct labels {
    bool is_used[FAMILIES][PREFIXES];
    bool ends_a_name[FAMILIES][PREFIXES]; /* with no dot after it */
};

struct labels labels_of(const struct link *link);

/* The option with which this linker groups such sections by itself, or null. */
const char *grouping_option(const struct output *output, enum family family, enum prefix prefix);
/* As in `.data.hot : { *(.data.hot.*) }`. */
const char *grouping_rule(struct arena *arena, const struct labels *labels, enum family family,
                          enum prefix prefix);
/* The rule that keeps a family in one output section. */
const char *folding_rule(struct arena *arena, enum family family);
/* Whether the rule for the prefix in its name would take a section that only looks labelled. */
bool rule_takes_look_alike(const struct labels *labels, const struct input_section *section);

static inline bool linker_adds_rules(enum linker linker)
{
    return linker == LINKER_BFD || linker == LINKER_LLD;
}

/* Why rules cannot simply be added to this link, as a clause: it has a script of its own, or no loader sets
 * up its memory. Null if nothing says so. */
const char *own_script_sign(struct arena *arena, const struct link *link);

#endif
