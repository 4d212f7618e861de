/* Loads a report that `secmap --json` wrote. The layers above trust the model, so every index, range and sum
 * of the report is checked on the way in. */
#ifndef SECMAP_READ_REPORT_REPORT_H
#define SECMAP_READ_REPORT_REPORT_H

#include "core/model/link.h"

/* Of all JSON output. It rises only when an older secmap would misread a report. */
enum {
    JSON_SCHEMA = 1
};

/* Fills an empty link with the whole model, and borrows nothing from `bytes`. If those are one of the link's
 * mapped files, their pages are given back as they are read. Free the link whatever the result. */
bool report_read(struct link *link, const char *path, struct bytes bytes, unsigned jobs, struct error *error);

#endif
