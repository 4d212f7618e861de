/* Holds an input section against the output's bytes. It only reads the placer, so any thread may call it. */
#ifndef SECMAP_PLACE_VERIFY_VERIFY_H
#define SECMAP_PLACE_VERIFY_VERIFY_H

#include "core/place/placer.h"
#include "core/place/verify/section_buffer.h"

enum {
    MAX_SHRINK_AHEAD = 1024 /* how many bytes may have gone ahead of the byte that a trial starts from */
};

struct trial {
    uint32_t section;
    uint64_t location;
    uint32_t slack;               /* see struct claim */
    bool is_strict;               /* every relocation must also lead to where its symbol is known to be */
    resolution_list *resolutions; /* if not null, receives what the relocations say that is new */
    bool
        allows_edits; /* the section is known to be here, so it need not match in full: see edits_explain() */
    bool is_stated;   /* by the map */
    bool reads_fields;    /* verify() sets this */
    uint64_t stated_size; /* in the output, as the map or a symbol gives it; 0 if unknown */
};

/* For a section that may be anywhere. */
static inline struct trial strict_trial(uint32_t section, uint64_t location)
{
    return (struct trial){.section = section, .location = location, .is_strict = true};
}

struct verdict {
    bool bytes_match; /* outside its relocated fields */
    bool matches;
    bool is_distinctive;    /* of a strict trial: too much fits for chance */
    bool reaches_own_input; /* it leads to a local of its own object, as no other object's section could */
    bool is_edited;         /* with a size of 0 if it shrank, and nothing says by how much */
    bool calls_other_import;
    uint64_t got_address;    /* as its code computes it, or 0 */
    uint64_t location, size; /* in the output; the section buffer holds the deletions */
    uint32_t references;
};

struct verdict verify(const struct placer *placer, struct section_buffer *buffer, struct trial trial);

/* Reads a section's relocated fields from the output, and holds them against what is known. */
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

/* Tells what a linker changed in code from what a compiler did. Linkers have more edits than a table can
 * list, but they are all of two kinds. Where there is no relocation, a linker writes only nops and jumps out
 * of the section, as for errata, endbr64 and split stacks. And it removes bytes only at a relocation. */

/* Whether such edits turn the section buffer's section into the output's bytes. If so, `size` becomes what it
 * takes there, or 0 if that is open. It comes in as the size that the linker stated, or 0. */
bool edits_explain(const struct section_buffer *buffer, bool splits_stack, uint64_t *size);

#endif
