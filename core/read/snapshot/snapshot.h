/* A link as one compact file: named columns of numbers, one string table and one heap of bytes, all in
 * compressed blocks. docs/snapshots.md describes the format, and schema.c lists the columns. */
#ifndef SECMAP_READ_SNAPSHOT_SNAPSHOT_H
#define SECMAP_READ_SNAPSHOT_SNAPSHOT_H

#include "core/model/link.h"
#include "core/model/request.h"

#define SNAPSHOT_MAGIC "\x89secmap\0"

/* Fills an empty link with the columns that the request needs, and borrows nothing from `file`. Free the link
 * whatever the result. */
bool snapshot_read(struct link *link, const char *path, struct bytes file, const struct link_request *request,
                   struct error *error);

/* Reads only the numbers of the link's own row, without the checksum. Free the link whatever the result. */
bool snapshot_peek(struct link *link, const char *path, struct bytes file, struct error *error);

/* Writes all that the link holds, in the same bytes for any number of jobs. The result is in `arena`. */
struct bytes snapshot_write(struct arena *arena, const struct link *link, unsigned jobs);

#endif
