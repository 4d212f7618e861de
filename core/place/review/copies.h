/* A build directory often holds one object twice: loose, and in an archive. */
#ifndef SECMAP_PLACE_REVIEW_COPIES_H
#define SECMAP_PLACE_REVIEW_COPIES_H

#include "core/place/solve/layout.h"

/* Sets aside, with a warning, each object found in a directory that another input equals. */
void set_copies_aside(struct placer *placer);

/* The machine code of fat LTO objects was not linked if the output has other code in its place. Needs fresh
 * gaps. */
void set_fat_objects_aside(struct placer *placer, struct layout *layout);

#endif
