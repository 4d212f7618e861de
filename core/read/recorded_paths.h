/* Finds the files that a map or a dependency file names. The linker wrote those paths in its own directory,
 * and the build may have moved since. */
#ifndef SECMAP_READ_RECORDED_PATHS_H
#define SECMAP_READ_RECORDED_PATHS_H

#include "core/read/sources.h"

struct recorded_path {
    const char *written;
    uint32_t file; /* NO_ROW if it is gone */
};

struct recorded_paths {
    const char *record;      /* the path of the map or dependency file */
    const char *output_name; /* as the record has it, or null */
    const char *folder;      /* where the linker ran: empty, or with a slash at the end */
    VECTOR(struct recorded_path) paths;
};

/* Sets `folder` and each `file`, and adds the files to the sources. A file that the user gave stands for a
 * recorded one of the same name. */
bool recorded_paths_add(struct recorded_paths *recorded, struct sources *sources);

/* A written path as seen from the current directory. */
const char *recorded_paths_locate(const struct recorded_paths *recorded, struct arena *arena,
                                  const char *written);

#endif
