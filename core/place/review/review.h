/* After the searches: takes back each placement that something else could explain as well. */
#ifndef SECMAP_PLACE_REVIEW_REVIEW_H
#define SECMAP_PLACE_REVIEW_REVIEW_H

#include "core/place/solve/solver.h"

/* Leaves the solver's layout current. */
void review_placements(struct solver *solver);

/* Objects that were rebuilt since the link. Their symbols are in the output, and their bytes are not, or
 * their relocations lead to other symbols. */

/* Takes back the sections that refer to one thing in their object and to another in the output. */
void stale_doubt_retargeted(struct placer *placer, const struct layout *layout);
bool section_is_stale(const struct placer *placer, uint32_t row);

/* Signs that the link had inputs which were not given. */

/* Sets has_all_inputs and may_lack_inputs. Needs fresh gaps, and the layout's symbols. */
void missing_inputs_detect(struct placer *placer, const struct layout *layout);

/* Last checks, which take back placements that an input that was not given could explain as well. They need a
 * current layout, gaps and order. */

/* A COMDAT copy, weak definition or twin that fits may be that of an input which was not given. */
void doubt_copies(struct placer *placer, const struct layout *layout, const struct link_order *order);

/* Likewise a section that nothing refers to, and that has too few bytes to be known by. */
void doubt_fillers(struct placer *placer, const struct layout *layout);

/* After those two: an input whose only placements were taken back does not contribute. */
void withdraw_doubted_inputs(struct placer *placer);

/* What the output shows of --gc-sections, and of the sections that it cannot have kept. */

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

/* The last word on each placement: could another section be there instead?
 *
 * The searches put a section where it fits and link order allows it. Here each such guess, and each placement
 * that ICF could have shared, is held against the sections that fit there too. Only an order that the
 * undisputed placements bear out can then exclude one. */

/* Takes back the placements that have a rival, and sets has_twin. Needs a current layout, gaps and liveness.
 * Returns whether it took any back. If `is_last`, any guess that is not distinctive counts as having one. */
bool rivals_doubt_placements(struct placer *placer, struct layout *layout, bool is_last);

/* A build directory often holds one object twice: loose, and in an archive. */

/* Sets aside, with a warning, each object found in a directory that another input equals. */
void set_copies_aside(struct placer *placer);

/* The machine code of fat LTO objects was not linked if the output has other code in its place. Needs fresh
 * gaps. */
void set_fat_objects_aside(struct placer *placer, struct layout *layout);

/* Says which inputs were used, and what became of the sections that were not placed. */

/* Needs the final gaps, pools and liveness. */
void fates_assign(struct placer *placer, const struct layout *layout);

void fates_without_output(struct link *link);

#endif
