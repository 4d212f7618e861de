/* The state of a reconstruction.
 *
 * Each kind of evidence makes *claims*: this input section is at that location. A claim that the output's
 * bytes bear out joins the *place* at its location. A place with one sound claim goes to it at once. Several
 * claims, as from the copies of a COMDAT function, make a contest, which link order decides or leaves open. A
 * placed section's relocated fields show how the linker resolved their symbols, and these *resolutions* make
 * further claims. An input *contributes* once a section of it is placed. */
#ifndef SECMAP_PLACE_PLACER_H
#define SECMAP_PLACE_PLACER_H

#include <limits.h>

#include "core/base/hash.h"
#include "core/model/request.h"
#include "core/place/image/image.h"
#include "core/place/names.h"
#include "core/place/roles.h"
#include "core/place/verify/section_buffer.h"

/* What a claim's evidence says, weakest first. */
enum certainty {
    CERTAINTY_LOOSE,      /* the section would fit here; it may be elsewhere, or nowhere */
    CERTAINTY_POSITIONED, /* it fits, and is next in link order */
    CERTAINTY_RIVAL,      /* one of the definitions of a name is here */
    CERTAINTY_FIRM,       /* this very section is here, or was folded onto what is */
    CERTAINTY_STATED      /* the linker's map has it here */
};

enum claim_state {
    CLAIM_UNCHECKED,
    CLAIM_SOUND,
    CLAIM_MISMATCHED,
    CLAIM_OVERRULED
};

struct claim {
    uint64_t location;
    uint32_t section;
    uint32_t place, next_at_place, next_of_section;
    uint32_t first_resolution, resolution_count;
    uint32_t first_deletion, deletion_count;
    uint32_t references; /* a hash of the global names that it refers to */
    uint32_t referrer;   /* with relocation evidence: the section whose relocation it was */
    /* In code that shrinks, the evidence is of a byte this far in. Until it is checked, `location` is that
     * byte's. */
    uint32_t slack;
    uint32_t stated_size; /* see struct trial */
    enum evidence evidence : 8;
    enum certainty certainty : 8;
    enum claim_state state : 8;
    bool is_distinctive : 1, reaches_own_input : 1, is_edited : 1,
        calls_other_import : 1; /* see struct verdict */
    bool followed_globals : 1, followed_locals : 1;
};

struct place {
    uint64_t location;
    uint32_t first_claim;
    uint32_t owner;   /* a claim */
    uint32_t padding; /* this many bytes ahead of it are known to be padding */
    bool is_open;     /* it has had a new claim since it was last decided */
    bool is_queued;   /* on the worklist */
};

/* Where a relocation says that its symbol is: NO_LOCATION if it cannot be read. For a merge section, where
 * the byte at `piece_offset` is; in code whose addends are corrected, the one that far past the symbol. */
struct resolution {
    uint64_t location;
    uint32_t symbol;
    uint32_t piece_offset;
};

/* A byte of a merge section, seen in the output. */
struct piece_reference {
    uint64_t location;
    uint32_t section, offset;
};

/* A function that the output's .eh_frame or .ARM.exidx describes. */
struct unwind_entry {
    uint64_t function;
    uint64_t table, personality; /* the locations of its exception table and its personality pointer */
    uint32_t sequence;           /* entries of one sequence are in link order */
};

struct section_state {
    uint32_t first_claim;
    uint32_t placement; /* the claim that placed or folded it */
    uint32_t group;     /* as in its row, where it is a cache miss further off */
    uint8_t claim_count;
    enum role role : 8;
    bool is_lost : 1;       /* of a SECTION_GROUP section: another copy is known to have been kept */
    bool is_referenced : 1; /* by a placed section */
    bool is_mismatched : 1; /* its own symbol is in the output, and its bytes are not there */
    bool is_in_map : 1;     /* the map lists it, or may mean it */
    bool is_absent : 1;     /* a search of all unexplained bytes did not find it */
    bool may_be_live : 1;   /* see review.h */
    bool has_twin : 1;      /* its bytes are in the output, as those of another section */
    bool
        was_contradicted : 1; /* its bytes were found, with relocations that disagree with other placements */
    bool is_edited_table : 1; /* any of its entries may have gone, so only by_table.c can find it */
    bool is_doubted : 1;      /* no claim of it counts: a symbol has another size, or a review took it back */
};

struct input_state {
    bool contributes;   /* a section of it has been placed */
    bool is_wanted;     /* may be linked, and not just with a whole archive */
    bool may_be_linked; /* see usage.h */
    bool is_of_whole_archive;
    bool is_named_in_output;             /* by a SYMBOL_FILE symbol that no other input could have brought */
    bool is_set_aside;                   /* see review.h */
    bool has_marked_names, is_asked_for; /* these two belong to usage.c */
    bool is_in_pools;
    uint32_t import_number; /* of an import library's member: its row of `output_symbols`, from 1; else 0 */
    bool shares_import;     /* the output imports that name more than once */
};

typedef VECTOR(struct resolution) resolution_list;

struct placer {
    struct link *link;
    const struct link_request *request;
    const struct arch *arch;
    unsigned jobs;
    bool follows_relocations;
    bool code_was_rewritten;   /* by BOLT */
    bool symbols_were_renamed; /* the symbol table has none of the inputs' names, as after objcopy
                                  --prefix-symbols */
    bool is_stripped;          /* of all its symbols, or of most */
    bool has_whole_map;        /* a section that the map does not list was not copied */
    /* These three are known after the search. The first two: the output has a symbol for each that it holds.
     */
    bool lists_all_globals, lists_all_locals;
    bool saw_unfolded_tables; /* equal exception tables lie apart, so none was folded */
    bool may_lack_inputs;     /* a weaker sign than it takes to deny has_all_inputs will do */
    struct image image;
    struct names names;
    struct section_state *sections;
    struct input_state *inputs;
    struct section_buffer *buffers; /* by worker */
    struct text_table outputs_by_name;
    bool is_merged_family[FAMILIES]; /* no output section is of it, as lld-link puts .bss into .data */

    VECTOR(struct claim) claims;
    uint32_t checked_claims;
    VECTOR(struct place) places;
    struct number_table place_at;
    row_list unfollowed; /* claims whose resolutions are yet to be followed */
    uint32_t referrer;   /* the section whose resolutions are being followed */
    resolution_list resolutions;
    deletion_list deletions;
    uint32_t usage_stamp;                /* for usage_update() to tell that nothing has changed */
    uint32_t output_of_family[FAMILIES]; /* where the first placed section of each went */
    row_list worklist; /* the places that are open, or that have changed since the layout was updated */
    unsigned due;      /* the solver's steps that have not been taken since the last change */
    uint64_t changes_since_order;

    row_list vacated;        /* claims that lost their places, whose bytes the searches passed over */
    row_list likely_members; /* see usage.h */
    VECTOR(struct piece_reference) piece_references;
    bool *starts_with_fde; /* by section */
    VECTOR(struct unwind_entry) unwind_entries;
    keyed_list unwind_by_location; /* by their function */
};

void placer_init(struct placer *placer, struct link *link, const struct link_request *request);
void placer_free(struct placer *placer);

/* The output section that bears the name, or NO_ROW. */
uint32_t placer_output_named(const struct placer *placer, const char *name);
/* Where the section most likely belongs, going by its name, or NO_ROW. It is a place to look, not a claim. */
uint32_t placer_expected_output(const struct placer *placer, const struct input_section *section);
/* The unwind entry of the function at that location, or NO_ROW. */
uint32_t placer_unwind_entry(const struct placer *placer, uint64_t location);
/* Whether that symbol of the output may be one of the section's own. */
bool placer_section_defines(const struct placer *placer, uint32_t section, const struct symbol *found);
/* Where a byte of a placed or folded section is. */
uint64_t placer_location_in(const struct placer *placer, uint32_t section, uint64_t offset);

static inline struct input_section *placer_section(const struct placer *placer, uint32_t row)
{
    return &placer->link->sections.items[row];
}

static inline struct claim *placer_claim(const struct placer *placer, uint32_t claim)
{
    return &placer->claims.items[claim];
}

static inline void placer_queue(struct placer *placer, uint32_t place)
{
    if (!placer->places.items[place].is_queued)
        vector_push(&placer->worklist, place);
    placer->places.items[place].is_queued = true;
}

static inline void placer_note_change(struct placer *placer, uint32_t place)
{
    placer_queue(placer, place);
    placer->due = UINT_MAX;
    placer->changes_since_order++;
}

/* Whether its merge sections count: it contributes, or was named and could have been linked. */
static inline bool placer_takes_part(const struct placer *placer, uint32_t input)
{
    return placer->inputs[input].contributes ||
           (!placer->link->inputs.items[input].optional && placer->inputs[input].may_be_linked);
}

static inline bool placer_family_fits(const struct placer *placer, const struct input_section *section,
                                      uint32_t output)
{
    const enum family family = placer->image.sections[output].family;
    return !family || !section->family || family == section->family ||
           placer->is_merged_family[section->family];
}

/* Whether linker relaxation may have removed bytes from it. */
static inline bool placer_may_shrink(const struct placer *placer, const struct input_section *section)
{
    return placer->arch->find_deletions && (section->flags & FLAG_CODE) && placer->follows_relocations;
}

/* Whether the linker corrects an addend that names a place in it. */
static inline bool placer_corrects_addends(const struct placer *placer, const struct input_section *section)
{
    return placer->arch->rewrites_plain_code && (section->flags & FLAG_CODE);
}

/* Whether another copy of its COMDAT group is known to have been kept. */
static inline bool placer_lost_group(const struct placer *placer, uint32_t row)
{
    const uint32_t group = placer->sections[row].group;
    return group != NO_ROW && placer->sections[group].is_lost;
}

/* Whether it is in a COMDAT group that other inputs have too, and that is undecided. */
static inline bool placer_has_copies(const struct placer *placer, const struct input_section *section)
{
    if (section->group == NO_ROW)
        return false;
    const struct name *signature = signature_of(&placer->names, placer->link, section->group);
    return signature->kept_group == NO_ROW && placer->names.next_group[signature->first_group] != NO_ROW;
}

/* Whether --gc-sections was on, and nothing is known to have kept the section. */
static inline bool placer_may_be_collected(const struct placer *placer, uint32_t row)
{
    const struct input_section *section = placer_section(placer, row);
    return placer->link->saw_gc && !placer->sections[row].is_referenced && !section_is_gc_root(section) &&
           !section_outlives_gc(placer->link, section);
}

/* Whether ICF could have put it in the place of an equal section. */
static inline bool placer_may_fold(const struct placer *placer, const struct input_section *section)
{
    const bool is_variable = (section->flags & FLAG_WRITABLE) && section->family != FAMILY_DATA_REL_RO;
    const bool lacks_icf = traits_of(placer->link)->lacks_icf ||
                           (placer->saw_unfolded_tables && section_is_exception_table(section));
    return !lacks_icf && (section->flags & FLAG_LOADED) && !is_variable && section_bytes(section).data &&
           !section_is_gc_root(section);
}

/* Whether it is a section that linkers copy, and that has yet to be found. */
static inline bool placer_is_sought(const struct placer *placer, uint32_t row)
{
    const struct section_state *state = &placer->sections[row];
    return state->role == ROLE_COPY && state->placement == NO_ROW && !state->is_edited_table &&
           !placer_lost_group(placer, row);
}

#endif
