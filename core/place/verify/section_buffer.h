/* One thread's view of an input section: its bytes, decompressed, and its relocations, with addends. */
#ifndef SECMAP_PLACE_VERIFY_SECTION_BUFFER_H
#define SECMAP_PLACE_VERIFY_SECTION_BUFFER_H

#include "core/target/arch.h"

typedef VECTOR(struct entry_use) entry_use_list;

struct loaded_table {
    const struct input_section *section;
    struct relocation_list relocations;
};

/* A zeroed section buffer is empty. It holds one section at a time. */
struct section_buffer {
    const struct input_section *section;
    const struct arch *arch;
    struct relocated_section view; /* the caller fills in the output's side */
    struct relocation_list relocations;
    deletion_list deletions;
    entry_use_list entry_uses;
    struct loaded_table tables[2]; /* the last two that entries were looked up in */
    uint8_t *unpacked;
    size_t unpacked_capacity;
    bool is_sound;
};

/* False if the section's stream or its relocations are damaged. */
bool section_buffer_load(struct section_buffer *buffer, const struct link *link,
                         const struct input_section *section);

/* For section_buffer_load(). The first gives each relocation against an entry of a table that entry's symbol.
 */
void section_buffer_pass_entries(struct section_buffer *buffer, const struct link *link);
void add_stored_addends(const struct arch *arch, const struct input_section *section, bool big_endian,
                        struct relocation_list *relocations);

/* Steps through the stretches that no relocation covers. Start with a zeroed `stretch`. */
struct plain_stretch {
    uint64_t start, end;
    uint64_t resume;
    uint32_t next_relocation;
};

bool section_buffer_next_plain(const struct section_buffer *buffer, struct plain_stretch *stretch);

/* One for each of `jobs` workers. */
struct section_buffer *section_buffers_create(unsigned jobs);
void section_buffers_destroy(struct section_buffer *buffers, unsigned jobs);

#endif
