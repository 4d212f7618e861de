/* What a caller asks to have loaded. */
#ifndef SECMAP_MODEL_REQUEST_H
#define SECMAP_MODEL_REQUEST_H

#include <stdbool.h>
#include <stddef.h>

#include "core/base/error.h"

/* Parts of the model that cost time or memory, and that not every command uses. */
enum need {
    /* Without this, an output alone gets its symbols only if a section of it has a prefix. */
    NEED_OUTPUT_SYMBOLS = 1 << 0,
    /* Without this, an output alone gets no pools. */
    NEED_OUTPUT_POOLS = 1 << 1,
    NEED_DEBUG_OWNERS = 1 << 2,
    NEED_REFERENCES = 1 << 3,
    /* The hashes of the inputs, and with NEED_CONTENTS their bodies. A diff makes those that it lacks. */
    NEED_DIGESTS = 1 << 4,
    /* Needs the output's symbols and pools too. */
    NEED_CONTENTS = 1 << 5,
    /* Without these, a snapshot may leave out the bytes of sections, all symbols, and the digests. */
    NEED_BYTES = 1 << 6,
    NEED_SYMBOLS = 1 << 7, /* NEED_OUTPUT_SYMBOLS implies it */
    NEED_SAVED_DIGESTS = 1 << 8,
    NEED_SOURCES = 1 << 9,  /* needs the output's symbols too */
    NEED_CHARGES = 1 << 10, /* what charges_find() reads, beside the symbols and the bytes */
    NEED_ALL = (1 << 11) - 1
};

/* An input that is not where the linker's map says. */
struct moved_file {
    const char *name, *path;
};

struct region_request {
    const char *const *scripts; /* and folders, where INCLUDE looks */
    size_t script_count;
    const struct region *regions;
    size_t region_count;
    bool is_borrowed; /* they were given for another build, so what this one has of its own stands */
};

struct link_request {
    const char *const *files; /* files of any kind, directories and @lists */
    size_t file_count;
    const char *map, *deps, *linked, *debug_file; /* each may be null */
    const char *arch;                             /* the slice to take of a universal file, or null */
    unsigned needs;                               /* enum need */
    unsigned jobs;                                /* from 1 to MAX_JOBS */
    struct region_request regions;
    const struct moved_file *moved_files;
    size_t moved_file_count;
    bool uses_record;            /* of a linked file that is given alone */
    const char *pending_records; /* the folder where they wait while a build is being recorded, or null */
    /* May be null. Called often, on the caller's thread, with a phrase such as "reading inputs" and the
     * share of the whole load that is done, from 0 to 100. Returning false stops the load. */
    bool (*progress)(void *context, const char *stage, unsigned percent);
    void *progress_context;
};

/* Reports progress. False, with the error set, if the caller wants to stop. */
static inline bool request_goes_on(const struct link_request *request, const char *stage, unsigned percent,
                                   struct error *error)
{
    return !request->progress || request->progress(request->progress_context, stage, percent) ||
           error_set(error, "interrupted");
}

#endif
