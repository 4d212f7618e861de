/* Splits a pool's members and counts their distinct pieces. */
#ifndef SECMAP_PLACE_POOLS_INTERN_H
#define SECMAP_PLACE_POOLS_INTERN_H

#include "core/model/request.h"
#include "core/place/pools/builder.h"

/* Pieces are numbered as they first occur, for any number of jobs. Warns of a member that is not whole. */
void intern_members(struct pool_builder *builder, struct link *link, const struct link_request *request);

#endif
