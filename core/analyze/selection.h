/* The rows of a link that a user asked to see. */
#ifndef SECMAP_ANALYZE_SELECTION_H
#define SECMAP_ANALYZE_SELECTION_H

#include "core/analyze/patterns.h"

struct address_range {
    uint64_t start, size;
};

/* Whether those bytes of an output section have an address in the range. An empty range takes all. */
bool range_meets(struct address_range range, const struct link *link, uint32_t output, uint64_t offset,
                 uint64_t size);

/* A part that is empty or zero accepts everything. */
struct filter {
    text_list sections; /* by the name of an input section, or of its output section */
    text_list files;
    unsigned fates; /* a bit for each enum fate */
    struct address_range range;
};

struct selection {
    row_list inputs, output_sections, sections; /* each in the link's order */
    bool *owners;                               /* by input: whether the filter accepts its files */
    bool is_partial;                            /* a filter applied */
    bool *whole_outputs; /* by output section: picked with its padding and the linker's bytes */
    struct address_range range;
};

void selection_make(struct selection *selection, const struct link *link, const struct filter *filter);
/* Of a selected section, the part that LTO made from another object may be left out. */
static inline bool selection_has_part(const struct selection *selection, const struct link *link,
                                      uint32_t section, uint32_t owner)
{
    return selection->owners[owner] || selection->owners[link->sections.items[section].input];
}

void selection_free(struct selection *selection);

#endif
