/* What the output shows of --gc-sections, and of the sections that it cannot have kept. */
#ifndef SECMAP_PLACE_REVIEW_LIVENESS_H
#define SECMAP_PLACE_REVIEW_LIVENESS_H

#include "core/place/evidence/evidence.h"

/* Sets saw_gc if a linked input has lost a section, and neither COMDAT nor ICF can explain that. */
void liveness_detect_gc(struct placer *placer);
/* A section that was not found may be where another's placement has since been taken back. */
void liveness_recheck_absence(struct placer *placer, const struct layout *layout);
/* Sets lists_all_globals and lists_all_locals. */
void liveness_weigh_symbols(struct placer *placer);
/* Sets may_be_live of the sections that are sought: each that anything in the output could reach. */
void liveness_mark(struct placer *placer, const unwind_reference_list *unwound);

/* Whether the output would have a symbol of the section if it had the section, and has none. */
bool output_lacks_symbol_of(const struct placer *placer, uint32_t row);
/* Whether it would pass for padding or a merged constant, so that not finding it proves little. */
bool section_could_hide(const struct placer *placer, const struct input_section *section);

#endif
