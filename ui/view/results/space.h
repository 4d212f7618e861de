/* The loaded sections in address order, cut into equal cells that pages of any larger size can be summed
 * from. */
#ifndef SECMAP_UI_VIEW_SPACE_H
#define SECMAP_UI_VIEW_SPACE_H

#include "core/read/samples/samples.h"
#include "ui/view/results/strip.h"

/* One section, or several neighbours. */
struct space_stretch {
    uint32_t largest_output, output_count;
    uint64_t address, size;
    uint32_t cell_count;       /* the first is the one that holds `address` */
    double (*amounts)[SHADES]; /* by cell, as in a tally */
    double *samples;
};

struct space {
    uint64_t cell_size;
    VECTOR(struct space_stretch) stretches;
    uint32_t *stretch_rows; /* by output section; NO_ROW if it takes no addresses */
    struct arena arena;
};

/* The samples may be null. */
void space_make(struct space *space, const struct link *link, const struct samples *samples);
void space_free(struct space *space);

#endif
