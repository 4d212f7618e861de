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
    bool allows_edits;    /* the section is known to be here, so it need not match in full: see edits.h */
    bool is_stated;       /* by the map */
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

#endif
