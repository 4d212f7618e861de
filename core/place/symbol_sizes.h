/* Sizes for the output's symbols, in a format whose tables give none. */
#ifndef SECMAP_PLACE_SYMBOL_SIZES_H
#define SECMAP_PLACE_SYMBOL_SIZES_H

#include "core/model/link.h"

/* After the spans are built, so that no placement rests on a size that was only inferred. A function or
 * variable gets the size that it has in the input that lies there. Otherwise it keeps any that its reader
 * found or, in a full table, reaches to the next symbol. */
void link_size_output_symbols(struct link *link);

#endif
