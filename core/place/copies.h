/* A build directory often holds one object twice: loose, and in an archive. */
#ifndef SECMAP_PLACE_COPIES_H
#define SECMAP_PLACE_COPIES_H

#include "core/place/placer.h"

/* Sets aside, with a warning, each object found in a directory that another input equals. */
void set_copies_aside(struct placer *placer);

#endif
