/* Makes the snapshot of a link that has just ended, while all its inputs exist. */
#ifndef SECMAP_CMD_RECORD_ANALYSIS_H
#define SECMAP_CMD_RECORD_ANALYSIS_H

#include "cmd/record/link_line.h"
#include "cmd/record/session.h"

struct caught_link {
    struct link_line line;
    const char *folder;     /* its own, with the LTO temporaries */
    const char *map, *deps; /* as the linker was told, or null */
    const char *opened;     /* null, or the list of the files that the linker read */
    const char *snapshot;   /* where that goes */
};

/* For a process that ends next: it frees nothing. */
bool analyse_link(const struct caught_link *caught, struct arena *arena, struct error *error);

#endif
