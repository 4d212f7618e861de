/* The steps to an ordering file. A linker moves whole input sections, and an entry of the file may name
 * several: a *unit* is all that one entry moves. */
#ifndef SECMAP_ANALYZE_SUGGEST_ORDER_H
#define SECMAP_ANALYZE_SUGGEST_ORDER_H

#include "core/analyze/suggest/suggest.h"

enum order_form {
    FORM_SYMBOLS,  /* lld's. What it lists comes first in each output section. */
    FORM_SECTIONS, /* gold's. What it lists comes last. */
    FORM_SCRIPT,   /* for GNU ld: new output sections, each behind the plain one of its family */
    FORM_FRAGMENT  /* selectors of code, to INCLUDE in one output section of the link's own script */
};

struct unit {
    const char *entry;
    uint64_t size, samples;
    uint32_t output; /* of its first section */
    uint32_t home;   /* the output section in which, or behind which, it will lie */
    uint32_t rank;   /* its place in the file */
};

struct ordering {
    const struct link *link;
    const struct samples *profile; /* null when the prefixes stand for one */
    enum linker linker;
    enum order_form form;
    uint64_t page_size;
    sample_list samples[DOMAINS];
    VECTOR(struct unit) units;
    uint32_t *unit_of; /* by input section, or NO_ROW */
    row_list order;    /* the units by rank */
};

/* order_units.c: fills `samples`, `units` and `unit_of`. */
void ordering_gather(struct ordering *ordering, struct arena *arena);
/* order_rank.c: fills `order`, and each unit's rank. */
void ordering_rank(struct ordering *ordering);
/* order_predict.c: moves the samples to where the order would put them. */
void ordering_move_samples(struct ordering *ordering);

/* Units are ordered among those of their group, which end up in one output section. Hot ones come first. */
static inline uint64_t unit_group(const struct ordering *ordering, const struct unit *unit)
{
    const enum prefix prefix = ordering->link->output_sections.items[unit->output].prefix;
    return (uint64_t)unit->home * (PREFIXES + 1) + (prefix == PREFIX_HOT ? 0 : prefix + 1);
}

/* The span in which a sample lies, and the row of its output section. Null if there is none. */
const struct span *ordering_span_of(const struct ordering *ordering, const struct sample *sample,
                                    uint32_t *output);

#endif
