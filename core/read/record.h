/* A record is the snapshot that `secmap record` leaves beside a linked file, and stands for it from then on.
 */
#ifndef SECMAP_READ_RECORD_H
#define SECMAP_READ_RECORD_H

#include "core/model/link.h"
#include "core/model/request.h"

#define RECORD_ENDING ".secmap"

/* Adds what makes a record of a link that was loaded from its files. The words are borrowed. */
void record_complete(struct link *link, const text_list *command);

/* False for any other snapshot. */
bool file_is_record(const char *path);

enum likeness {
    LIKENESS_NO_PROGRAM,
    LIKENESS_OTHER_PROGRAM,
    LIKENESS_LOADS_ALIKE
};

/* How the file at `path` stands to the program of a record. */
enum likeness record_likeness(const char *record, const char *path);

/* Fills an empty link from the record of the one linked file that the request names. If there is none of that
 * very program it returns false, and the link holds no more than warnings. */
bool record_read(struct link *link, const struct link_request *request);

#endif
