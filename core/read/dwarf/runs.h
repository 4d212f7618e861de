/* What the debug info says of stretches of bytes, and what is left of that where it disagrees. */
#ifndef SECMAP_READ_DWARF_RUNS_H
#define SECMAP_READ_DWARF_RUNS_H

#include "core/model/link.h"

/* The surest comes first. */
enum standing {
    STANDING_NAMED,     /* a definition, with the symbol of its name in its place */
    STANDING_DESCRIBED, /* a definition alone */
    STANDING_UNIT,      /* the code of a unit */
    STANDINGS
};

struct stated_run {
    struct source_run run; /* with the whole path; without any, for bytes that several files have */
    const char *unit;      /* the path of the file that was compiled, or null */
    enum standing standing;
    bool is_first_come; /* of several definitions of its symbol, a linker keeps the first */
};

typedef VECTOR(struct stated_run) stated_runs;

/* Takes them in the order of the link, and leaves them in that of `source_runs`, with no overlap. */
void runs_settle(stated_runs *runs);

#endif
