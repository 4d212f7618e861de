/* One thread's view of an input section: its bytes, decompressed, and its relocations, with addends. */
#ifndef SECMAP_PLACE_WORKBENCH_H
#define SECMAP_PLACE_WORKBENCH_H

#include "core/target/arch.h"

/* A zeroed workbench is empty. It holds one section at a time. */
struct workbench {
    const struct input_section *section;
    const struct arch *arch;
    struct relocated_section view; /* the caller fills in the output's side */
    struct relocation_list relocations;
    deletion_list deletions;
    uint8_t *unpacked;
    size_t unpacked_capacity;
    bool is_sound;
};

/* False if the section's stream or its relocations are damaged. */
bool workbench_load(struct workbench *bench, const struct link *link, const struct input_section *section);

/* Steps through the stretches that no relocation covers. Start with a zeroed `stretch`. */
struct plain_stretch {
    uint64_t start, end;
    uint64_t resume;
    uint32_t next_relocation;
};

bool workbench_next_plain(const struct workbench *bench, struct plain_stretch *stretch);

/* One for each of `jobs` workers. */
struct workbench *workbenches_create(unsigned jobs);
void workbenches_destroy(struct workbench *benches, unsigned jobs);

#endif
