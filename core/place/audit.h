/* Last checks, which take back placements that an input that was not given could explain as well. They need a
 * fresh survey, gaps and order. */
#ifndef SECMAP_PLACE_AUDIT_H
#define SECMAP_PLACE_AUDIT_H

#include "core/place/link_order.h"

/* A COMDAT copy, weak definition or twin that fits may be that of an input which was not given. */
void audit_copies(struct placer *placer, const struct layout *layout, const struct link_order *order);

/* Likewise a section that nothing refers to, and that has too few bytes to be known by. */
void audit_fillers(struct placer *placer, const struct layout *layout);

/* After those two: an input whose only placements were taken back has left no trace. */
void audit_traces(struct placer *placer);

#endif
