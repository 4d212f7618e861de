/* Walks an ar archive: GNU, BSD or thin. libelf reads only the first kind. */
#ifndef SECMAP_READ_ARCHIVE_H
#define SECMAP_READ_ARCHIVE_H

#include "core/base/bytes.h"

struct archive {
    struct bytes bytes, long_names;
    uint64_t at;
    const char *damage; /* why the walk ended early, or null */
    bool thin;
};

struct archive_member {
    /* In a thin archive, a path from the archive's folder. GNU ar puts an ordinary archive into a thin one as
     * an entry for each member, all with that archive's path. */
    struct bytes name;
    struct bytes bytes; /* none in a thin archive */
};

struct archive archive_open(struct bytes bytes);
/* Skips the symbol index and the table of names. False at the end, or with `damage` set. */
bool archive_next(struct archive *archive, struct archive_member *member);

#endif
