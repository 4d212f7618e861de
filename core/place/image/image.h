/* The output as it stands in memory at its link-time addresses, with dynamic relocations applied. */
#ifndef SECMAP_PLACE_IMAGE_IMAGE_H
#define SECMAP_PLACE_IMAGE_IMAGE_H

#include "core/base/sort.h"
#include "core/place/image/location.h"
#include "core/target/arch.h"

struct image_section {
    struct bytes bytes;
    enum family family;
    bool linker_made;
    bool is_plt;
    bool holds_tables;     /* of the inputs: see `entry_size` in arch.h */
    bool shares_addresses; /* an overlay: an address does not say which section is meant */
};

struct image {
    const struct link *link;
    const struct arch *arch;
    struct address_space space;
    struct image_section *sections; /* by output row */
    keyed_list by_address;
    row_list tls_sections;
    keyed_list
        imports; /* by the address of a slot: the dynamic symbol of another file that the loader puts there */
    uint64_t got_address, global_pointer; /* 0 while unknown */
    uint64_t loader_word; /* the location of Mach-O's __dyld_private, which lies among the inputs' data */
    bool code_gave_got_address;
    bool may_have_thunks;
    bool swaps_code; /* Arm BE8: the linker turned big-endian instructions little-endian */
    struct arena arena;
};

void image_init(struct image *image, const struct link *link);
void image_free(struct image *image);

/* NO_LOCATION for an address outside all sections. The end of a section counts as inside. */
uint64_t image_location(const struct image *image, uint64_t address);
static inline uint64_t image_address(const struct image *image, uint64_t location)
{
    return image->link->output_sections.items[location_output(location)].address + location_offset(location);
}

/* From the location to the end of its section. */
static inline struct bytes image_bytes_from(const struct image *image, uint64_t location)
{
    if (!location)
        return (struct bytes){0};
    const struct bytes bytes = image->sections[location_output(location)].bytes;
    return bytes_slice(bytes, location_offset(location), bytes.size - location_offset(location));
}

/* Says that the byte is about to be read. */
static inline void image_prefetch(const struct image *image, uint64_t location)
{
    const uint32_t output = location_output(location);
    if (output < image->link->output_sections.count)
        __builtin_prefetch(bytes_at(image->sections[output].bytes, location_offset(location), 1));
}

/* Where the symbol of a relocation is, after a GOT slot or PLT entry. NO_LOCATION if it is not in this file.
 */
uint64_t image_follow(const struct image *image, struct target target);

/* The address of the slot that the PLT entry at the location jumps through, or 0. */
uint64_t image_plt_slot(const struct image *image, uint64_t location);
/* The row of the undefined dynamic symbol that a GOT slot or PLT entry stands for, or NO_ROW. */
uint32_t image_import(const struct image *image, struct target target);
/* Where a jump or thunk at the location goes, or NO_LOCATION. */
uint64_t image_jump_from(const struct image *image, uint64_t location);

#endif
