/* PE/COFF's linkers sort the sections of an output section by name, so that .text$a precedes .text$b. Link
 * order holds only among those that sort alike. */
#ifndef SECMAP_PLACE_ORDER_NAME_ORDER_H
#define SECMAP_PLACE_ORDER_NAME_ORDER_H

#include "core/place/placer.h"

/* Fills the link's `name_ranks`, in a format that groups by name. Needs each input's import_number. */
void name_order_rank(const struct placer *placer);

#endif
