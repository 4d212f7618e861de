/* The bytes of the output that lie outside a function or variable, and exist only for it. */
#ifndef SECMAP_PLACE_CHARGES_CHARGES_H
#define SECMAP_PLACE_CHARGES_CHARGES_H

#include "core/place/charges/holders.h"

struct charge {
    uint64_t start, end; /* locations */
    uint64_t subject;    /* where the function or variable starts; NO_LOCATION for padding between two */
};

typedef VECTOR(struct charge) charge_list;

/* In order, and without overlaps. To be freed. The link needs NEED_CHARGES. */
charge_list charges_find(const struct link *link, const holder_list *holders, unsigned jobs);

/* A report has no bytes to find them in, and neither has a map. */
static inline bool link_tells_charges(const struct link *link)
{
    return link->has_output && !link->from_report && !output_lacks_bytes(&link->output) &&
           (link_has_code(link) || link->saved.charges.count);
}

/* For a snapshot that leaves the code out. */
void link_store_charges(struct link *link, unsigned jobs);

#endif
