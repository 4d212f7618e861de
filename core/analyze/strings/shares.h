/* Each object's part in some pools. Nothing here depends on the order of the link. */
#ifndef SECMAP_ANALYZE_STRINGS_SHARES_H
#define SECMAP_ANALYZE_STRINGS_SHARES_H

#include "core/model/link.h"

struct file_share {
    uint32_t input;
    uint32_t pool;                      /* the first of those that the share is of */
    uint64_t input_pieces, input_bytes; /* every copy */
    uint64_t exclusive_bytes;           /* what the pools would lose without it, padding aside */
    uint64_t shared_bytes;              /* its distinct pieces that another object brings too */
};

typedef VECTOR(struct file_share) share_list;

/* Adds one share for each object that has a part in these pools, most exclusive bytes first. */
void shares_of_pools(share_list *shares, const struct link *link, const uint32_t *pools, uint32_t count);
/* The same for each run of pools that have one name. */
void shares_by_section(share_list *shares, const struct link *link, const row_list *pools);

#endif
