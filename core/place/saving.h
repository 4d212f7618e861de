/* What a snapshot keeps of a link, so that it can stand in for the files. */
#ifndef SECMAP_PLACE_SAVING_H
#define SECMAP_PLACE_SAVING_H

#include "core/model/link.h"
#include "core/model/request.h"

/* The snapshot of a link that was loaded with NEED_ALL, in `arena`. The link loses the bytes that it leaves
 * out. */
struct bytes link_save(struct arena *arena, struct link *link, unsigned jobs);

#endif
