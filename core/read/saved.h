/* The door for a link that comes from a report or a snapshot. The layers above trust the model, so all that
 * they rely on is checked here. */
#ifndef SECMAP_READ_SAVED_H
#define SECMAP_READ_SAVED_H

#include "core/model/link.h"

struct flaw {
    const char *complaint; /* null if there is no flaw */
    const char *table;
    uint32_t row;
};

/* Checks that the rows hold together, and fills in what follows from them: the offsets of spans, the chains
 * and hashes of symbols, and the targets of references. The reader has checked that each index is a row of
 * its table or NO_ROW, and each enumeration. `needs` is of enum need. */
struct flaw saved_link_complete(struct link *link, unsigned needs, unsigned jobs);

#endif
