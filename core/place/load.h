/* The way into the core: reads the files and reconstructs the link. */
#ifndef SECMAP_PLACE_LOAD_H
#define SECMAP_PLACE_LOAD_H

#include "core/model/link.h"
#include "core/model/request.h"

/* Fills an empty link. Free it with link_free() whatever the result. */
bool link_load(struct link *link, const struct link_request *request, struct error *error);
/* Loads one of another link's libraries alone, for the needs and jobs of the request. */
bool link_load_library(struct link *link, const struct link *user, const struct other_library *library,
                       struct link_request request, struct error *error);

#endif
