/* Reads the output's .eh_frame and .ARM.exidx into the placer's unwind entries. */
#ifndef SECMAP_PLACE_IMAGE_UNWIND_TABLE_H
#define SECMAP_PLACE_IMAGE_UNWIND_TABLE_H

#include "core/place/placer.h"

/* Damage ends a table early: it is evidence, and can be done without. */
void unwind_table_read(struct placer *placer);

/* A CIE or FDE of .eh_frame. `body` is the offset of the word after its length. */
struct frame_record {
    uint64_t body, end;
    uint64_t cie; /* of an FDE: its CIE's offset */
    bool is_cie;
};

/* Reads the record at the cursor, and leaves the cursor after its CIE pointer. Skips terminators. */
bool frame_record_next(struct cursor *cursor, struct frame_record *record);

#endif
