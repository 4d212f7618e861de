/* Reads a section's relocated fields from the output, and holds them against what is known. */
#ifndef SECMAP_PLACE_VERIFY_FIELDS_H
#define SECMAP_PLACE_VERIFY_FIELDS_H

#include "core/place/verify/verify.h"

struct field_findings {
    bool contradicted;
    bool reaches_own_input, calls_other_import;
    uint32_t agreements;
    uint32_t references;
};

/* The section buffer holds the section, aimed at the trial's location. */
struct field_findings fields_read(const struct placer *placer, const struct section_buffer *buffer,
                                  struct trial trial);

/* The bytes from `offset` of a merge section to the end of their piece, or `limit` of them if that is less.
 */
struct bytes rest_of_piece(const struct input_section *section, uint64_t offset, uint64_t limit);

#endif
