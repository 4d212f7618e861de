/* How full the memory regions are. */
#ifndef SECMAP_UI_VIEW_REGIONS_H
#define SECMAP_UI_VIEW_REGIONS_H

#include "ui/view/sheet.h"

/* A bar for each region of the scene's link, if it has any, and what lies in none. */
void add_regions(struct sheet *sheet);
/* Continues the last block with the stored and the run-time size of a linked file. */
void append_image_sizes(struct sheet *sheet);
/* The regions of the scene's diff, if any changed. */
void add_region_changes(struct sheet *sheet);
/* A fact on where an output section, or the byte at an offset in it, is stored if it runs elsewhere. */
void add_load_address(struct sheet *sheet, uint32_t output, uint64_t offset);

#endif
