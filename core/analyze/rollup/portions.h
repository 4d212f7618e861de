/* The bytes of a link, cut so finely that each portion has one answer in every dimension. */
#ifndef SECMAP_ANALYZE_ROLLUP_PORTIONS_H
#define SECMAP_ANALYZE_ROLLUP_PORTIONS_H

#include "core/model/link.h"

/* Without an output, the first two take the input sections that a link would keep. */
enum measure {
    MEASURE_MEMORY,         /* the output sections that are loaded */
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
};

typedef void portion_visitor(const void *context, struct portion *portion);

/* Each output section has at least one portion, and its portions add up to its size. */
void portions_visit(const struct link *link, enum measure measure, portion_visitor *visit,
                    const void *context);

/* As MEASURE_RELAXED_INPUTS has it. */
void portions_visit_section(const struct link *link, uint32_t row, portion_visitor *visit,
                            const void *context);

#endif
