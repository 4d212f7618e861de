/* The order in which a linker would take archive members, if it was given the objects and then the archives
 * in the order that secmap was. It is a hypothesis: link_order.c believes it only if the output bears it out.
 */
#ifndef SECMAP_PLACE_ORDER_EXTRACTION_H
#define SECMAP_PLACE_ORDER_EXTRACTION_H

#include "core/place/placer.h"

/* Returns rows of inputs. */
row_list extraction_replay(const struct placer *placer);

#endif
