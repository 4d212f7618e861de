/* Which section refers to which. */
#ifndef SECMAP_PLACE_REFERENCES_H
#define SECMAP_PLACE_REFERENCES_H

#include "core/place/placer.h"

/* Fills the link's references and roots. Needs the fates and the pools. */
void references_gather(const struct placer *placer);

#endif
