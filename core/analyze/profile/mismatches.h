/* What a profile means for the gate. */
#ifndef SECMAP_ANALYZE_PROFILE_MISMATCHES_H
#define SECMAP_ANALYZE_PROFILE_MISMATCHES_H

#include "core/analyze/findings.h"
#include "core/analyze/patterns.h"
#include "core/analyze/profile/audit.h"

/* Adds the findings of RULE_PROFILE_MISMATCH, and one of RULE_BUDGET if hot sections hold less than
 * `min_hot_coverage` percent of the samples that match the build; that may be null. Where these files could
 * hide an error, it adds a doubt that says what to give. */
void profile_check(struct findings *findings, text_list *doubts, const struct link *link,
                   const struct profile *profile, const double *min_hot_coverage);
/* The same for samples, in heat/mismatches.c. */
void samples_check(struct findings *findings, text_list *doubts, const struct samples *samples,
                   const double *min_hot_coverage);

/* What those two share. */
struct coverage {
    uint64_t hot, undecided, whole;
};

void coverage_check(struct findings *findings, text_list *doubts, struct coverage coverage, double percent,
                    const char *hint);
void profile_add_note(struct findings *findings, const char *message, const char *hint);

#endif
