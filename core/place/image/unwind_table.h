/* Reads the output's .eh_frame and .ARM.exidx. */
#ifndef SECMAP_PLACE_IMAGE_UNWIND_TABLE_H
#define SECMAP_PLACE_IMAGE_UNWIND_TABLE_H

#include "core/place/placer.h"

/* An FDE, or an entry of .ARM.exidx, whose `sequence` is NO_ROW. */
struct unwind_record {
    struct unwind_entry entry;
    uint64_t start, end;   /* its own locations */
    uint64_t function_end; /* the location after the code that it covers; NO_LOCATION if that is not known */
};

typedef void unwind_visitor(void *context, const struct unwind_record *record);

/* Damage ends a table early: it is evidence, and can be done without. */
void unwind_table_visit(const struct image *image, unwind_visitor *visit, void *context);
/* Fills the placer's unwind entries. */
void unwind_table_read(struct placer *placer);

/* A CIE or FDE of .eh_frame. `body` is the offset of the word after its length. */
struct frame_record {
    uint64_t body, end;
    uint64_t cie; /* of an FDE: its CIE's offset */
    bool is_cie;
};

/* Reads the record at the cursor, and leaves the cursor after its CIE pointer. Skips terminators. */
bool frame_record_next(struct cursor *cursor, struct frame_record *record);

static inline unsigned pdata_entry_size(const struct link *link)
{
    return link->output.machine == MACHINE_X86_64 ? 12 : 8;
}

#endif
