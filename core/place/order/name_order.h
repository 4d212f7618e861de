/* PE/COFF's linkers sort the sections of an output section by name, so that .text$a precedes .text$b. Link
 * order holds only among those that sort alike. */
#ifndef SECMAP_PLACE_ORDER_NAME_ORDER_H
#define SECMAP_PLACE_ORDER_NAME_ORDER_H

#include "core/model/link.h"

/* Fills `name_ranks`, in a format that groups by name. */
void name_order_rank(struct link *link);

/* For two sections that sort differently: whether their ranks say which comes first in an output section. */
bool name_order_is_known(const struct link *link, uint32_t a, uint32_t b);

#endif
