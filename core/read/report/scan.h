/* Finds where JSON values begin and end without parsing them. jansson builds a whole tree for what it is
 * given, ten times the size of the text, so it is given one row at a time. */
#ifndef SECMAP_READ_REPORT_SCAN_H
#define SECMAP_READ_REPORT_SCAN_H

#include "core/model/link.h"

enum scan_state {
    SCAN_BEFORE,
    SCAN_INSIDE,
    SCAN_DONE,
    SCAN_CUT_SHORT,
    SCAN_MALFORMED
};

/* A walk over the object or array that `text` holds. Start it zeroed but for the first two fields. */
struct scan {
    struct bytes text;
    const struct link *link; /* which may have mapped the text: pages that were passed are given back */
    enum scan_state state;
    uint64_t at, released;
};

/* These give the next value, and false once `state` says why there is none. A key has no quotes. */
bool scan_member(struct scan *scan, struct bytes *key, struct bytes *value);
bool scan_item(struct scan *scan, struct bytes *value);

#endif
