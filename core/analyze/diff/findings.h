/* Which findings of one build the other lacks. */
#ifndef SECMAP_ANALYZE_DIFF_FINDINGS_H
#define SECMAP_ANALYZE_DIFF_FINDINGS_H

#include "core/analyze/diff/diff.h"

enum novelty {
    NOVELTY_NONE,
    NOVELTY_UNSURE, /* the other side is known too little to tell */
    NOVELTY_NEW     /* the other side lacks the finding, or one of its causes */
};

struct novelties {
    enum novelty *findings, *causes; /* by row of the side's list */
};

/* Judges the findings of `side`. Both lists must come from one policy. The result lasts as long as `diff`. */
struct novelties findings_only_on(struct diff *diff, enum diff_side side,
                                  const struct findings lists[DIFF_SIDES]);

/* Fills `findings` in the result with those that are surely new or gone, each with only such causes. Their
 * messages are borrowed from the lists. */
void diff_findings(struct diff *diff, const struct findings lists[DIFF_SIDES]);

#endif
