/* One relocatable object into rows. It is measured first, so that many can be read at once, each straight
 * into its place. */
#ifndef SECMAP_READ_ELF_OBJECT_H
#define SECMAP_READ_ELF_OBJECT_H

#include "core/model/link.h"

/* Sets the input's kind, machine, class, byte order and counts. */
bool object_measure(struct input *input, struct bytes bytes, struct error *error);

/* Writes the sections and symbols of the input at `row`, and touches no other's. */
bool object_read(struct link *link, uint32_t row, struct bytes bytes, struct arena *arena,
                 struct error *error);

#endif
