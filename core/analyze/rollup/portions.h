/* The bytes of a link, cut so finely that each portion has one answer in every dimension. */
#ifndef SECMAP_ANALYZE_ROLLUP_PORTIONS_H
#define SECMAP_ANALYZE_ROLLUP_PORTIONS_H

#include "core/model/link.h"
#include "core/place/image/location.h"

/* Without an output, the first three take the input sections that a link would keep. */
enum measure {
    MEASURE_MEMORY,         /* the output sections that are loaded */
    MEASURE_FILE,           /* the output sections as the file stores them: compressed, and without zeros */
    MEASURE_OUTPUT,         /* all output sections */
    MEASURE_INPUTS,         /* every listed input section, as it was compiled */
    MEASURE_RELAXED_INPUTS, /* the same, less what linker relaxation removed */
};

/* One owner's part of an input section, a piece of a pool, or bytes of the output that are neither. `input`
 * is the owner, and a piece has one only if no other brings it. What does not apply is NO_ROW. */
struct portion {
    uint64_t bytes;
    enum span_kind kind;
    uint32_t output, input, section;
    uint32_t pool, piece;
    bool is_loaded;
    /* Where it starts: in the output or, without one, in its input section. NO_LOCATION if it is not one
     * stretch, and in the measures of inputs. */
    uint64_t location;

    /* Only sizes_add() sets these. The subject is the place of the code or data that these bytes exist for,
     * as an unwind entry does for a function; otherwise it equals `location`. */
    uint64_t subject;
    const struct symbol_holder *holder; /* the symbol there, or null */
    unsigned repeat; /* how many levels right above have the dimension that is being asked */
};

typedef void portion_visitor(const void *context, struct portion *portion);

/* Each output section has at least one portion, and its portions add up to its size by that measure. */
void portions_visit(const struct link *link, enum measure measure, portion_visitor *visit,
                    const void *context);

/* As MEASURE_RELAXED_INPUTS has it. */
void portions_visit_section(const struct link *link, uint32_t row, portion_visitor *visit,
                            const void *context);

#endif
