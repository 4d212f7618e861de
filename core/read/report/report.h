/* Loads a report that `secmap --json` wrote. */
#ifndef SECMAP_READ_REPORT_REPORT_H
#define SECMAP_READ_REPORT_REPORT_H

#include "core/model/link.h"

/* Fills an empty link with the whole model, and borrows nothing from `bytes`. If those are one of the link's
 * mapped files, their pages are given back as they are read. Free the link whatever the result. */
bool report_read(struct link *link, const char *path, struct bytes bytes, struct error *error);

#endif
