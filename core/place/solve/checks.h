/* Holds claims against the output, many at a time. */
#ifndef SECMAP_PLACE_SOLVE_CHECKS_H
#define SECMAP_PLACE_SOLVE_CHECKS_H

#include "core/place/placer.h"

/* Verifies the new claims, and gives each place that needs no contest its owner. */
void claims_check(struct placer *placer);
/* Verifies the weakest claims again: what has been placed since may contradict them. */
void claims_recheck(struct placer *placer);

#endif
