/* Files into the model. */
#ifndef SECMAP_READ_READ_H
#define SECMAP_READ_READ_H

#include "core/model/link.h"
#include "core/model/request.h"

/* Fills an empty link with what the files say, and leaves every fate unknown. All indexes and ranges in the
 * rows have been checked. Reports progress from 0 to 30. Free the link whatever the result. */
bool link_read(struct link *link, const struct link_request *request, struct error *error);

#endif
