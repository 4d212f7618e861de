/* What an audit means for the gate. Findings borrow from the link, and not from the audit. */
#ifndef SECMAP_ANALYZE_PROFILE_MISMATCHES_H
#define SECMAP_ANALYZE_PROFILE_MISMATCHES_H

#include "core/analyze/findings.h"
#include "core/analyze/profile/audit.h"

/* Adds the findings of RULE_PROFILE_MISMATCH. */
void profile_findings(struct findings *findings, const struct profile_audit *audit);
/* Why these files could hide an error of that rule, and what to give instead; or null. */
const char *profile_doubt(const struct profile_audit *audit);
/* Adds an error of RULE_BUDGET if hot sections hold less than `percent` of the samples that match the build.
 * False if that cannot be judged. */
bool profile_check_coverage(struct findings *findings, const struct profile_audit *audit, double percent,
                            struct error *error);

#endif
