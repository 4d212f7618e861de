/* The MEMORY command of a linker script. Only GNU ld's map lists the regions, so for the others it is read.
 */
#ifndef SECMAP_READ_REGIONS_H
#define SECMAP_READ_REGIONS_H

#include "core/model/link.h"

/* Adds the regions of the scripts among the link's files, but for any whose bounds depend on a symbol. */
void regions_read_scripts(struct link *link);

#endif
