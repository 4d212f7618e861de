/* What would go if a section went: its own bytes, and all that only it keeps alive. */
#ifndef SECMAP_ANALYZE_WHY_RETAINED_H
#define SECMAP_ANALYZE_WHY_RETAINED_H

#include "core/base/sort.h"
#include "core/model/link.h"

#define RETAINED_UNKNOWN UINT64_MAX

/* A zeroed one knows nothing. */
struct retention {
    uint64_t *bytes; /* by input section, or null if the references are not all known */
    keyed_list kept; /* rows of sections by the section that alone keeps each, and then largest first */
};

/* For all sections at once, in nearly linear time. The link needs NEED_REFERENCES. */
struct retention retention_find(const struct link *link);
void retention_free(struct retention *retention);

/* RETAINED_UNKNOWN also for a section that is not loaded, or not in the output. */
static inline uint64_t retained_bytes(const struct retention *retention, uint32_t section)
{
    return retention->bytes ? retention->bytes[section] : RETAINED_UNKNOWN;
}

#endif
