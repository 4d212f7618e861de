/* The rows of a link that a user asked to see. */
#ifndef SECMAP_ANALYZE_SELECTION_H
#define SECMAP_ANALYZE_SELECTION_H

#include "core/analyze/patterns.h"

/* A part that is empty or zero accepts everything. */
struct filter {
    text_list sections; /* by the name of an input section, or of its output section */
    text_list files;
    unsigned fates; /* a bit for each enum fate */
};

struct selection {
    row_list inputs, output_sections, sections; /* each in the link's order */
    bool is_partial;                            /* a filter applied */
    bool *whole_outputs; /* by output section: picked with its padding and the linker's bytes */
};

void selection_make(struct selection *selection, const struct link *link, const struct filter *filter);
void selection_free(struct selection *selection);

#endif
