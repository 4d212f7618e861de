/* The regions of a link, from all that gives them. Only GNU ld's map lists them, and only a script says which
 * of two that overlap a section belongs to. */
#ifndef SECMAP_READ_REGIONS_H
#define SECMAP_READ_REGIONS_H

#include "core/model/link.h"
#include "core/model/request.h"

/* Adds those of the scripts that were `found` among the link's files, and then those of the request. What
 * cannot be read gets a warning. */
void regions_read(struct link *link, const struct region_request *request, const text_list *found);

/* Of two builds that are compared, one without regions takes those of the other. */
void regions_share(struct link *one, struct link *other);

#endif
