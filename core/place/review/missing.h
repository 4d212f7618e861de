/* Signs that the link had inputs which were not given. */
#ifndef SECMAP_PLACE_REVIEW_MISSING_H
#define SECMAP_PLACE_REVIEW_MISSING_H

#include "core/place/solve/layout.h"

/* Sets has_all_inputs and may_lack_inputs. Needs fresh gaps, and the layout's symbols. */
void missing_inputs_detect(struct placer *placer, const struct layout *layout);

#endif
