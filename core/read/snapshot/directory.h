/* Checks a snapshot as a whole, and finds the blocks of the columns that this release knows. */
#ifndef SECMAP_READ_SNAPSHOT_DIRECTORY_H
#define SECMAP_READ_SNAPSHOT_DIRECTORY_H

#include "core/read/snapshot/blocks.h"
#include "core/read/snapshot/schema.h"

struct found_heap {
    uint64_t size;
    uint32_t first_block;
};

struct found_column {
    bool is_found;
    uint32_t first_block;
    row_list words; /* the value of each word of the file, or NO_ROW if this release has none such */
};

struct directory {
    const char *path;
    struct error *error;
    bool skips_checksum; /* for a look that must not cost the whole file */
    block_list blocks;
    struct found_heap strings, bytes;
    uint32_t *row_counts;         /* by saved_tables */
    struct found_column *columns; /* by saved_columns */
    uint64_t allowance;           /* the weight that is left for the ranges of bytes */
};

/* `directory` has its first three fields set. Free it whatever the result. */
bool directory_read(struct directory *directory, struct bytes file);
/* Takes `count` times `weight` from the allowance. False, with the error set, if too little is left. */
bool directory_weigh(struct directory *directory, uint64_t count, uint64_t weight);
void directory_free(struct directory *directory);

/* Sets the error, and is always false. */
PRINTF_LIKE(2, 3) bool snapshot_damaged(const struct directory *directory, const char *format, ...);

#endif
